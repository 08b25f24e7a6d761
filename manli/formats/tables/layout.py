"""Working out from a table's first rows where its pairs start and which column holds what."""

import re
from dataclasses import dataclass
from itertools import dropwhile

from manli.errors import InputError
from manli.formats.columns import (
    ColumnPositions,
    chosen,
    chosen_by_name,
    find_columns,
    listed,
    names_texts,
    other_columns,
    position_of,
    text_pairs,
)
from manli.formats.fields import printed_tokens
from manli.formats.links import NO_LINKS, is_pharaoh
from manli.formats.opening import InputFile
from manli.formats.tables import headers
from manli.formats.tables.cells import TableRow
from manli.formats.tables.delimiters import usual_width

_WIDE = 5
"""So many columns without a header are a corpus's, where some rows may end in notes."""


@dataclass(frozen=True)
class TableLayout:
    start: int
    """The number of the first line of data."""
    width: int
    header: list[str]
    columns: ColumnPositions
    padded: bool
    """Whether spaces round the delimiters are only there for the eye."""
    has_notes: bool
    """Whether cells past the width are to be left out, and are no sign of a broken row."""
    token_lists: frozenset[int]
    """The columns whose texts are lists of tokens."""
    last_cells: frozenset[str]
    """What the last column holds in the first rows."""
    names: tuple[str, ...]
    """A name of its own for each column, or "" for one that is empty or only counts the rows."""


def find_layout(file: InputFile, rows: list[TableRow], delimiter: str = "") -> TableLayout | None:
    """None if there are no rows. A workbook has no `delimiter`."""
    head, data, start = _split_off_header(file, rows)
    if not head and not data:
        return None
    header = [name.strip() for name in head.cells] if head else []
    # R leaves the column of row names out of the header.
    if header and len(data) > 1 and all(_has_row_name(row, header) for row in data):
        header.insert(0, "")
    has_notes = not header and delimiter == "\t" and _may_have_notes(file, data)
    narrowest = min((len(row.cells) for row in data), default=0)
    width = len(header) or (narrowest if has_notes else max(usual_width(data), 2))
    full = [row.cells[:width] for row in data if len(row.cells) == width or has_notes]
    first = head or data[0]
    try:
        columns = _find_columns(file, header, full, width, first.line)
    except InputError as error:
        raise InputError(f"{file.place(first.line)}: {error}") from None
    spaced = all(c[:1] == " " for row in ([head] if head else data) for c in row.cells[1:] if c)
    lists = {k: [printed_tokens(r[k]) for r in full if r[k].strip()] for k in columns[:2] if full}
    return TableLayout(
        start,
        width,
        header,
        columns,
        padded=bool(delimiter)
        and (spaced or any(cell != cell.strip(" ") for cell in first.cells if head)),
        has_notes=has_notes,
        token_lists=frozenset(k for k, found in lists.items() if any(found) and None not in found),
        last_cells=frozenset(row[-1].strip() for row in full) - {""},
        names=_names(header or [""] * width, full),
    )


def _names(header: list[str], rows: list[list[str]]) -> tuple[str, ...]:
    names: list[str] = []
    for k, name in enumerate(header):
        cells = [row[k].strip() for row in rows]
        if k == 0 and name in ("", "Unnamed: 0") and all(map(str.isdecimal, cells)):
            name = ""
        elif not name or name in names:
            name = f"{name or 'column'} {k + 1}" if name or any(cells) else ""
        names.append(name)
    return tuple(names)


def _split_off_header(
    file: InputFile, rows: list[TableRow]
) -> tuple[TableRow | None, list[TableRow], int]:
    """The header, the rows of data, and the line where those start."""
    at = headers.named_header(rows, file.options)
    if at is None:
        data = [row for row in headers.below_title(file, rows) if not row.blank]
        data = list(dropwhile(headers.is_comment, data))
        if not data or not headers.has_other_header(file, data):
            return None, data, data[0].line if data else 0
        at = rows.index(data[0])
    elif any(not row.blank for row in rows[:at]):
        file.warn("this is the header, and what stands above it is left out", rows[at].line)
    last = at + any(map(headers.is_rule, rows[at + 1 : at + 2]))
    return rows[at], [row for row in rows[last + 1 :] if not row.blank], rows[last].line + 1


def _has_row_name(row: TableRow, header: list[str]) -> bool:
    return len(row.cells) == len(header) + 1 and row.cells[0].isdecimal() and bool(row.cells[-1])


def _may_have_notes(file: InputFile, rows: list[TableRow]) -> bool:
    """Whether every row has the texts in the same place, as in the STS Benchmark."""
    narrowest = min(len(row.cells) for row in rows)
    positions = [int(name) for name in chosen(file.options).values() if name.isdecimal()]
    if narrowest < _WIDE:
        return False
    if file.options.source_column and file.options.target_column:
        return max(positions, default=0) <= narrowest
    ends = [row.cells[narrowest - 2 : narrowest] for row in rows]
    return 2 * sum(all(" " in cell.strip() for cell in two) for two in ends) > len(rows)


def _find_columns(
    file: InputFile, header: list[str], rows: list[list[str]], width: int, line: int
) -> ColumnPositions:
    if header and (names_texts(header, file.options) or chosen_by_name(file.options)):
        columns = find_columns(header, file.options)
        if (
            len(text_pairs(header, file.options.for_checking)) > 1
            and not file.options.source_column
        ):
            file.warn(f"aligning {header[columns.source]!r} with {header[columns.target]!r}")
        return columns
    columns = _guess_columns(file, header, rows, width)
    if header and not (file.options.header and file.options.source_column):
        way_out = "" if file.options.header else "; if it is a pair, give --no-header"
        file.warn(
            f"{listed(header)} is taken as the header, with the source in column "
            f"{columns.source + 1} and the target in column {columns.target + 1}{way_out}",
            line,
        )
    return columns


def _guess_columns(
    file: InputFile, header: list[str], rows: list[list[str]], width: int
) -> ColumnPositions:
    """The columns of a table that does not name its texts, from what they hold."""
    positions = [str(k + 1) for k in range(width)]
    found = {role: position_of(positions, name) for role, name in chosen(file.options).items()}
    asked = file.options.question_column if file.options.for_checking else None
    if asked is not None:
        found["question"] = position_of(header or positions, str(asked))
    found = other_columns(["" if k in found.values() else n for k, n in enumerate(header)]) | found
    cells = {k: [row[k].strip() for row in rows if row[k].strip()] for k in range(width)}
    free = [k for k in cells if cells[k] and k not in found.values()]
    if len(free) > 2 or found:
        links = [k for k in free if _are_links(cells[k])]
        found.update(zip([r for r in ("sure", "possible") if r not in found], links, strict=False))
        free = [k for k in free if k not in links]
    wanted = [role for role in ("source", "target") if role not in found]
    texts = free
    if len(free) > len(wanted):
        texts = [k for k in free if 2 * sum(" " in cell for cell in cells[k]) >= len(cells[k])]
    elif len(free) < len(wanted):
        texts = [k for k in cells if k not in found.values()][: len(wanted)]
    if wanted and len(texts) != len(wanted):
        raise InputError(
            f"cannot tell which of {listed(header) if header else f'the {width} columns'} are the "
            "two texts; give --source-column and --target-column, "
            f"as names or as positions from 1 to {width}"
        )
    found.update(zip(wanted, texts, strict=False))
    free = [k for k in free if k not in found.values()]
    scores = [k for k in free if all(re.fullmatch(r"\d\.\d+", cell) for cell in cells[k])]
    free = [k for k in free if k not in scores]
    if free and free[0] < min(found.values()) and len(set(cells[free[0]])) == len(rows):
        found.setdefault("id", free.pop(0))
    labels = scores if len(free) > 1 else free + scores
    if len(labels) == 1 and not chosen(file.options):
        found.setdefault("label", labels[0])
    found.pop("question", None)
    return ColumnPositions(**found)


def _are_links(cells: list[str]) -> bool:
    return " " in "".join(cells) and all(cell == NO_LINKS or is_pharaoh(cell) for cell in cells)
