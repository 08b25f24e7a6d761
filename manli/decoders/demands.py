"""A user's demands on an alignment, as named rows."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from manli.alignment import Link
from manli.core.candidates import Candidates, Pair
from manli.core.program import Row, Rows
from manli.decoders.problem import Decoding, Problem
from manli.errors import ConflictError, UsageError
from manli.text import Span

Demand = Link | tuple[Span, Span]
"""A link between two tokens, or a source span with a target span."""

Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class _Demand:
    box: Box
    is_link: bool
    name: str


class Demands:
    """A required link may lie in any edit, and a required span pair is one edit.

    Forbidding a span pair forbids every link between its two spans.
    """

    def __init__(self, pair: Pair, require: Iterable[Demand], forbid: Iterable[Demand]) -> None:
        self._required = list(dict.fromkeys(_read("require", each, pair) for each in require))
        self._forbidden = list(dict.fromkeys(_read("forbid", each, pair) for each in forbid))

    def __bool__(self) -> bool:
        return bool(self._required or self._forbidden)

    def boxes(self) -> list[Box]:
        """The smallest edits that meet the requirements, which must be candidates at any size.

        Raises ConflictError for the conflicts that need no solver to see.
        """
        edits: list[tuple[Box, list[_Demand]]] = []
        for demand in self._required:
            box, causes = demand.box, [demand]
            while clash := next((edit for edit in edits if any(_overlaps(box, edit[0]))), None):
                edits.remove(clash)
                box, causes = _hull(box, clash[0]), clash[1] + causes
            edits.append((box, causes))
        for box, causes in edits:
            if any(not cause.is_link and cause.box != box for cause in causes):
                raise _conflict([cause.name for cause in causes], "a token lies in one edit only")
            for forbidden in self._forbidden:
                if all(_overlaps(box, forbidden.box)):
                    names = [cause.name for cause in (*causes, forbidden)]
                    raise _conflict(names, "an edit links all the tokens of two unbroken phrases")
        return [box for box, _ in edits]

    def rows(self, candidates: Candidates) -> list[Row]:
        rows = []
        for demand in self._required:
            top, _, left, _ = demand.box
            if demand.is_link:
                rows.append(Row(demand.name, candidates.linking(top, left), -1, -1))
            else:
                rows.append(Row(demand.name, candidates.find(np.array([demand.box])), -1, -1))
        for demand in self._forbidden:
            top, bottom, left, right = demand.box
            table = np.zeros(candidates.pair.shape)
            table[top:bottom, left:right] = 1
            rows.append(Row(demand.name, np.flatnonzero(candidates.link_sums(table))))
        return rows


def smallest_conflict(
    problem: Problem, decode: Callable[[Problem], Decoding | None]
) -> ConflictError:
    """Name rows that no alignment obeys together, none of which could be left out."""

    def without(rows: list[Row]) -> bool:
        return decode(Problem(problem.candidates, problem.scores, Rows(rows))) is None

    # Rows are dropped in halving runs, since a long text has hundreds and few take part.
    needed, run = problem.rows.rows, len(problem.rows)
    while run > 1:
        run, start = (run + 1) // 2, 0
        while start < len(needed):
            if without(rest := needed[:start] + needed[start + run :]):
                needed = rest
            else:
                start += run
    return _conflict([row.name for row in needed])


def _conflict(names: list[str], reason: str = "") -> ConflictError:
    return ConflictError(
        f"no alignment meets all of: {'; '.join(names)}" + (reason and f" ({reason})")
    )


def _overlaps(one: Box, other: Box) -> tuple[bool, bool]:
    return one[0] < other[1] and other[0] < one[1], one[2] < other[3] and other[2] < one[3]


def _hull(one: Box, other: Box) -> Box:
    tops, bottoms, lefts, rights = zip(one, other, strict=True)
    return min(tops), max(bottoms), min(lefts), max(rights)


def _read(verb: str, demand: Any, pair: Pair) -> _Demand:
    try:
        source, target = demand
        is_link = not isinstance(source, Iterable) and not isinstance(target, Iterable)
        (top, bottom), (left, right) = _span(source), _span(target)
    except (TypeError, ValueError):
        raise UsageError(
            f"{verb} takes a list of links such as (0, 2) or span pairs such as ((0, 2), (1, 4)), "
            f"but it holds {demand!r}"
        ) from None
    n, m = pair.shape
    if not (0 <= top < bottom <= n and 0 <= left < right <= m):
        raise UsageError(f"{verb} {demand!r} is empty or outside the {n} by {m} tokens")
    where = f"{top}-{left}" if is_link else f"{top}:{bottom}-{left}:{right}"
    words = f"{pair.source.phrase((top, bottom))!r} with {pair.target.phrase((left, right))!r}"
    return _Demand((top, bottom, left, right), is_link, f"{verb} {where}, {words}")


def _span(side: Any) -> Span:
    start, end = side if isinstance(side, Iterable) else (side, side + 1)
    return operator.index(start), operator.index(end)
