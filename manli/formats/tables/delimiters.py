"""Choosing a table's delimiter from its first lines."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import dropwhile
from typing import NamedTuple

from manli.formats.opening import InputFile, Line
from manli.formats.tables.cells import Splitter, TableRow
from manli.formats.tables.headers import is_comment, named_header

_EXCEL_DELIMITER = re.compile(r'"?sep=([,;\t|])"?\s*', re.IGNORECASE)


class Fitness(NamedTuple):
    """How well a delimiter suits some lines, the weightiest sign first."""

    finds_header: bool
    is_beyond_doubt: bool
    evenness: float


def choose_splitter(file: InputFile, delimiters: str) -> tuple[Splitter, list[TableRow]]:
    """A splitter for whichever of the `delimiters` suits the file best, and the first rows."""
    sample = list(dropwhile(lambda line: line.blank, file.sample()))
    if sample and (named := _EXCEL_DELIMITER.fullmatch(sample[0].text)):
        delimiters, sample = named[1], sample[1:]
    delimiter = max(delimiters, key=lambda delimiter: fitness(file, delimiter, sample))
    return _first_rows(file, delimiter, sample)


def fitness(file: InputFile, delimiter: str, sample: list[Line]) -> Fitness:
    _, rows = _first_rows(file, delimiter, sample[:100])
    finds_header = named_header(rows, file.options) is not None
    rows = [row for row in rows if not row.blank and not is_comment(row)]
    width = usual_width(rows)
    even = sum(len(row.cells) == width for row in rows) / len(rows) if width > 1 else 0.0
    # In prose a space follows a comma or a semicolon. After a delimiter it seldom does.
    tight = delimiter == "\t" or not any(c[:1] == " " for r in rows[:3] for c in r.cells[1:])
    if delimiter == "\t" and all(len(row.cells) > 2 for row in rows):
        even = max(even, 0.6)
    rare_in_prose = even > 0.5 and delimiter in "\t;"
    return Fitness(finds_header, tight and even > 0.5, even + rare_in_prose / 100)


def usual_width(rows: Iterable[TableRow]) -> int:
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def _first_rows(
    file: InputFile, delimiter: str, sample: list[Line]
) -> tuple[Splitter, list[TableRow]]:
    splitter = Splitter(file, delimiter)
    if delimiter == "\t":
        bare = [TableRow(line.number, line.text.split(delimiter)) for line in sample]
        at = named_header(bare, file.options)
        splitter.width = max(usual_width(bare), 2) if at is None else len(bare[at].cells)
        if at is not None and splitter.quoted is None and '"' in sample[at].text:
            splitter.quoted = True
    splitter.learn(sample)
    return splitter, list(splitter.rows(sample))
