"""Placing all the spans of a sentence together, by an integer program.

There is a variable x(s, r) for each span s and each range r that it could land on.

    maximise    Σ score(s, r)·x(s, r)
    subject to  Σ x(s, r) ≤ 1  over the r of s                        for each span s
                Σ x(s, r) ≤ 1  over the r that hold k, for s in G     for each token k and group G

A group is a set of spans that lie apart in their own text. Spans that overlap there may do so here.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from manli.core.program import Program
from manli.derived.ranges import Ranges
from manli.text import Span

_SHARPNESS = 2.0
"""From scores to log-odds."""


def overlap(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def place_together(spans: Sequence[Span], options: Sequence[Ranges]) -> list[Span | None]:
    """For each span one of its options, or None, such that their total score is the highest."""
    places = [each.best() for each in options]
    placed = [(span, place) for span, place in zip(spans, places, strict=True) if place]
    # Mostly each span can have its best range, and then that is the optimum.
    if any(overlap(p, q) and not overlap(a, b) for (a, p), (b, q) in combinations(placed, 2)):
        return _solve(spans, [_worthwhile(each) for each in options])
    return places


def confidences(
    spans: Sequence[Span], options: Sequence[Ranges], places: Sequence[Span | None]
) -> Iterator[float]:
    """Each place's share of the span's chances, among the ranges that the others leave free."""
    for span, ranges, place in zip(spans, options, places, strict=True):
        if place is None:
            yield 0.0
            continue
        for other, taken in zip(spans, places, strict=True):
            if taken and not overlap(span, other):
                ranges = ranges.apart_from(taken)
        score = ranges.scores[(ranges.starts == place[0]) & (ranges.ends == place[1])][0]
        odds = np.exp(_SHARPNESS * (np.append(ranges.scores, 0) - score))
        yield float(1 / odds.sum())


def _worthwhile(ranges: Ranges) -> Ranges:
    """Without those that gain nothing, or hold a better range, which would always fit too."""
    ranges = ranges.only(ranges.scores > 0)
    _, rows = np.unique(-ranges.starts, return_inverse=True)
    _, columns = np.unique(ranges.ends, return_inverse=True)
    table = np.zeros((rows.max(initial=0) + 1, columns.max(initial=0) + 1))
    table[rows, columns] = ranges.scores
    best_within = np.maximum.accumulate(np.maximum.accumulate(table), axis=1)
    return ranges.only(ranges.scores >= best_within[rows, columns])


def _solve(spans: Sequence[Span], options: Sequence[Ranges]) -> list[Span | None]:
    from scipy.sparse import csr_matrix

    from manli.solvers.ortools_solver import OrToolsSolver

    every = Ranges.joined(options)
    owners = np.arange(len(spans)).repeat([len(each.scores) for each in options])
    rows = [np.flatnonzero(owners == owner) for owner in range(len(spans))]
    rows += _token_rows(spans, every, owners)
    columns, bounds = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    matrix = csr_matrix((np.ones(len(columns)), columns, bounds), (len(rows), len(owners)))
    program = Program(every.scores, matrix, np.full(len(rows), -np.inf), np.ones(len(rows)))
    values = OrToolsSolver().solve(program, None).values
    assert values is not None, "placing nothing is always possible"
    places: list[Span | None] = [None] * len(spans)
    for chosen in np.flatnonzero(values > 0.5):
        places[owners[chosen]] = every.span(int(chosen))
    return places


def _token_rows(spans: Sequence[Span], every: Ranges, owners: np.ndarray) -> Iterator[np.ndarray]:
    # Two ranges that overlap share the first token of one of them.
    for token in np.unique(every.starts):
        holding = np.flatnonzero((every.starts <= token) & (token < every.ends))
        rivals = np.unique(owners[holding]).tolist()
        pairs = list(combinations(rivals, 2))
        apart = [(a, b) for a, b in pairs if not overlap(spans[a], spans[b])]
        for group in [rivals] if apart and apart == pairs else apart:
            yield holding[np.isin(owners[holding], group)]
