"""Tables with rules between their cells."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from manli.documents.pdf.page import Box, Line, Page
from manli.text import Span

_NEAR = 3.5
_MOST_RULES = 3000
"""A page with more is a drawing."""


@dataclass
class Cell:
    columns: Span
    lines: list[Line] = field(default_factory=list)
    right: float = 0


@dataclass(eq=False)
class Table:
    rows: list[list[Cell]]
    box: Box

    def lines(self) -> list[Line]:
        return [line for row in self.rows for cell in row for line in cell.lines]


def ruled_tables(page: Page) -> Iterator[Table]:
    if len(page.rules) > _MOST_RULES:
        return
    across = _merged([r for r in page.rules if r.right - r.left > r.bottom - r.top])
    down = _merged([_flipped(r) for r in page.rules if r.right - r.left < r.bottom - r.top])
    down = [_flipped(rule) for rule in down if rule.right - rule.left > 2 * _NEAR]
    free = list(page.lines)
    for grid_across, grid_down in _grids(across, down):
        if table := _filled(grid_across, grid_down, free):
            taken = set(table.lines())
            free = [line for line in free if line not in taken]
            yield table


def _flipped(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)


def _merged(rules: list[Box]) -> list[Box]:
    """Of level rules. Each cell may have drawn its own border."""
    levels = _distinct([rule.top for rule in rules])
    merged: list[Box] = []
    for y, left, right in sorted(
        (levels[bisect(levels, r.top) - 1], r.left, r.right) for r in rules
    ):
        if merged and merged[-1].top == y and left <= merged[-1].right + _NEAR:
            merged[-1] = merged[-1]._replace(right=max(right, merged[-1].right))
        else:
            merged.append(Box(left, y, right, y))
    return merged


def _distinct(values: list[float]) -> list[float]:
    found: list[float] = []
    for value in sorted(values):
        if not found or value - found[-1] > _NEAR:
            found.append(value)
    return found


def _grids(across: list[Box], down: list[Box]) -> list[tuple[list[Box], list[Box]]]:
    """The sets of rules that touch each other."""
    grids: list[tuple[set[Box], list[Box]]] = []
    for upright in down:
        reach = Box(upright.left, upright.top - _NEAR, upright.left, upright.bottom + _NEAR)
        met = {
            rule
            for rule in across
            if rule.left - _NEAR <= reach.left <= rule.right + _NEAR
            and reach.top <= rule.top <= reach.bottom
        }
        touching = [grid for grid in grids if grid[0] & met]
        grids = [grid for grid in grids if not grid[0] & met]
        uprights = [upright, *(rule for grid in touching for rule in grid[1])]
        grids.append((met.union(*(grid[0] for grid in touching)), uprights))
    return [(list(met), uprights) for met, uprights in grids if met]


def _filled(across: list[Box], down: list[Box], lines: list[Line]) -> Table | None:
    box = Box(
        min(rule.left for rule in across),
        min(rule.top for rule in down),
        max(rule.right for rule in across),
        max(rule.bottom for rule in down),
    )
    xs = _distinct([box.left, box.right, *(rule.left for rule in down)])
    ys = _distinct([box.top, box.bottom, *(rule.top for rule in across)])
    if len(xs) < 3:
        return None
    rows: list[list[Cell]] = []
    owners: dict[tuple[int, int], Cell] = {}
    for k, (top, bottom) in enumerate(pairwise(ys)):
        walls = [rule.left for rule in down if rule.top < (top + bottom) / 2 < rule.bottom]
        cuts = sorted({0, len(xs) - 1, *(bisect(xs, wall) - 1 for wall in walls)})
        lids = [rule for rule in across if abs(rule.top - top) <= _NEAR]
        row = []
        for first, end in pairwise(cuts):
            middle = (xs[first] + xs[end]) / 2
            if k and not any(lid.left < middle < lid.right for lid in lids):
                cell = owners[k - 1, first]
            else:
                row.append(cell := Cell((first, end), right=xs[end] - 6))
            owners |= {(k, column): cell for column in range(first, end)}
        rows.append(row)
    for line in lines:
        at = bisect(ys, line.y - line.size / 3) - 1, bisect(xs, line.left + 1) - 1
        if at in owners:
            owners[at].lines.append(line)
    table = Table([row for row in rows if any(cell.lines for cell in row)], box)
    return table if sum(bool(cell.lines) for row in rows for cell in row) > 1 else None
