"""From the rows of a table to records: TSV and CSV, and MultiMWA's TSV."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from manli.errors import InputError
from manli.formats.answers import answer_record
from manli.formats.columns import ColumnPositions, plain_name
from manli.formats.fields import printed_tokens, record_of
from manli.formats.links import NO_LINKS
from manli.formats.opening import InputFile
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, attempt, each_line, filled, row_error
from manli.formats.tables.cells import TableRow
from manli.formats.tables.delimiters import choose_splitter
from manli.formats.tables.headers import is_fence
from manli.formats.tables.layout import TableLayout, find_layout

FORMULA = re.compile(r"'*[=+\-@\t\r](?![0-9.]+\Z)")
"""The start of a cell that a spreadsheet would run. We write an apostrophe before it."""

_MULTIMWA = ColumnPositions(source=1, target=3, id=0, sure=7, possible=8)
_TOTAL = re.compile(r"(grand )?totals?:?|sum|average|mean", re.IGNORECASE)
_DELIMITER_NAMES = {"\t": "tab", ",": "comma", ";": "semicolon", "|": "bar"}


def read_table(file: InputFile, delimiters: str) -> Iterator[RecordOrError]:
    splitter, first_rows = choose_splitter(file, delimiters)
    if layout := find_layout(file, first_rows, splitter.delimiter):
        splitter.width = layout.width
        top = first_rows[0].line
        rows = splitter.rows(line for line in file.lines() if line.number >= top)
        yield from table_records(file, rows, layout, splitter.delimiter)


read_tsv = partial(read_table, delimiters="\t")
read_csv = partial(read_table, delimiters=",;\t|")


def table_records(
    file: InputFile, rows: Iterable[TableRow], layout: TableLayout, delimiter: str = ""
) -> Iterator[RecordOrError]:
    header = [plain_name(name) for name in layout.header]
    for row in rows:
        if row.line < layout.start:
            continue
        if row.fault:
            yield row_error(row.fault, file.place(row.line))
        elif _is_total(row, layout):
            file.warn("this row of totals is left out", row.line)
        elif not (row.blank or _repeats(header, row) or is_fence(row)):
            yield attempt(file.place(row.line), _record, row, layout, file, delimiter)


def _is_total(row: TableRow, layout: TableLayout) -> bool:
    if len(row.cells) < 3 or not _TOTAL.fullmatch(row.cells[0].strip()):
        return False
    texts = (cell for k, cell in enumerate(row.cells) if k and k in layout.columns[:2])
    return not any(map(str.strip, texts)) and len(row.filled) > 1


def _repeats(header: list[str], row: TableRow) -> bool:
    """Whether the row is the header again, as in files that were joined."""
    same = (name == plain_name(cell) for name, cell in zip(header, row.cells, strict=False))
    return len(header) == len(row.cells) and all(same)


def _record(row: TableRow, layout: TableLayout, file: InputFile, delimiter: str) -> Record:
    cells, columns, width = list(row.cells), layout.columns, layout.width
    if layout.has_notes and len(cells) > width:
        file.warn(f"some rows have more than {width} cells; the rest are left out", row.line)
    elif delimiter and (_is_too_long(cells, layout, delimiter) or _is_too_short(cells, layout)):
        name = _DELIMITER_NAMES[delimiter]
        hint = f"; put a text that holds a {name} in quotes" if len(cells) > width else ""
        raise InputError(f"expected {width} {name}-separated columns, found {len(cells)}{hint}")
    elif delimiter and any(k and k >= len(cells) for k in (columns.label, columns.sure)):
        file.warn("some rows end early; their last columns are taken as empty", row.line)
    cells += [""] * (width - len(cells))
    if not any(cells[k].strip() for k in columns[:2]):
        file.warn("this row has no texts, and is read as an empty pair", row.line)
    if delimiter and layout.header[:3] == ["id", "source", "target"]:
        cells = [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in cells]
    values: list[str | list[str] | None] = [cell.strip() for cell in cells]
    for k in columns[:2]:
        tokens = printed_tokens(cells[k]) if k in layout.token_lists else None
        text = cells[k].strip(" ") if layout.padded else cells[k]
        values[k] = text if tokens is None else tokens
    if columns.label is not None and not values[columns.label]:
        values[columns.label] = None
    used: set[int | None] = set(columns)
    if file.options.for_checking:
        record, used = answer_record(layout.names, values[:width], columns, file.options)
    else:
        record = record_of(values, columns, file.options)
    others = (
        (name, cells[k].strip(" ") if layout.padded else cells[k])
        for k, name in enumerate(layout.names)
        if name and k not in used
    )
    return replace(record, columns=tuple(others))


def _is_too_long(cells: list[str], layout: TableLayout, delimiter: str) -> bool:
    """Editors add empty cells at the end, but so does a text that its delimiter has cut in two."""
    if len(cells) <= layout.width or any(cell.strip() for cell in cells[layout.width :]):
        return len(cells) > layout.width
    cut_in_prose = delimiter != "\t" and not layout.padded
    last = cells[layout.width - 1].strip()
    return (cut_in_prose and any(re.match(r" \S|000\b", cell) for cell in cells[1:])) or (
        " " in last and bool(layout.last_cells) and " " not in "".join(layout.last_cells)
    )


def _is_too_short(cells: list[str], layout: TableLayout) -> bool:
    """Editors trim empty cells at the end, so a row may lack those."""
    if len(cells) >= layout.width:
        return False
    if len(cells) <= max(layout.columns[:2]):
        return True
    # A cell lost further left would have moved the last column's value forward.
    last = cells[-1].strip()
    is_text = len(cells) - 1 in layout.columns[:2]
    return last in layout.last_cells or (is_text and bool(re.fullmatch(r"[\d.-]+", last)))


def read_multimwa(file: InputFile) -> Iterator[RecordOrError]:
    def build(text: str) -> Record:
        cells = text.split("\t")
        if len(cells) < 7:
            raise InputError(f"MultiMWA has 9 tab-separated columns, but found {len(cells)}")
        sure, possible = [*cells, "", ""][7:9]
        return record_of([*cells[:7], sure.strip() or NO_LINKS, possible], _MULTIMWA, file.options)

    return each_line(file, build, filled(file.lines()))
