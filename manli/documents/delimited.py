"""Tables that were pasted into a text, with tabs or commas between their cells."""

import re
from collections.abc import Iterator
from itertools import groupby

from manli.documents.drafts import Draft, row_of, typed
from manli.documents.outline import MARKER
from manli.documents.plain import has_header
from manli.documents.sentences import line_runs
from manli.text import Span

_CELL = {
    "\t": re.compile(r"(?:^|\t)([^\t]*)"),
    ",": re.compile(r'(?:^|,)(?:"((?:[^"]|"")*+)"(?=,|$)|([^,]*))'),
}
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_FEWEST_ROWS = {"\t": 2, ",": 3}


def delimited_tables(text: str, start: int, end: int) -> Iterator[tuple[Draft, int, int]]:
    """Each with its range. It is a run of lines that have equally many cells."""
    for run in line_runs(text[start:end]):
        rows = [(_cells(text, start + a, start + b), start + a, start + b) for a, b in run]
        for (mark, width), group in groupby(rows, key=lambda row: (row[0][0], len(row[0][1]))):
            lines = list(group)
            if width > 1 and len(lines) >= _FEWEST_ROWS[mark]:
                drafts = [
                    row_of([Draft("cell", [typed(text, *cell)]) for cell in cells])
                    for (_, cells), _, _ in lines
                ]
                drafts[0].header = has_header(drafts)
                yield Draft("table", children=drafts), lines[0][1], lines[-1][2]


def _cells(text: str, start: int, end: int) -> tuple[str, list[Span]]:
    """No comma of prose or of a figure such as 1,500 parts two cells, and no tab after a label."""
    line = text[start:end]
    mark = "\t" if "\t" in line else ","
    if mark not in line or "|" in line:
        return mark, []
    if mark == "\t" and line.count("\t") == 1 and MARKER.match(line):
        return mark, []
    cells = [cell.span(cell.lastindex or 0) for cell in _CELL[mark].finditer(line)]
    if mark == "," and any(line.startswith(" ", first) for first, _ in cells):
        return mark, []
    if mark == "," and not _THOUSANDS.sub("", line).count(",") and re.search(r"[\s$€£]", line):
        return mark, []
    return mark, [(start + first, start + last) for first, last in cells]
