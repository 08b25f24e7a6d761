"""Telling a table's title and header from its pairs."""

import re
from collections.abc import Sequence

from manli.formats.columns import chosen_by_name, listed, names_texts
from manli.formats.opening import InputFile
from manli.formats.options import ReadOptions
from manli.formats.tables.cells import TableRow

_MOST_TITLE_ROWS = 30
_NAME = re.compile(r"(?:[^\W\d]|#)[\w#/():-]*(?: [\w#/()-]+){0,3}")
_NUMBER = re.compile(r"[\d.-]+")
_COLUMN_WORD = re.compile(
    r"(text|sentence|sent|phrase|string|paragraph|passage|segment|statement|question|answer|version"
    r"|draft|original|revised|revision|rewrite|rewritten|edited|corrected|correction|simplified"
    r"|paraphrase|summary|source|target|premise|hypothesis|claim|reference|candidate|prediction"
    r"|input|output|prompt|response|before|after|old|new|left|right|first|second|column|col|var|v|x"
    r"|id|label|score|a|b)?s?\d{0,2}"
)


def named_header(rows: Sequence[TableRow], options: ReadOptions) -> int | None:
    """Which row names the two texts as usual, or stands above a Markdown table's rule."""
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS] if options.header is not False else ()):
        if at and is_rule(row) and len(row.cells) == len(rows[at - 1].cells):
            return at - 1
        if len(row.cells) > 1 and names_texts(row.cells, options):
            # Below rows of data, "source" and "target" are a pair of words like any other.
            above = rows[at - 1] if at else None
            if not above or len(above.filled) < len(row.filled) or above.cells[0].startswith("#"):
                return at
    return None


def is_rule(row: TableRow) -> bool:
    return len(row.filled) > 1 and all(re.fullmatch(r":?-{3,}:?|:-+:?|-+:", c) for c in row.filled)


def is_comment(row: TableRow) -> bool:
    return (len(row.cells) == 1 and row.cells[0].startswith("#")) or is_fence(row)


def is_fence(row: TableRow) -> bool:
    """Whether this is the ``` round a table that was copied from Markdown."""
    return len(row.cells) == 1 and bool(re.fullmatch(r"```\w*\s*", row.cells[0]))


def below_title(file: InputFile, rows: list[TableRow]) -> list[TableRow]:
    """The rows without a title: lone cells at the top, which an empty row parts from the rest."""
    first = next((k for k, row in enumerate(rows) if row.fault or len(row.filled) > 1), 0)
    above = [row for row in rows[:first] if row.filled and not is_comment(row)]
    if not above or file.options.header is False:
        return rows
    line = above[0].line
    if len(above) < 5 and (rows[first - 1].blank or file.options.header):
        file.warn(f"{listed(above[0].filled)} is taken as a title, and left out", line)
        return rows[first:]
    if len(above[0].cells) > 1 and _is_unlike_the_rest(above[0].filled, rows[first:]):
        file.warn(f"{listed(above[0].filled)} is read as a pair; if it is a title, remove it", line)
    return rows


def is_numbering(row: TableRow) -> bool:
    """Whether the row is 0, 1, 2..., as pandas writes for columns that have no names."""
    numbers = [cell for cell in row.filled if cell != "Unnamed: 0"]
    return len(numbers) > 1 and numbers == [str(k) for k in range(len(numbers))]


def has_other_header(file: InputFile, rows: list[TableRow]) -> bool:
    """Whether the first row is a header of names that we do not know."""
    if file.options.header is not None or chosen_by_name(file.options):
        return file.options.header is not False
    names, rest = rows[0].filled, rows[1:]
    if is_numbering(rows[0]):
        return any(not _NUMBER.fullmatch(cell) for row in rest for cell in row.filled)
    if len(names) < 2 or not rest or not all(map(_NAME.fullmatch, names)):
        return False
    # A name above a column of numbers is no pair's.
    for k, name in enumerate(rows[0].cells):
        if name.strip() and all(_NUMBER.fullmatch("".join(r.cells[k : k + 1])) for r in rest):
            return True
    if sum(any(" " in cell for cell in row.filled) for row in rest) <= len(rest) / 2:
        return False
    known = [[bool(_COLUMN_WORD.fullmatch(word)) for word in _words(name)] for name in names]
    if sum(map(all, known)) > 1:
        return True
    if not _is_unlike_the_rest(names, rest):
        return False
    are_short = max(map(len, known)) <= 2
    if are_short and (any(map(all, known)) or all(words[-1] for words in known)):
        return True
    if all(_words(name)[-1] in ("text", "sentence") for name in names):
        return True
    file.warn(f"{listed(names)} is read as a pair; if it is a header, give --header", rows[0].line)
    return False


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or ["#"]


def _is_unlike_the_rest(names: list[str], rest: list[TableRow]) -> bool:
    """Whether most rows hold sentences, or far longer texts, where these are a few bare words."""
    longest = max(len(name.split()) for name in names)

    def is_sentence(cell: str) -> bool:
        return " " in cell and (cell[-1] in '.!?"”' or len(cell.split()) >= 2 * longest)

    is_bare = not any(name[-1] in '.!?"”' for name in names)
    return is_bare and 2 * sum(any(map(is_sentence, row.filled)) for row in rest) > len(rest)
