"""The stretches that are shown as moved, in each version."""

from bisect import bisect_right, insort
from collections.abc import Iterator

from manli.differences.tracked.kept import Twins


class Moves:
    def __init__(self) -> None:
        self._sides: tuple[list[tuple[int, int, int]], ...] = [], []

    def add(self, twins: Twins) -> None:
        number = len(self._sides[0]) + 1
        for side, stretch in zip(self._sides, twins, strict=True):
            insort(side, (stretch.start, stretch.end, number))

    def parts(self, side: int, start: int, end: int) -> Iterator[tuple[int, int, int | None]]:
        """A range of one version, cut where a move starts or ends, with the move's number."""
        moves = self._sides[side]
        k = bisect_right(moves, start, key=lambda move: move[1])
        while k < len(moves) and moves[k][0] < end:
            first, last, number = moves[k]
            if start < first:
                yield start, first, None
            yield max(first, start), min(last, end), number
            start, k = last, k + 1
        if start < end:
            yield start, end, None
