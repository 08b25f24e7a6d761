"""The order in which the parts of a page are read."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from manli.documents.pdf.page import Line, bands_of, joined, rows_of

_NARROWEST = 9
"""A column of text, in units of the size of its type."""
_MOST_GUTTERS = 12
_FEWEST_ROWS = 6
"""Less may as well be the row of a table."""


def regions(lines: list[Line]) -> Iterator[list[Line]]:
    """Each is one column wide. A title across two columns is one, and then each column is."""
    sections: list[tuple[list[Line], bool]] = []
    for band in bands_of(rows_of(lines)):
        in_columns = len(rows_of(band)) > _FEWEST_ROWS and len(_split(band)) > 1
        if sections and not in_columns:
            above, was_in_columns = sections[-1]
            last = max(above, key=lambda line: line.order) if was_in_columns else None
            # The last column may be the longest.
            if not last or min(line.left for line in band) > last.left - 6 * last.size:
                above += band
                continue
        sections.append((band, in_columns))
    return (region for section, _ in sections for region in _split(section))


def _split(lines: list[Line], depth: int = 0) -> list[list[Line]]:
    if not lines:
        return []
    margin = min(line.left for line in lines)
    starts = Counter(int(x.left) for x in lines if x.left > margin + _NARROWEST * x.size)
    rows = rows_of(lines)
    gutters = starts.most_common(_MOST_GUTTERS if depth < 6 else 0)
    cuts = (_cut_at(rows, gutter - 1) for gutter, _ in gutters)
    in_columns, parts = max(cuts, key=lambda cut: cut[0], default=(0, []))
    return (
        [region for part in parts for region in _split(part, depth + 1)] if in_columns else [lines]
    )


def _cut_at(rows: list[list[Line]], gutter: float) -> tuple[int, list[list[Line]]]:
    """How many lines stand clear of the gutter in columns, and the parts."""
    parts: list[list[Line]] = [[]]
    in_columns = 0
    for crossed, pairs in groupby(_crossings(rows, gutter), key=lambda pair: pair[0]):
        lines = [line for _, row in pairs for line in row]
        above, left, right, below = _sides(lines, gutter)
        if not crossed and _are_columns(left, right, gutter):
            parts[-1] += above
            parts += [left, right, below]
            in_columns += len(right) + sum(line.right < gutter for line in left)
        else:
            parts[-1] += lines
    return in_columns, [part for part in parts if part]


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
    above, left, below = list[Line](), list[Line](), list[Line]()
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
    # A note or a figure may be drawn out of turn.
    if (switches := _switches([*left, *right], gutter)) <= max(1, len(rows) // 8):
        alike = max(line.right for line in right) - gutter > width / 2 and len(right) > 1
        return len(rows) > 16 or alike and 3 * full >= len(rows)
    wordy = median(line.text.count(" ") for line in right) > 1
    flowing = sum(a.text[-1] not in ".:" and b.text[0].islower() for a, b in pairwise(rows))
    by_line = switches >= min(len(rows), len(right))
    return wordy and by_line and 2 * full > len(rows) > 2 and 3 * flowing >= len(rows)
