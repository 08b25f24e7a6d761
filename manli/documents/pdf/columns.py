"""The order in which the parts of a page are read."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from manli.documents.pdf.page import Line, joined, rows_of

_NARROWEST = 9
"""A column of text, in units of the size of its type."""
_MOST_GUTTERS = 12


def regions(lines: list[Line], depth: int = 0) -> list[list[Line]]:
    """Each is one column wide. A title across two columns is one, and then each column is."""
    if not lines:
        return []
    margin = min(line.left for line in lines)
    starts = Counter(int(x.left) for x in lines if x.left > margin + _NARROWEST * x.size)
    rows = rows_of(lines)
    for gutter, _ in starts.most_common(_MOST_GUTTERS if depth < 6 else 0):
        parts = _cut_at(rows, gutter - 1)
        if len(parts) > 1:
            return [region for part in parts for region in regions(part, depth + 1)]
    return [lines]


def _cut_at(rows: list[list[Line]], gutter: float) -> list[list[Line]]:
    parts: list[list[Line]] = [[]]
    for crossed, pairs in groupby(_crossings(rows, gutter), key=lambda pair: pair[0]):
        band = [row for _, row in pairs]
        lines = [line for row in band for line in row]
        above, left, right, below = _sides(lines, gutter)
        if not crossed and _are_columns(left, right, gutter):
            parts[-1] += above
            parts += [left, right, below]
        else:
            parts[-1] += lines
    return [part for part in parts if part]


def _crossings(rows: list[list[Line]], gutter: float) -> Iterator[tuple[bool, list[Line]]]:
    """A line that was drawn before those to its right only sticks out of the left column."""
    beside = -1
    for row in rows:
        beside = next((line.order for line in row if line.left >= gutter), beside)
        crossed = any(line.left < gutter < line.right and line.order > beside for line in row)
        beside = -1 if crossed else beside
        yield crossed, row


def _sides(lines: list[Line], gutter: float) -> tuple[list[Line], ...]:
    """Short lines above and below the two columns look like a part of the first."""
    right = [line for line in lines if line.left >= gutter]
    top = min((line.y - 1.5 * line.size for line in right), default=0)
    bottom = max((line.y for line in right), default=0)
    last = max((line.order for line in right), default=0)
    above, left, below = [], [], []
    others = [line for line in lines if line.left < gutter]
    in_turn = all(line.order < last for line in others if line.y <= bottom + 1)
    in_turn = in_turn and _switches([line for line in lines if line.y <= bottom + 1], gutter) < 3
    for line in others:
        is_below = in_turn and line.y > bottom and line.order > last
        (above if line.y < top else below if is_below else left).append(line)
    return above, left, right, below


def _switches(lines: list[Line], gutter: float) -> int:
    """How often the drawing goes from one side to the other."""
    drawn = sorted(lines, key=lambda line: line.order)
    return sum((a.left < gutter) != (b.left < gutter) for a, b in pairwise(drawn))


def _are_columns(left: list[Line], right: list[Line], gutter: float) -> bool:
    """Not so the cells of a table, which are short, or drawn row by row and complete."""
    rows = [joined(row) for row in rows_of(left)]
    if len(rows) < 2 or not right:
        return False
    width = gutter - min(line.left for line in left)
    full = sum(row.right - row.left > 0.6 * width and row.text.count(" ") > 1 for row in rows)
    if width < _NARROWEST * rows[0].size:
        return False
    if _switches([*left, *right], gutter) == 1:
        return 3 * full >= len(rows) or len(rows) > 8
    wordy = median(line.text.count(" ") for line in right) > 1
    flowing = sum(a.text[-1] not in ".:" and b.text[0].islower() for a, b in pairwise(rows))
    by_line = _switches([*left, *right], gutter) >= min(len(rows), len(right))
    return wordy and by_line and 2 * full > len(rows) > 2 and 3 * flowing >= len(rows)
