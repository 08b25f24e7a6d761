"""Why a link is not in an alignment."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from manli.alignment import Link
from manli.core.program import TOLERANCE, Row, Rows
from manli.decoders.problem import Decoder, Decoding, Problem

_MOST_NEAR_MISSES = 8


@dataclass(frozen=True)
class Absence:
    """The reason that a link is absent.

    "score": every alignment with it scores less, by `margin` at least. "constraint": the best
    alignment without constraints has it, or no valid one does. "settings": the best valid
    alignment has it, and a demand, a minimum confidence or an inexact search left it out.
    """

    link: Link
    words: tuple[str, str]
    reason: Literal["score", "constraint", "settings"]
    margin: float | None
    """What forcing the link would cost. None if no valid alignment has it."""
    constraints: tuple[str, ...] = ()

    def __str__(self) -> str:
        subject = f"{self.words[0]!r} with {self.words[1]!r} ({self.link[0]}-{self.link[1]})"
        if self.reason == "constraint":
            return f"{subject} is ruled out by {'; '.join(self.constraints)}"
        if self.reason == "score":
            return f"{subject} lost on score, by {self.margin:.2f}"
        return f"{subject} was left out by a demand, the minimum confidence or an inexact search"


class AbsenceFinder:
    """Explains one pair's absent links, each by solving the pair again with the link forced."""

    def __init__(self, problem: Problem, decode: Decoder) -> None:
        self._problem = problem
        self._free = replace(problem, rows=Rows())
        self._decode = decode

    @cached_property
    def _best(self) -> Decoding | None:
        return self._decode(self._problem)

    @cached_property
    def _best_free(self) -> Decoding:
        best = self._decode(self._free)
        assert best is not None, "without rows, deleting and inserting everything is valid"
        return best

    def near_misses(self, present: Collection[Link]) -> list[Link]:
        """The absent links that the constraints removed, then those with the best gains."""
        candidates = self._problem.candidates
        linked = candidates.link_table(self._best_free.chosen)
        links = [(i, j) for i, j in np.argwhere(linked).tolist()]
        gains = self._problem.gains[candidates.singles]
        cells = np.argsort(-gains, kind="stable")[: len(present) + _MOST_NEAR_MISSES]
        links += [
            divmod(cell, candidates.pair.shape[1]) for cell in cells[gains[cells] > 0].tolist()
        ]
        return [link for link in dict.fromkeys(links) if link not in present][:_MOST_NEAR_MISSES]

    def absence(self, link: Link) -> Absence:
        candidates = self._problem.candidates
        words = candidates.pair.source.tokens[link[0]], candidates.pair.target.tokens[link[1]]
        demand = Row("the link", candidates.linking(*link), -1, -1)
        forced = self._decode(self._problem.with_rows(demand))
        margin = max(self._best.score - forced.score, 0.0) if forced and self._best else None
        if self._best and np.isin(self._best.chosen, demand.columns).any():
            return Absence(link, words, "settings", 0.0)
        free: Decoding | None = self._best_free
        if not np.isin(self._best_free.chosen, demand.columns).any():
            free = self._decode(self._free.with_rows(demand)) if margin is None else None
        if free and (margin is None or margin > TOLERANCE):
            return Absence(link, words, "constraint", margin, self._broken_by(free, demand))
        return Absence(link, words, "score", margin)

    def _broken_by(self, decoding: Decoding, demand: Row) -> tuple[str, ...]:
        """The rows that the alignment breaks: those about the link's edit, if there are any."""
        rows = self._problem.rows
        edit = np.intersect1d(decoding.chosen, demand.columns)
        own = np.append(edit, self._problem.candidates.covered_tokens(edit)[0])
        broken = rows.broken(decoding.chosen)
        near = np.intersect1d(broken, rows.row_of[np.isin(rows.columns, own)])
        return tuple(rows.rows[row].name for row in (near if len(near) else broken))
