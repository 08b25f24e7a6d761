"""Putting a text's claims to the judge: each whole, and then its doubtful edits alone."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from manli.accounting.entries import Item
from manli.accounting.roles import put_back
from manli.checking.aligning import AlignedClaim
from manli.checking.reply import Excerpt
from manli.checking.seams import seam_penalty
from manli.checking.source import Source
from manli.checking.terms import is_content, stems
from manli.judges.calibration import logit, sigmoid
from manli.judges.protocol import Judge, Judgement, WordScore, judgements, standards_of

FOUND = 0.03
"""The most support that a claim with a finding of the rules can have."""


class Answer(NamedTuple):
    support: float
    denial: float = 0.0
    words: Sequence[WordScore] = ()
    """With ranges in the assertion's own words."""
    alone: Sequence[tuple[Item, float]] = ()
    """The edits that were shown alone, each with the support that it leaves."""
    judged: float = 1.0
    """The support before the rules' findings lower it."""


def answers_for(
    source: Source, claims: Sequence[AlignedClaim], judge: Judge, threshold: float
) -> list[Answer]:
    asked = [claim for claim in claims if not _is_settled(claim)]
    shown = [shown_claim(claim) for claim in asked]
    pairs = [(shown_evidence(c), words.string) for c, words in zip(asked, shown, strict=True)]
    whole = dict(
        zip(map(id, asked), zip(judgements(judge, pairs), shown, strict=True), strict=True)
    )
    answers = [
        _answer(claim, *whole[id(claim)]) if id(claim) in whole else Answer(1.0) for claim in claims
    ]
    for k, claim in enumerate(claims):
        if k and claim.query.includes_previous and id(claim) in whole:
            # Both claims were judged as one, and the first has its own verdict.
            given = min(answers[k].support / max(answers[k - 1].support, threshold), 1.0)
            answers[k] = answers[k]._replace(support=given)
    shift = logit(standards_of(judge).claim) - logit(standards_of(judge).follows)
    for k, claim in enumerate(claims):
        # Where a rule has a name for what is left out, the judge must be sure of the rest.
        named = [
            each
            for each in claim.edits.items
            if each.standing == "likely" and each.reason != "content"
        ]
        if (
            named
            and (left := sigmoid(logit(answers[k].support) + shift))
            < threshold
            <= answers[k].support
        ):
            answers[k] = answers[k]._replace(support=left, alone=[(named[0], left)])
    doubts = [
        (k, item)
        for k, claim in enumerate(claims)
        if answers[k].support >= threshold and not claim.edits.findings and id(claim) in whole
        for item in claim.edits.items
        if item.standing == "doubtful" and item.gap and _needs_showing(source, item)
    ]
    views = [claims[k].edits.shown_alone(item) for k, item in doubts]
    for (k, item), found in zip(doubts, judgements(judge, views), strict=True):
        left, answer = sigmoid(logit(found.entailment) + shift), answers[k]
        if left < threshold:
            answer = answer._replace(support=min(left, answer.support), denial=found.denial)
        answers[k] = answer._replace(alone=[*answer.alone, (item, left)])
    return [
        each._replace(
            support=each.support * (FOUND if c.edits.findings else 1), judged=each.support
        )
        for each, c in zip(answers, claims, strict=True)
    ]


def shown_claim(claim: AlignedClaim) -> Excerpt:
    """What the judge reads. Its origins count from the start of the assertion's own words."""
    query = claim.query
    own = query.assertion.excerpt.string
    restatements = (
        claim.edits.home and put_back(claim.edits.pairing)
    ) or claim.figures.restatements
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


def _is_settled(claim: AlignedClaim) -> bool:
    return claim.query.is_quoted


def _answer(claim: AlignedClaim, judgement: Judgement, shown: Excerpt) -> Answer:
    size = len(claim.query.assertion.excerpt.string)
    words = [
        WordScore(max(start, 0), min(end, size), word.unsupported)
        for word in judgement.words
        if 0 <= word.start < word.end <= len(shown.string)
        for start, end in [shown.origin((word.start, word.end))]
        if end > 0 and start < size
    ]
    support = judgement.entailment
    if penalty := seam_penalty(claim.query):
        odds = support * math.exp(-penalty)
        support = odds / (odds + 1 - support)
    return Answer(support, judgement.denial, words)


def _needs_showing(source: Source, item: Item) -> bool:
    """A word that is only added, and that the source has elsewhere, needs more than one sentence."""
    if item.old or not any(unit.says_much for unit in item.new):
        return True
    words = (key for unit in item.new for key in stems(unit.text) if is_content(key))
    return any(not source.holders(word) for word in words)
