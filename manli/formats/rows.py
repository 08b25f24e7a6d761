"""What all readers share: a bad row becomes an error that keeps the row's place."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from manli.errors import InputError, LimitError, ManliError
from manli.formats.encodings import UNDECODED
from manli.formats.opening import InputFile, Line
from manli.formats.records import Record
from manli.text import Tokens


class RowError(InputError):
    """One pair cannot be used, though the pairs after it may be."""

    id: str = ""


class RowLimitError(RowError, LimitError):
    """One pair is past a limit."""


class SkippedRow(RowError):
    """The file itself says that this pair was skipped when it was written."""


RecordOrError = Record | RowError
"""Readers leave `id` empty where the file gives none."""


def row_error(error: ManliError, place: str, id: str = "") -> RowError:
    kind = RowLimitError if isinstance(error, LimitError) else RowError
    placed = (type(error) if isinstance(error, RowError) else kind)(f"{place}: {error}")
    placed.id = id or getattr(error, "id", "")
    return placed


def attempt(place: str, build: Callable[..., Record], *arguments: object) -> RecordOrError:
    try:
        record = build(*arguments)
    except InputError as error:
        return row_error(error, place)
    if UNDECODED.search(string_of(record.source)) or UNDECODED.search(string_of(record.target)):
        damage = InputError("some bytes are not valid text; mend them or give --encoding")
        return row_error(damage, place, record.id)
    return replace(record, place=place)


def each_line(
    file: InputFile, build: Callable[[str], Record], lines: Iterable[Line]
) -> Iterator[RecordOrError]:
    for line in lines:
        place = file.place(line.number)
        yield row_error(file.size_error(), place) if line.cut else attempt(place, build, line.text)


def filled(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if not line.blank)


def blocks(file: InputFile, starts: Callable[[Line], object]) -> Iterator[list[Line]]:
    """Runs of filled lines, a new one at each line that `starts`. One past the limit is cut."""
    block: list[Line] = []
    size = 0
    for line in file.lines():
        if starts(line) and block:
            yield block
            block, size = [], 0
        size += len(line.text.encode(errors="replace"))
        if line.cut or size > file.options.limits.max_record_bytes:
            block = [(block[0] if block else line)._replace(cut=True)]
        elif not line.blank:
            block.append(line)
    if block:
        yield block


def each_block(
    file: InputFile, build: Callable[[Sequence[Line]], Record], found: Iterable[Sequence[Line]]
) -> Iterator[RecordOrError]:
    for block in found:
        place = file.place(block[0].number)
        cut = any(line.cut for line in block)
        yield row_error(file.size_error(), place) if cut else attempt(place, build, block)


def string_of(side: str | Tokens) -> str:
    return side if isinstance(side, str) else side.string


def tokens_of(side: str | Tokens) -> Tokens:
    return Tokens.split(side) if isinstance(side, str) else side


def locate(tokens: Sequence[str], string: str) -> Tokens | None:
    """The tokens at their places in `string`, or None if it does not hold them in order."""
    offsets, end = [], 0
    for token in tokens:
        if (start := string.find(token, end)) < 0:
            return None
        end = start + len(token)
        offsets.append((start, end))
    return Tokens(string, tuple(tokens), tuple(offsets))


def excerpt(value: object) -> str:
    """A value as it can stand in a one-line message."""
    shown = repr(value)
    return shown if len(shown) <= 50 else shown[:47] + "..."
