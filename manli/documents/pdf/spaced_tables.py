"""Tables without rules, known by the gaps that run down between their columns."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from manli.documents.outline import MARKER
from manli.documents.pdf.hints import Hints
from manli.documents.pdf.page import Box, Line, bands_of, rows_of
from manli.documents.pdf.tables import Cell, Table

Columns = list[tuple[float, float]]


def with_tables(rows: list[list[Line]], hints: Hints) -> Iterator[Table | list[Line]]:
    """The rows of lines, with a table in the place of those that make one."""
    bands, k = list(bands_of(rows)), 0
    while k < len(bands):
        table, end = _table(bands, k, hints)
        yield from [table] if table else rows_of(bands[k])
        k = end if table else k + 1


def _table(bands: list[list[Line]], start: int, hints: Hints) -> tuple[Table | None, int]:
    if not (tops := _cell_tops(bands[start], hints)):
        return None, start
    rows, end = [list(bands[start])], start + 1
    outline = _columns(rows[0])
    for band in bands[end:]:
        line, last = band[0], max(rows[-1], key=lambda each: each.order)
        step = (line.y - max(each.y for each in rows[-1])) / line.size
        if len(wider := _columns(band, outline)) < 2 or step > 4:
            break
        if _cell_tops(band, hints, in_table=len(outline) > 2):
            rows.append(list(band))
        elif line.left > wider[0][1] and last.left <= line.right and step < 2.5:
            rows[-1] += band
        else:
            break
        outline, end = wider, end + 1
    if len(rows) == 1 and len(rows[0]) == len(tops) and not _is_known(rows[0], hints):
        return None, start
    # A merged cell hides a gap, so the rows with the most cells say where the columns are.
    columns: Columns = []
    for lines in sorted(rows, key=lambda lines: -len(_columns(lines))):
        columns = max(_columns(lines, columns), columns, key=len)
    box = Box(outline[0][0], tops[0].y, outline[-1][1], rows[-1][-1].y)
    return Table([list(_cells(lines, columns)) for lines in rows], box), end


def _cells(lines: list[Line], columns: Columns) -> Iterator[Cell]:
    first = 0
    for left, right in _columns(lines, columns):
        end = first + max(sum(left <= start <= right for start, _ in columns), 1)
        yield Cell((first, end), [line for line in lines if left <= line.left <= right], right)
        first = end


def _is_known(row: list[Line], hints: Hints) -> bool:
    return hints.runs_on(row[0].text, row[1].text) is False


def _cell_tops(band: list[Line], hints: Hints, in_table: bool = False) -> list[Line]:
    """The first line of each cell. A number before a clause, or a tab in a line, makes none."""
    columns = _columns(band) if len(band) > 1 else []
    tops = [next(line for line in band if left <= line.left <= right) for left, right in columns]
    if len(tops) < 2 or all(line.fixed_pitch for line in band):
        return []
    if in_table and tops[1].left - tops[0].right > 3 * tops[0].size:
        return tops
    if re.fullmatch("[•▪◦\ue000-\uf8ff]", tops[0].text):
        return []
    if _is_label(tops[0].text) and (
        len(tops) == 2 or tops[1].right - tops[1].left > 20 * tops[1].size
    ):
        return tops if hints.are_cells(tops[0].text, tops[1].text) else []
    return [] if any(hints.runs_on(a.text, b.text) for a, b in pairwise(tops)) else tops


def _is_label(text: str) -> bool:
    marker = MARKER.match(f"{text}\tx")
    return bool(marker and marker["label"] == text) or bool(re.fullmatch(r"\W", text))


def _columns(lines: list[Line], known: Iterable[tuple[float, float]] = ()) -> Columns:
    columns: Columns = []
    for left, right in sorted([*known, *((line.left, line.right) for line in lines)]):
        if columns and left <= columns[-1][1]:
            columns[-1] = columns[-1][0], max(columns[-1][1], right)
        else:
            columns.append((left, right))
    return columns
