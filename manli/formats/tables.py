"""TSV and CSV, and MultiMWA's TSV."""

import re
from collections.abc import Iterator
from functools import partial

from manli.errors import InputError
from manli.formats.cells import TableRow
from manli.formats.columns import ColumnPositions, plain_name
from manli.formats.fields import record_of
from manli.formats.inputs import InputFile
from manli.formats.layout import Layout, find_layout
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, attempt, each_line, filled, row_error

FORMULA = re.compile(r"'*[=+\-@\t\r](?![0-9.]+\Z)")
"""The start of a cell that a spreadsheet would run. We write an apostrophe before it."""

_MULTIMWA = ColumnPositions(source=1, target=3, id=0, sure=7, possible=8)
_DELIMITER_NAMES = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar"}


def read_table(file: InputFile, delimiters: str) -> Iterator[RecordOrError]:
    """Read with whichever of the `delimiters` suits the file best."""
    layout = find_layout(file, delimiters)
    if layout is None:
        return
    header = [plain_name(name) for name in layout.header]
    lines = (line for line in file.lines() if line.number >= layout.start)
    for row in layout.splitter.rows(lines):
        place = file.place(row.line)
        if row.fault:
            yield row_error(row.fault, place)
        elif not row.blank and not _repeats(header, row):
            yield attempt(place, _record, row, layout, file)


def _repeats(header: list[str], row: TableRow) -> bool:
    """Whether the row is the header again, as in files that were joined."""
    same = (name == plain_name(value) for name, value in zip(header, row.values, strict=False))
    return len(header) == len(row.values) and all(same)


def _record(row: TableRow, layout: Layout, file: InputFile) -> Record:
    values, columns, width = list(row.values), layout.columns, layout.width
    if any(value.strip() for value in values[width:]) or not _complete(values, layout):
        name = _DELIMITER_NAMES[layout.splitter.delimiter]
        hint = f"; put a text that holds a {name} in quotes" if len(values) > width else ""
        raise InputError(f"expected {width} {name}-separated columns, found {len(values)}{hint}")
    if any(k is not None and k >= len(values) for k in (columns.label, columns.sure)):
        file.warn("some rows end early; their last columns are taken as empty", row.line)
    values += [""] * (width - len(values))
    if layout.header[:3] == ["id", "source", "target"]:
        values = [v[1:] if v[:1] == "'" and FORMULA.match(v) else v for v in values]
    cells: list[str | None] = [
        (value.strip(" ") if layout.padded else value) if k in columns[:2] else value.strip()
        for k, value in enumerate(values)
    ]
    if columns.label is not None and not cells[columns.label]:
        cells[columns.label] = None
    return record_of(cells, columns, file.options)


def _complete(values: list[str], layout: Layout) -> bool:
    """Whether a row lacks at most empty cells at its end, which editors trim."""
    if len(values) >= layout.width:
        return True
    if len(values) <= max(layout.columns[:2]):
        return False
    # A cell lost further left would have moved the last column's value forward.
    last = values[-1].strip()
    is_text = len(values) - 1 in layout.columns[:2]
    return last not in layout.last_values and not (is_text and re.fullmatch(r"[\d.-]+", last))


read_tsv = partial(read_table, delimiters="\t")
read_csv = partial(read_table, delimiters=",;\t|")


def read_multimwa(file: InputFile) -> Iterator[RecordOrError]:
    def build(text: str) -> Record:
        values = text.split("\t")
        if len(values) < 7:
            raise InputError(f"MultiMWA has 9 tab-separated columns, but found {len(values)}")
        return record_of([*values, "", ""], _MULTIMWA, file.options)

    return each_line(file, build, filled(file.lines()))
