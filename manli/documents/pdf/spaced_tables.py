"""Tables without rules, known by the gaps that run down between their columns."""

import re
from collections.abc import Iterator
from itertools import pairwise
from math import inf

from manli.documents.outline import MARKER
from manli.documents.pdf.hints import Hints
from manli.documents.pdf.page import Box, Line, rows_of
from manli.documents.pdf.tables import Cell, Table

_TALLEST_ROW = 30

Columns = list[tuple[float, float]]


def with_tables(rows: list[list[Line]], hints: Hints) -> Iterator[Table | list[Line]]:
    """The rows of lines, with a table in the place of those that make one."""
    bands, k = list(_bands(rows)), 0
    while k < len(bands):
        table, end = _table(bands, k, hints)
        yield from [table] if table else rows_of(bands[k])
        k = end if table else k + 1


def _bands(rows: list[list[Line]]) -> Iterator[list[Line]]:
    """A table's row is drawn cell by cell, so its lines are not drawn from the top down."""
    firsts = [min(line.order for line in row) for row in rows]
    band: list[Line] = []
    for k, row in enumerate(rows):
        band += row
        if max(line.order for line in band) < min(firsts[k + 1 : k + _TALLEST_ROW], default=inf):
            yield band
            band = []


def _table(bands: list[list[Line]], start: int, hints: Hints) -> tuple[Table | None, int]:
    if not (tops := _cell_tops(bands[start], hints)):
        return None, start
    columns, rows, end = _columns(bands[start], []), [list(bands[start])], start + 1
    for band in bands[end:]:
        wider, line = _columns(band, columns), band[0]
        last = max(rows[-1], key=lambda each: each.order)
        step = (line.y - max(each.y for each in rows[-1])) / line.size
        if len(wider) < len(columns) or step > 4:
            break
        if _cell_tops(band, hints):
            rows.append(list(band))
        elif line.left > wider[0][1] and last.left <= line.right and step < 2.5:
            rows[-1] += band
        else:
            break
        columns, end = wider, end + 1
    if len(rows) == 1 and len(rows[0]) == len(tops) and not _is_known(rows[0], hints):
        return None, start
    cells = [
        [
            Cell((k, k + 1), [line for line in lines if left <= line.left <= right], right)
            for k, (left, right) in enumerate(columns)
        ]
        for lines in rows
    ]
    return Table(cells, Box(columns[0][0], tops[0].y, columns[-1][1], rows[-1][-1].y)), end


def _is_known(row: list[Line], hints: Hints) -> bool:
    return hints.runs_on(row[0].text, row[1].text) is False


def _cell_tops(band: list[Line], hints: Hints) -> list[Line]:
    """The first line of each cell. A number before a clause, or a tab in a line, makes none."""
    columns = _columns(band, []) if len(band) > 1 else []
    tops = [next(line for line in band if left <= line.left <= right) for left, right in columns]
    if len(tops) < 2:
        return []
    if _is_label(tops[0].text) and (
        len(tops) == 2 or tops[1].right - tops[1].left > 20 * tops[1].size
    ):
        return tops if hints.starts_cell(tops[1].text) else []
    return [] if any(hints.runs_on(a.text, b.text) for a, b in pairwise(tops)) else tops


def _is_label(text: str) -> bool:
    marker = MARKER.match(f"{text}\tx")
    return bool(marker and marker["label"] == text) or bool(re.fullmatch(r"\W", text))


def _columns(lines: list[Line], known: Columns) -> Columns:
    columns: Columns = []
    for left, right in sorted([*known, *((line.left, line.right) for line in lines)]):
        if columns and left <= columns[-1][1]:
            columns[-1] = columns[-1][0], max(columns[-1][1], right)
        else:
            columns.append((left, right))
    return columns
