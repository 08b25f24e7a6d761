"""Scores of predicted links against gold links."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

from manli._util import arguments
from manli.alignment import Alignment, Link
from manli.errors import InputError, UsageError
from manli.formats.links import parse_pharaoh
from manli.formats.records import Record

__all__ = ["Comparison", "Counts", "Scores", "compare", "count", "evaluate", "summarize"]

Links = Iterable[Link] | str | Alignment | Record
"""One pair's links: (source, target) tuples, a string such as "0-0 1p2", or what holds them."""

_END: Any = object()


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
    gold: Links, predicted: Links, *, sure: Links | None = None, possible: Links = ()
) -> Counts:
    """Count one pair. Only the AER uses `sure` (by default the gold) and `possible`."""
    (wanted, doubtful), (found, _) = _read("gold", gold), _read("predicted", predicted)
    certain = wanted if sure is None else _read("sure", sure)[0]
    return Counts(
        gold=len(wanted),
        predicted=len(found),
        right=len(found & wanted),
        sure=len(certain),
        right_sure=len(found & certain),
        right_possible=len(found & certain.union(doubtful, *_read("possible", possible))),
    )


def _read(name: str, links: Any) -> tuple[set[Any], set[Any]]:
    """The sure links and the possible ones."""
    if isinstance(links, Record):
        if links.sure is None:
            raise InputError(f"{links.place or name}: there are no links to score")
        return set(links.sure), set(links.possible)
    if isinstance(links, str):
        return parse_pharaoh(links)
    takes = "a pair's links, such as [(0, 0), (1, 2)] or '0-0 1-2'"
    if isinstance(links, Alignment):
        return set(links.links), set()
    items = list(arguments.iterable(name, links, takes))
    if all(isinstance(item, str) for item in items):
        return parse_pharaoh(" ".join(items))
    try:
        found = {tuple(arguments.iterable(name, item, takes)) for item in items}
    except (TypeError, UsageError):
        raise arguments.wrong_argument(name, takes, links) from None
    if any(len(link) < 2 for link in found):
        raise arguments.wrong_argument(name, takes, links)
    return found, set()


def evaluate(gold: Iterable[Links], predicted: Iterable[Links]) -> Scores:
    """Score each pair's predicted links against its gold links."""
    takes = "a list with the links of each pair"
    both = (
        arguments.iterable("gold", gold, takes),
        arguments.iterable("predicted", predicted, takes),
    )
    counts: list[Counts] = []
    for wanted, found in zip_longest(*both, fillvalue=_END):
        if wanted is _END or found is _END:
            shorter = "gold" if wanted is _END else "predicted"
            raise InputError(f"unequal numbers of pairs: the {shorter} end after {len(counts):,}")
        counts.append(count(wanted, found))
    return summarize(counts)


def summarize(counts: Sequence[Counts]) -> Scores:
    counts = _all_counts("counts", counts)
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

    first, second = _all_counts("first", first), _all_counts("second", second)
    samples = arguments.whole_number("samples", samples, least=1)
    seed = arguments.whole_number("seed", seed, least=0)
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


def _all_counts(name: str, counts: Any) -> list[Counts]:
    takes = "a list of what count() returns"
    return [
        arguments.instance(name, each, Counts, takes)
        for each in arguments.iterable(name, counts, takes)
    ]


def _harmonic_mean(a: float, b: float) -> float:
    return 2 * a * b / (a + b) if a + b else 0.0
