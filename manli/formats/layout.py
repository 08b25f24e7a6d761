"""Working out a table from its first lines: its delimiter, its header and its columns."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import dropwhile

from manli.errors import InputError
from manli.formats.cells import Splitter, TableRow
from manli.formats.columns import (
    ColumnPositions,
    chosen,
    find_columns,
    listed,
    names_texts,
    position_of,
    text_pairs,
)
from manli.formats.inputs import InputFile, Line
from manli.formats.links import is_pharaoh
from manli.formats.options import ReadOptions

_MOST_TITLE_ROWS = 30
_EXCEL_DELIMITER = re.compile(r'"?sep=([,;\t|])"?\s*', re.IGNORECASE)
_NAME = re.compile(r"[^\W\d][\w#/-]*(?: \w{1,2})?")


@dataclass(frozen=True)
class Layout:
    splitter: Splitter
    start: int
    """The number of the first line of data."""
    width: int
    header: list[str]
    columns: ColumnPositions
    padded: bool
    """Whether spaces round the delimiters are only there for the eye."""
    last_values: frozenset[str]


def find_layout(file: InputFile, delimiters: str) -> Layout | None:
    """None if the file has no rows."""
    sample = list(dropwhile(lambda line: line.blank, file.sample()))
    if sample and (named := _EXCEL_DELIMITER.fullmatch(sample[0].text)):
        delimiters, sample = named[1], sample[1:]
    delimiter = max(delimiters, key=lambda delimiter: fitness(file, delimiter, sample))
    splitter, rows, at = _first_rows(file, delimiter, sample)
    data = [row for row in rows[0 if at is None else at + 1 :] if not row.blank]
    if at is None:
        data = list(dropwhile(_is_comment, data))
        if not data:
            return None
        if _has_other_header(file, data):
            at, data = rows.index(data[0]), data[1:]
    first = data[0] if at is None else rows[at]
    header = [] if at is None else [name.strip() for name in first.values]
    # R leaves the column of row names out of the header.
    if header and len(data) > 1 and all(_has_row_name(row, header) for row in data):
        header.insert(0, "")
    splitter.width = width = len(header) or max(_usual_width(data), 2)
    try:
        columns = find_columns(header, file.options) if header else _guess(file, data, width)
    except InputError as error:
        raise InputError(f"{file.place(first.line)}: {error}") from None
    if at and any(not row.blank for row in rows[:at]):
        file.warn("this is the header, and what stands above it is left out", first.line)
    if len(text_pairs(header)) > 1 and not file.options.source_column:
        file.warn(f"aligning {header[columns.source]!r} with {header[columns.target]!r}")
    spaced = [first] if header else data
    return Layout(
        splitter,
        start=first.line + (sum(value.count("\n") for value in first.values) + 1 if header else 0),
        width=width,
        header=header,
        columns=columns,
        padded=all(value[:1] == " " for row in spaced for value in row.values[1:] if value)
        or any(value != value.strip(" ") for value in first.values if header),
        last_values=frozenset(r.values[-1].strip() for r in data if len(r.values) == width) - {""},
    )


def fitness(file: InputFile, delimiter: str, sample: list[Line]) -> tuple[bool, bool, float]:
    """Whether a header appears, whether the delimiter is one beyond doubt, and its evenness."""
    sample = sample[:100]
    _, rows, at = _first_rows(file, delimiter, sample)
    rows = [row for row in rows if not row.blank and not _is_comment(row)]
    width = _usual_width(rows)
    even = sum(len(row.values) == width for row in rows) / len(rows) if width > 1 else 0.0
    # In prose a space follows a comma or a semicolon. After a delimiter it seldom does.
    tight = delimiter == "\t" or not any(v[:1] == " " for r in rows[:3] for v in r.values[1:])
    return at is not None, tight and even > 0.5, even + (even > 0.5 and delimiter in "\t;") / 100


def _first_rows(
    file: InputFile, delimiter: str, sample: list[Line]
) -> tuple[Splitter, list[TableRow], int | None]:
    """A splitter that suits the sample, the sample's rows, and which of them is the header."""
    splitter = Splitter(file, delimiter)
    lines = [TableRow(line.number, line.text.split(delimiter)) for line in sample]
    at = _header_at(lines, file.options)
    if delimiter == "\t":
        splitter.width = max(_usual_width(lines), 2) if at is None else len(lines[at].values)
        if at is not None and splitter.quoted is None and '"' in sample[at].text:
            splitter.quoted = True
    splitter.learn(sample)
    rows = list(splitter.rows(sample))
    return splitter, rows, _header_at(rows, file.options)


def _header_at(rows: list[TableRow], options: ReadOptions) -> int | None:
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if len(row.values) > 1 and names_texts(row.values, options):
            # Below rows of data, "source" and "target" are a pair of words like any other.
            above = rows[at - 1] if at else None
            if not above or _filled(above) < _filled(row) or above.values[0].startswith("#"):
                return at
    return None


def _filled(row: TableRow) -> int:
    return sum(bool(value.strip()) for value in row.values)


def _is_comment(row: TableRow) -> bool:
    return len(row.values) == 1 and row.values[0].startswith("#")


def _has_row_name(row: TableRow, header: list[str]) -> bool:
    return len(row.values) == len(header) + 1 and row.values[0].isdecimal() and bool(row.values[-1])


def _usual_width(rows: list[TableRow]) -> int:
    widths = Counter(len(row.values) for row in rows if len(row.values) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def _has_other_header(file: InputFile, rows: list[TableRow]) -> bool:
    """Whether the first row is a header of names that we do not know."""
    if any(not name.isdecimal() for name in chosen(file.options).values()):
        return True
    first, rest = rows[0], rows[1:]
    names = [value.strip() for value in first.values if value.strip()]
    if len(names) < 2 or not rest or not all(map(_NAME.fullmatch, names)):
        return False
    if sum(any(" " in value.strip() for value in row.values) for row in rest) <= len(rest) / 2:
        return False
    has_numbers = any(
        all(re.fullmatch(r"[\d.-]+", "".join(row.values[k : k + 1])) for row in rest)
        for k in range(len(first.values))
    )
    if not has_numbers:
        file.warn(
            f"{listed(names)} is read as a pair; if it is a header, "
            "name its columns with --source-column and --target-column",
            first.line,
        )
    return has_numbers


def _guess(file: InputFile, rows: list[TableRow], width: int) -> ColumnPositions:
    """The columns of a table without a header, from what they hold."""
    positions = [str(k + 1) for k in range(width)]
    found = {role: position_of(positions, name) for role, name in chosen(file.options).items()}
    full = [row.values for row in rows if len(row.values) == width]
    cells = {k: [row[k].strip() for row in full if row[k].strip()] for k in range(width)}
    free = [k for k in cells if cells[k] and k not in found.values()]
    if len(free) > 2 or found:
        links = [k for k in free if all(map(is_pharaoh, cells[k])) and " " in "".join(cells[k])]
        for role, k in zip(
            [r for r in ("sure", "possible") if r not in found], links, strict=False
        ):
            found[role] = k
        free = [k for k in free if k not in links]
    wanted = [role for role in ("source", "target") if role not in found]
    texts = free
    if len(free) > len(wanted):
        texts = [k for k in free if 2 * sum(" " in cell for cell in cells[k]) >= len(cells[k])]
    elif len(free) < len(wanted):
        texts = [k for k in cells if k not in found.values()][: len(wanted)]
    if wanted and len(texts) != len(wanted):
        raise InputError(
            f"cannot tell which of the {width} columns are the two texts; give --source-column "
            f"and --target-column, as names or as positions from 1 to {width}"
        )
    found.update(zip(wanted, texts, strict=False))
    free = [k for k in free if k not in found.values()]
    if free and free[0] < min(found.values()) and len(set(cells[free[0]])) == len(full):
        found.setdefault("id", free.pop(0))
    if len(free) == 1 and not chosen(file.options):
        found["label"] = free[0]
    return ColumnPositions(**found)
