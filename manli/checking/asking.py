"""Putting a text's claims to the judge: each whole, and then its doubtful edits alone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from manli.accounting.entries import Item
from manli.accounting.roles import put_back
from manli.checking.aligning import AlignedClaim
from manli.checking.listing import strays
from manli.checking.overlap import overlap_penalty
from manli.checking.reply import Excerpt
from manli.checking.retrieval import is_read_whole, widened
from manli.checking.source import Source
from manli.checking.wording import written_out
from manli.judges.protocol import (
    Judge,
    Judgement,
    Standards,
    WordScore,
    closer_of,
    judgements,
    standards_of,
)

_CHANGED_FACT, _OTHER_FINDING = 0.05, 0.35
"""The share of its support that a claim keeps, if a copy has another fact or else any finding."""
_MOST_CHARACTERS = 1_700
"""Of evidence with its headings and keys. A network might not read the end of more."""


@dataclass
class Answer:
    judged: float = 1.0
    """The support that the judge leaves it."""
    kept: float = 1.0
    """The share of that which the rules leave it."""
    denial: float = 0.0
    words: Sequence[WordScore] = ()
    """With ranges in the assertion's own words."""
    alone: list[tuple[Item, float]] = field(default_factory=list)
    """The edits that were weighed alone, each with the support that it leaves."""

    @property
    def support(self) -> float:
        return self.judged * self.kept


def answers_for(
    source: Source, claims: Sequence[AlignedClaim], judge: Judge, threshold: float
) -> list[Answer]:
    asked = [k for k, claim in enumerate(claims) if not claim.query.is_quoted]
    shown = {k: shown_claim(claims[k]) for k in asked}
    standards, closer = standards_of(judge), closer_of(judge)
    if is_read_whole(source):
        judge = closer  # Skimming so little would save little.
    found = _judged({k: claims[k] for k in asked}, shown, judge)
    again = {
        k: with_more_evidence(source, claims[k])
        for k in asked
        if found[k].entailment < standards.doubt and not claims[k].edits.findings
    }
    again = {k: each for k, each in again.items() if closer is not judge or each is not claims[k]}
    found |= _judged(again, shown, closer)
    answers = [Answer() for _ in claims]
    for k in asked:
        answers[k] = _answer(source, claims[k], found[k], shown[k], standards)
        if k and claims[k].query.includes_previous:
            # Both claims were judged as one, and the first has its own verdict.
            before = max(answers[k - 1].judged, threshold, answers[k].judged, 1e-9)
            answers[k].judged /= before
    passing = [
        (again.get(k, claims[k]), answers[k]) for k in asked if answers[k].support >= threshold
    ]
    _weigh_edits(source, passing, judge, threshold)
    return answers


def _judged(
    claims: dict[int, AlignedClaim], shown: dict[int, Excerpt], judge: Judge
) -> dict[int, Judgement]:
    pairs = [(shown_evidence(claim), shown[k].string) for k, claim in claims.items()]
    return dict(zip(claims, judgements(judge, pairs), strict=True))


def with_more_evidence(source: Source, claim: AlignedClaim) -> AlignedClaim:
    """The claim itself if there is no more, or if its context has ruled out the rest."""
    query = claim.query
    if query.is_pinned:
        return claim
    evidence = widened(source, query.claim, query.retrieved)
    words = written_out([source[number] for number in evidence])
    if len(evidence) == len(query.retrieved.evidence) or len(words) > _MOST_CHARACTERS:
        return claim
    retrieved = query.retrieved._replace(evidence=evidence)
    return replace(claim, query=replace(query, retrieved=retrieved, evidence=words))


def shown_claim(claim: AlignedClaim) -> Excerpt:
    """What the judge reads. Its origins count from the start of the assertion's own words."""
    query, edits = claim.query, claim.edits
    own = query.assertion.excerpt.string
    restatements = (edits.home and put_back(edits.pairing)) or claim.figures.restatements
    if query.start is None:
        words = query.claim
        for (start, end), stated in restatements:
            words = words.replace(own[start:end], stated, 1)
        return Excerpt(words, ((0, len(own)),) * len(words))
    origins = tuple((k - query.start, k - query.start + 1) for k in range(len(query.claim)))
    return Excerpt(query.claim, origins).replace(
        ((query.start + start, query.start + end), stated) for (start, end), stated in restatements
    )


def shown_evidence(claim: AlignedClaim) -> str:
    return " ".join([claim.query.evidence, *claim.figures.workings])


def _answer(
    source: Source, claim: AlignedClaim, judgement: Judgement, shown: Excerpt, standards: Standards
) -> Answer:
    size = len(claim.query.assertion.excerpt.string)
    words = [
        WordScore(max(start, 0), min(end, size), word.unsupported)
        for word in judgement.words
        if 0 <= word.start < word.end <= len(shown.string)
        for start, end in [shown.origin((word.start, word.end))]
        if end > 0 and start < size
    ]
    support = _lowered(
        judgement.entailment, math.exp(-standards.overlap * overlap_penalty(source, claim))
    )
    # A sum is shown to the judge in its parts, which it finds less natural than they are.
    if is_read_whole(source) and not claim.figures.derived:
        support = _lowered(support, _odds(standards.claim) / _odds(standards.whole))
    findings = claim.edits.findings
    is_fact = claim.edits.home and any(item.old and item.new[0].fact for item in findings)
    kept = _CHANGED_FACT if is_fact else _OTHER_FINDING if findings else 1.0
    return Answer(support, kept, judgement.denial, words)


def _weigh_edits(
    source: Source, passing: list[tuple[AlignedClaim, Answer]], judge: Judge, threshold: float
) -> None:
    """A network forgives one changed word in a long sentence, so it must be surer of such edits."""
    standards = standards_of(judge)
    factor = _odds(standards.claim) / _odds(standards.follows)
    doubts = [
        (claim, answer, item)
        for claim, answer in passing
        for item in claim.edits.items
        if item.standing == "doubtful" and item.gap and _needs_showing(source, item)
    ]
    views = judgements(judge, [claim.edits.shown_alone(item) for claim, _, item in doubts])
    weighed = [
        (answer, item, _lowered(view.entailment, factor if _is_swap(item) else 1), view.denial)
        for (_, answer, item), view in zip(doubts, views, strict=True)
    ]
    listed = [(answer, c, *each) for c, answer in passing for each in strays(source, c)]
    views = judgements(judge, [(shown_evidence(claim), words) for _, claim, _, words in listed])
    weighed += [
        (answer, item, view.entailment, view.denial)
        for (answer, _, item, _), view in zip(listed, views, strict=True)
    ]
    # What is left out cannot be shown alone. If a rule has a name for it, the whole must be surer.
    weighed += [
        (answer, item, _lowered(answer.judged, factor), 0.0)
        for claim, answer in passing
        for item in claim.edits.items
        if item.standing == "likely" and item.reason != "content"
    ]
    for answer, item, left, denial in weighed:
        answer.alone.append((item, left))
        if left < min(threshold, answer.judged):
            answer.judged, answer.denial = left, denial


def _is_swap(item: Item) -> bool:
    """One common word for another, or one added to narrow the sense."""
    old, new = ([unit for unit in side if unit.says_much] for side in (item.old, item.new))
    is_single = len(new) == 1 and len(old) <= 1 and new[0].kind == "content"
    return is_single and item.reason != "name"


def _needs_showing(source: Source, item: Item) -> bool:
    """An added word that the source has elsewhere cannot be judged by one sentence."""
    if item.old or not any(unit.says_much for unit in item.new):
        return True
    return any(source.lacks(unit.text) for unit in item.new)


def _odds(probability: float) -> float:
    return max(probability, 1e-9) / max(1 - probability, 1e-9)


def _lowered(probability: float, factor: float) -> float:
    """With its odds multiplied by a factor, which is taken to be 1 at most."""
    kept = probability * min(factor, 1)
    return probability if factor >= 1 else kept / (kept + 1 - probability)
