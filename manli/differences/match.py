"""A run of old sentences with the run of new ones that it became."""

from typing import NamedTuple

from manli.text import Span


class Match(NamedTuple):
    """Half-open ranges of sentence numbers."""

    old: Span
    new: Span

    @classmethod
    def of(cls, i: int, j: int) -> "Match":
        return cls((i, i + 1), (j, j + 1))

    def with_run(self, side: int, run: Span) -> "Match":
        return Match(self.old, run) if side else Match(run, self.new)
