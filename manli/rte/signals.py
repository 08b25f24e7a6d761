"""The numbers, by name, from which a claim's support and its words at fault are estimated."""

import math
from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np

from manli.rte.claims import AlignedClaim
from manli.rte.facts import OVERSTATEMENTS
from manli.rte.measures import structure
from manli.rte.retrieval import FUNCTION_WORDS, stems

if TYPE_CHECKING:
    from manli.neural.entailment import Judgement

NETWORK_SIGNALS = ("entailment", "worst_word", "mean_word")
_SUREST = 7.0
_MOST_NEW_PAIRS_IN_A_COPY = 0.25


def overlap_signals(aligned: AlignedClaim) -> dict[str, float]:
    """How much of the claim's wording the source has, anywhere and in the retrieved sentences."""
    source, words = aligned.source, stems(aligned.claim.string)
    content = [word for word in words if word not in FUNCTION_WORDS]
    context = stems(aligned.with_context.source.string)
    new = sum(not source.holders(word) for word in content)
    distant = sum(word not in context for word in content) - new
    sentences = [set(source.stems[number]) for number in set(aligned.homes)]
    in_one = max(sum(word in sentence for word in content) for sentence in sentences)
    size = max(len(content), 1)
    new_pairs = _new_share(words, context, 2)
    is_copied = not new and new_pairs <= _MOST_NEW_PAIRS_IN_A_COPY
    return {
        "log_length": math.log1p(len(content)),
        "log_new_words": math.log1p(new),
        "new_word_share": new / size,
        "distant_word_share": distant / size,
        "share_in_one_sentence": in_one / size,
        "new_pair_share": new_pairs,
        "new_triple_share": _new_share(words, context, 3),
        "log_seams": math.log1p(_seams(words, context)) if is_copied else 0,
        "is_copied": is_copied,
    }


def _new_share(words: list[str], context: list[str], size: int) -> float:
    mine, theirs = (
        [*zip(*(each[k:] for k in range(size)), strict=False)] for each in (words, context)
    )
    known = set(theirs)
    return sum(run not in known for run in mine) / max(len(mine), 1)


def _seams(words: list[str], context: list[str]) -> int:
    """How often a claim that is copied piece by piece must jump to another place."""
    seams, places = 0, set(range(len(context)))
    for word in words:
        starts = {k for k, other in enumerate(context) if other == word}
        seams += places.isdisjoint(starts)
        places = {k + 1 for k in (places & starts) or starts}
    return seams


def alignment_signals(aligned: AlignedClaim) -> dict[str, float]:
    hypothesis, backing = aligned.pair.hypothesis, aligned.backing
    unbacked = {j for j, tokens in backing.items() if not tokens}
    new = {j for j in unbacked if _is_new(aligned, j)}
    kinds = {clash.kind for clash in aligned.clashes}
    shape = dict(structure(aligned.pair, {j: tokens for j, tokens in backing.items() if tokens}))
    return {
        "unbacked_share": len(unbacked) / max(len(backing), 1),
        "log_new_nouns": math.log1p(sum(hypothesis.text.classes[j] == "NOUN" for j in new)),
        "log_longest_unbacked": math.log1p(_longest_run(j in unbacked for j in sorted(backing))),
        "log_longest_new": math.log1p(_longest_run(j in new for j in sorted(backing))),
        "unbacked_name": bool(unbacked & hypothesis.names),
        "new_name": bool(new & hypothesis.names),
        "unbacked_number": bool(unbacked & hypothesis.numerals),
        "new_number": bool(new & hypothesis.numerals),
        "figure_clash": not kinds.isdisjoint(("number", "unit", "date")),
        "name_clash": not kinds.isdisjoint(("name", "role")),
        "opposite_clash": not kinds.isdisjoint(("negation", "antonym", "order")),
        "overstatement": not kinds.isdisjoint(OVERSTATEMENTS),
        "kept_dependencies": shape["coverage_dependencies"],
        "log_stretched_dependencies": math.log1p(shape["stretched_dependencies"]),
    }


def _longest_run(flags: Iterable[bool]) -> int:
    return max((len(list(run)) for flag, run in groupby(flags) if flag), default=0)


def _is_new(aligned: AlignedClaim, token: int) -> bool:
    words = set(stems(aligned.pair.hypothesis.text.tokens[token])) - FUNCTION_WORDS
    return not all(map(aligned.source.holders, words))


def network_signals(judgement: "Judgement") -> dict[str, float]:
    entailed, *others = judgement.logits
    words = judgement.unsupported
    values = entailed - np.logaddexp(*others), words.max(), words.mean()
    return dict(zip(NETWORK_SIGNALS, np.clip(values, -_SUREST, _SUREST).tolist(), strict=True))


def claim_signals(aligned: AlignedClaim, judgement: "Judgement | None") -> dict[str, float]:
    signals = overlap_signals(aligned) | alignment_signals(aligned)
    return signals if judgement is None else signals | network_signals(judgement)


def word_signals(aligned: AlignedClaim, judgement: "Judgement") -> dict[str, np.ndarray]:
    """Each has a value for every token of the claim."""
    hypothesis, logits = aligned.pair.hypothesis, judgement.unsupported
    tokens = range(len(logits))
    unbacked = np.array([aligned.backing.get(j) == [] for j in tokens], dtype=float)
    new = np.array([_is_new(aligned, j) for j in tokens], dtype=float)
    blamed = {j for clash in aligned.clashes for j in range(*clash.hypothesis)}
    return {
        "word": logits,
        "below_worst_word": logits - logits.max(),
        "words_around": _smoothed(logits),
        "unbacked": unbacked,
        "unbacked_around": _smoothed(unbacked),
        "new": new,
        "new_around": _smoothed(new),
        "new_name_or_number": new
        * [j in hypothesis.names or j in hypothesis.numerals for j in tokens],
        "in_clash": np.array([j in blamed for j in tokens], dtype=float),
    }


def _smoothed(values: np.ndarray, reach: int = 3) -> np.ndarray:
    return np.array([values[max(k - reach, 0) : k + reach + 1].mean() for k in range(len(values))])
