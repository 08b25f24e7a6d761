"""From an aligned claim and the network's judgement to a verdict and the words at fault."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from manli.rte.calibration import Calibration, probability
from manli.rte.claims import AlignedClaim
from manli.rte.conflicts import Clash
from manli.rte.evidence import Verdict
from manli.rte.facts import OVERSTATEMENTS
from manli.rte.signals import claim_signals, word_signals
from manli.rte.statement import run_around
from manli.text import Span

if TYPE_CHECKING:
    from manli.neural.entailment import Judgement

DEFAULT_THRESHOLD = 0.5
_LONGEST_REPLACEMENT = 6


class Ruling(NamedTuple):
    """A claim's verdict and findings, in tokens."""

    support: float
    verdict: Verdict = "entailment"
    clashes: tuple[Clash, ...] = ()
    unsupported: frozenset[int] = frozenset()
    denial: float = 0.0


def judge_by_rules(
    aligned: AlignedClaim, calibration: Calibration, threshold: float | None
) -> Ruling:
    """Without a threshold, whatever the rules find is reported."""
    support = _capped(
        probability(calibration.rules_alone, claim_signals(aligned, None)), aligned, calibration
    )
    unsupported = _unbacked(aligned) - _blamed(aligned.clashes)
    has_findings = bool(aligned.clashes or unsupported)
    if not has_findings if threshold is None else support >= threshold:
        return Ruling(support)
    everything = frozenset(range(len(aligned.pair.hypothesis.text)))
    verdict = _verdict(aligned.clashes)
    return Ruling(
        support, verdict, tuple(aligned.clashes), unsupported if has_findings else everything
    )


def judge(
    aligned: AlignedClaim, judgement: "Judgement", calibration: Calibration, threshold: float
) -> Ruling:
    weights = calibration.short_source if aligned.source.is_short else calibration.long_source
    learnt = float(probability(weights, claim_signals(aligned, judgement)))
    support = _capped(learnt, aligned, calibration)
    _, neutral, contradiction = judgement.logits
    denial = float(np.exp(contradiction - np.logaddexp(neutral, contradiction)))
    if support >= threshold:
        return Ruling(support, denial=denial)
    faults = probability(calibration.words, word_signals(aligned, judgement))
    is_word = [any(map(str.isalnum, token)) for token in aligned.pair.hypothesis.text.tokens]
    faults = np.where(is_word, faults, 0)
    suspects = set(np.flatnonzero(faults >= min(calibration.word_threshold, faults.max())).tolist())
    is_denied = denial > 0.5
    clashes = [
        clash
        for clash in aligned.clashes
        if clash in aligned.reliable_clashes
        or not suspects.isdisjoint(range(*clash.hypothesis))
        # A dropped "not" leaves no word for the network to suspect.
        or (is_denied and clash.kind == "negation")
    ]
    if aligned.reliable_clashes or (clashes and is_denied):
        # The clash explains the network's doubt, which spills over to the words round it.
        suspects &= _unbacked(aligned)
    elif is_denied:
        clashes = [_replacement(aligned, int(faults.argmax()), suspects)]
    return Ruling(
        support, _verdict(clashes), tuple(clashes), frozenset(suspects) - _blamed(clashes), denial
    )


def _capped(support: float, aligned: AlignedClaim, calibration: Calibration) -> float:
    return min(float(support), calibration.reliable_clash if aligned.reliable_clashes else 1.0)


def _unbacked(aligned: AlignedClaim) -> frozenset[int]:
    return frozenset(j for j, tokens in aligned.backing.items() if not tokens)


def _blamed(clashes: Iterable[Clash]) -> set[int]:
    return {j for clash in clashes for j in range(*clash.hypothesis)}


def _verdict(clashes: Iterable[Clash]) -> Verdict:
    denies = any(clash.kind not in OVERSTATEMENTS for clash in clashes)
    return "contradiction" if denies else "neutral"


def _replacement(aligned: AlignedClaim, worst: int, suspects: set[int]) -> Clash:
    """For a contradiction that no rule explains: what the premise has in the place of its words."""
    pair, claimed = aligned.pair, run_around(worst, suspects)
    stated = _between_neighbours(aligned, claimed) or _linked(aligned, claimed)
    is_name = worst in pair.hypothesis.names and stated[0] in pair.premise.names
    return Clash("name" if is_name else "statement", stated, claimed)


def _between_neighbours(aligned: AlignedClaim, span: Span) -> Span | None:
    linked = aligned.pair.linked
    before = linked[span[0] - 1][-1:] if span[0] else []
    after = linked[span[1]][:1] if span[1] < len(linked) else []
    if before and after and 1 < after[0] - before[0] <= _LONGEST_REPLACEMENT + 1:
        return (
            (before[0] + 1, after[0])
            if aligned.homes[before[0]] == aligned.homes[after[0]]
            else None
        )
    return None


def _linked(aligned: AlignedClaim, span: Span) -> Span:
    """The words that the span is linked to, or else the sentence that the claim has most from."""
    linked, homes = aligned.pair.linked, aligned.homes
    own = [i for j in range(*span) for i in linked[j]]
    places = [homes[i] for i in own or [i for tokens in linked for i in tokens] or [0]]
    home = max(places, key=places.count)
    tokens = [i for i in own or range(len(homes)) if homes[i] == home]
    return min(tokens), max(tokens) + 1
