"""Scores of predicted links against gold links."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from manli.alignment import Link
from manli.errors import InputError

__all__ = ["Comparison", "Counts", "Scores", "compare", "count", "evaluate", "summarize"]


class Counts(NamedTuple):
    """All that the scores need to know of one pair."""

    gold: int
    predicted: int
    right: int
    sure: int
    right_sure: int
    right_possible: int

    @property
    def precision(self) -> float:
        return self.right / self.predicted if self.predicted else float(not self.gold)

    @property
    def recall(self) -> float:
        return self.right / self.gold if self.gold else float(not self.predicted)

    @property
    def exact(self) -> bool:
        return self.gold == self.predicted == self.right


@dataclass(frozen=True)
class Scores:
    """In percent. Precision and recall are averaged per pair, the micro ones per link."""

    precision: float
    recall: float
    f1: float
    exact: float
    aer: float
    micro_precision: float
    micro_recall: float
    micro_f1: float
    pairs: int


@dataclass(frozen=True)
class Comparison:
    """One system's score minus another's, in points, by a paired bootstrap over the pairs."""

    difference: float
    low: float
    high: float
    """The ends of the 95 percent interval."""
    p_value: float
    """Two-sided: how often a difference this large would arise between equal systems."""


def count(
    gold: Iterable[Link],
    predicted: Iterable[Link],
    *,
    sure: Iterable[Link] | None = None,
    possible: Iterable[Link] = (),
) -> Counts:
    """Count one pair. Only the AER uses `sure` (by default the gold) and `possible`."""
    wanted, found = set(gold), set(predicted)
    certain = wanted if sure is None else set(sure)
    return Counts(
        gold=len(wanted),
        predicted=len(found),
        right=len(found & wanted),
        sure=len(certain),
        right_sure=len(found & certain),
        right_possible=len(found & certain.union(possible)),
    )


def evaluate(gold: Iterable[Iterable[Link]], predicted: Iterable[Iterable[Link]]) -> Scores:
    """Score each pair's predicted links against its gold links."""
    counts: list[Counts] = []
    for wanted, found in zip_longest(gold, predicted):
        if wanted is None or found is None:
            shorter = "gold" if wanted is None else "predicted"
            raise InputError(f"unequal numbers of pairs: the {shorter} end after {len(counts):,}")
        counts.append(count(wanted, found))
    return summarize(counts)


def summarize(counts: Sequence[Counts]) -> Scores:
    if not counts:
        raise InputError("there are no pairs to score")
    precision = 100 * sum(pair.precision for pair in counts) / len(counts)
    recall = 100 * sum(pair.recall for pair in counts) / len(counts)
    total = Counts(*map(sum, zip(*counts, strict=True)))
    judged = total.predicted + total.sure
    return Scores(
        precision=precision,
        recall=recall,
        f1=_harmonic_mean(precision, recall),
        exact=100 * sum(pair.exact for pair in counts) / len(counts),
        aer=100 * (1 - (total.right_sure + total.right_possible) / judged) if judged else 0.0,
        micro_precision=100 * total.precision,
        micro_recall=100 * total.recall,
        micro_f1=100 * _harmonic_mean(total.precision, total.recall),
        pairs=len(counts),
    )


def compare(
    first: Sequence[Counts], second: Sequence[Counts], *, samples: int = 10_000, seed: int = 0
) -> dict[str, Comparison]:
    """How far `first` is ahead of `second` on the same pairs, in ``f1`` and in ``exact``."""
    import numpy as np

    if len(first) != len(second) or not first:
        raise InputError(f"cannot compare {len(first):,} pairs with {len(second):,}")
    table = np.array(
        [[(c.precision, c.recall, c.exact) for c in system] for system in (first, second)]
    )

    def differences(weights: np.ndarray) -> tuple[float, float]:
        (p1, r1, exact1), (p2, r2, exact2) = (100 * (weights @ table) / len(first)).tolist()
        return _harmonic_mean(p1, r1) - _harmonic_mean(p2, r2), exact1 - exact2

    size, random = len(first), np.random.default_rng(seed)
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(samples))
    resampled = np.array([differences(weights) for weights in draws]).T
    found = {}
    for name, seen, values in zip(
        ("f1", "exact"), differences(np.ones(size)), resampled, strict=True
    ):
        low, high = np.percentile(values, [2.5, 97.5]).tolist()
        as_large = int(np.sum(np.abs(values - seen) >= abs(seen) - 1e-9))
        found[name] = Comparison(seen, low, high, (as_large + 1) / (samples + 1))
    return found


def _harmonic_mean(a: float, b: float) -> float:
    return 2 * a * b / (a + b) if a + b else 0.0
