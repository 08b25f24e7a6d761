"""What is on a page. Lengths are in points, from its top left corner."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate
from math import inf
from typing import NamedTuple

from manli.documents.marks import PLAIN, Look
from manli.documents.tree import Attachment


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom


@dataclass(slots=True)
class Run:
    text: str
    look: Look = PLAIN
    address: str = ""


@dataclass(eq=False, slots=True)
class Line:
    """Words on one baseline with no wide gap between them."""

    runs: list[Run]
    left: float
    right: float
    y: float
    size: float
    order: int
    """Its place among the page's lines as they were drawn."""
    first_word: float = 0
    """Its width."""
    bold: bool = False
    fixed_pitch: bool = False

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass
class Page:
    width: float
    height: float
    lines: list[Line] = field(default_factory=list)
    askew: list[Line] = field(default_factory=list)
    """Those that run another way than most, such as a watermark."""
    rules: list[Box] = field(default_factory=list)
    pictures: list[tuple[Box, Attachment]] = field(default_factory=list)


def rows_of(lines: list[Line]) -> list[list[Line]]:
    """Those that share a baseline, from the top down and from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.y):
        if not rows or line.y - rows[-1][0].y > 0.45 * max(line.size, rows[-1][0].size):
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=lambda line: line.left) for row in rows]


def bands_of(rows: list[list[Line]]) -> Iterator[list[Line]]:
    """The shortest runs of rows that were drawn one after another.

    A table's row is drawn cell by cell, and text column by column, so each of those is one.
    """
    firsts = [min(line.order for line in row) for row in rows]
    still_to_come = [*accumulate(reversed(firsts), min)][::-1]
    band: list[Line] = []
    for row, first in zip(rows, [*still_to_come[1:], inf], strict=False):
        band += row
        if max(line.order for line in band) < first:
            yield band
            band = []


def joined(row: list[Line]) -> Line:
    """As one line, with a tab for each gap."""
    if len(row) == 1:
        return row[0]
    runs = [run for line in row for run in (Run("\t"), *line.runs)][1:]
    main = max(row, key=lambda line: line.right - line.left)
    return replace(
        main, runs=runs, left=row[0].left, right=row[-1].right, first_word=row[0].first_word
    )
