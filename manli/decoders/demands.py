"""A user's demands on an alignment, as named rows."""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from manli._util import arguments
from manli.alignment import Link
from manli.core.candidates import Candidates
from manli.core.geometry import PhrasePair
from manli.core.pair import Pair
from manli.core.program import Row, Rows
from manli.decoders.problem import Decoding, Problem
from manli.errors import ConflictError, UsageError
from manli.text import Span, parts_of, tokens_in

Demand = Link | tuple[Span | Sequence[Span], Span | Sequence[Span]]
"""A link between two tokens, or a source phrase with a target phrase, each a span or its parts."""

_TokenSets = tuple[frozenset[int], frozenset[int]]
_EXAMPLES = "a list of links such as (0, 2) or span pairs such as ((0, 2), (1, 4))"


@dataclass(frozen=True)
class _Demand:
    tokens: _TokenSets
    is_link: bool
    name: str


class Demands:
    """A required link may lie in any edit, and a required span pair is one edit.

    Forbidding a span pair forbids every link between its two spans.
    """

    def __init__(
        self, pair: Pair, require: Iterable[Demand] = (), forbid: Iterable[Demand] = ()
    ) -> None:
        self._required = _read_all("require", require, pair)
        self._forbidden = _read_all("forbid", forbid, pair)

    def __bool__(self) -> bool:
        return bool(self._required or self._forbidden)

    def matches(self, *, gaps: bool) -> list[PhrasePair]:
        """The smallest edits that meet the requirements, which must be candidates at any size.

        Raises ConflictError for the conflicts that need no solver to see.
        """
        edits: list[tuple[_TokenSets, list[_Demand]]] = []
        for demand in self._required:
            tokens, causes = demand.tokens, [demand]
            while clash := next((edit for edit in edits if any(_overlaps(tokens, edit[0]))), None):
                edits.remove(clash)
                causes = clash[1] + causes
                tokens = _joined(tokens, clash[0], gaps or not all(c.is_link for c in causes))
            edits.append((tokens, causes))
        for tokens, causes in edits:
            if any(not cause.is_link and cause.tokens != tokens for cause in causes):
                raise _conflict([cause.name for cause in causes], "a token lies in one edit only")
            for forbidden in self._forbidden:
                if all(_overlaps(tokens, forbidden.tokens)):
                    names = [cause.name for cause in (*causes, forbidden)]
                    phrases = "phrases" if gaps else "unbroken phrases"
                    raise _conflict(names, f"an edit links all the tokens of two {phrases}")
        return [_phrase_pair(tokens) for tokens, _ in edits]

    def rows(self, candidates: Candidates) -> list[Row]:
        rows = []
        for demand in self._required:
            if demand.is_link:
                columns = _linking(candidates, demand.tokens)
            else:
                columns = candidates.find_parts([_phrase_pair(demand.tokens)])
            rows.append(Row(demand.name, columns, -1, -1))
        return rows + [Row(d.name, _linking(candidates, d.tokens)) for d in self._forbidden]


def read_link(link: Any, pair: Pair) -> Link:
    try:
        source, target = map(operator.index, link)
    except (TypeError, ValueError):
        raise UsageError(f"a link is two token positions, such as (0, 2), not {link!r}") from None
    _read("the link", link, pair)
    return source, target


def smallest_conflict(
    problem: Problem, decode: Callable[[Problem], Decoding | None]
) -> ConflictError:
    """Name rows that no alignment obeys together, none of which could be left out."""

    def without(rows: list[Row]) -> bool:
        return decode(replace(problem, rows=Rows(rows))) is None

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


def _phrase_pair(tokens: _TokenSets) -> PhrasePair:
    return parts_of(tokens[0]), parts_of(tokens[1])


def _linking(candidates: Candidates, tokens: _TokenSets) -> np.ndarray:
    table = np.zeros(candidates.pair.shape)
    table[np.ix_(list(tokens[0]), list(tokens[1]))] = 1
    return np.flatnonzero(candidates.link_sums(table))


def _overlaps(one: _TokenSets, other: _TokenSets) -> tuple[bool, bool]:
    return bool(one[0] & other[0]), bool(one[1] & other[1])


def _joined(one: _TokenSets, other: _TokenSets, gaps: bool) -> _TokenSets:
    source, target = (
        tokens if gaps else frozenset(range(min(tokens), max(tokens) + 1))
        for tokens in (one[0] | other[0], one[1] | other[1])
    )
    return source, target


def _read_all(verb: str, demands: Iterable[Demand], pair: Pair) -> list[_Demand]:
    given = arguments.iterable(verb, demands, _EXAMPLES)
    return list(dict.fromkeys(_read(verb, demand, pair) for demand in given))


def _read(verb: str, demand: Any, pair: Pair) -> _Demand:
    try:
        source, target = demand
        is_link = not isinstance(source, Iterable) and not isinstance(target, Iterable)
        sides = _parts(source), _parts(target)
    except (TypeError, ValueError):
        raise UsageError(f"{verb} takes {_EXAMPLES}, but it holds {demand!r}") from None
    n, m = pair.shape
    for parts, size in zip(sides, pair.shape, strict=True):
        if not all(0 <= start < end <= size for start, end in parts):
            raise UsageError(f"{verb} {demand!r} is empty or outside the {n} by {m} tokens")
    where = "-".join(
        "+".join(f"{start}" if is_link else f"{start}:{end}" for start, end in parts)
        for parts in sides
    )
    words = " with ".join(
        repr(" ... ".join(map(text.phrase, parts)))
        for text, parts in zip((pair.source, pair.target), sides, strict=True)
    )
    tokens = frozenset(tokens_in(sides[0])), frozenset(tokens_in(sides[1]))
    return _Demand(tokens, is_link, f"{verb} {where}, {words}")


def _parts(side: Any) -> list[Span]:
    items = list(side) if isinstance(side, Iterable) else [side, side + 1]
    ranges = items if items and isinstance(items[0], Iterable) else [items]
    return [(operator.index(start), operator.index(end)) for start, end in ranges]
