"""Cutting a table's lines into cells, whether its quotes are a spreadsheet's or the text's own."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, islice
from typing import Any, NamedTuple

from manli.errors import InputError
from manli.formats.opening import InputFile, Line

_MOST_LINES = 2_000
"""In one quoted cell. It bounds the search for the end of a quote that never closes."""
_IN_QUOTES = re.compile(r' *"(?:[^"]|"")*+" *')


class TableRow(NamedTuple):
    line: int
    cells: list[str]
    fault: InputError | None = None

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    @property
    def blank(self) -> bool:
        return self.fault is None and not self.filled


class Splitter:
    """Splits at one delimiter.

    `quoted` says whether quotes round a cell are markup (True) or part of its text (False), as in
    many TSV corpora. While it is None, the first row that shows either settles it.
    """

    def __init__(self, file: InputFile, delimiter: str) -> None:
        self.file, self.delimiter = file, delimiter
        self.width: int | None = None
        self._forced = file.options.quoting != "auto"
        self.quoted = {"csv": True, "none": False}.get(file.options.quoting)
        if self.quoted is None and delimiter != "\t":
            self.quoted = True
        self._padding = re.compile(rf'(?<=") +(?={re.escape(delimiter)}|\Z)')
        most = min(file.options.limits.max_record_bytes, 2**31 - 1)
        csv.field_size_limit(max(csv.field_size_limit(), most))

    def learn(self, sample: list[Line]) -> None:
        """Settle the quoting from the first lines, since an early row may not show it."""
        if self.quoted is not None:
            return
        cells = [cell for line in sample for cell in line.text.split(self.delimiter)]
        wrapped = [cell for cell in cells if _IN_QUOTES.fullmatch(cell)]
        others = [cell for cell in cells if not _IN_QUOTES.fullmatch(cell)]
        for _ in self.rows(sample):
            pass
        if self.quoted is None and wrapped:
            # R quotes every text, and Excel every text with a comma.
            every_text = not any(" " in cell.strip() for cell in others) and len(wrapped) > 1
            every_comma = all("," in c for c in wrapped) and not any("," in c for c in others)
            self.quoted = True if every_text or every_comma else None

    def rows(self, lines: Iterable[Line]) -> Iterator[TableRow]:
        rest = iter(lines)
        ahead: deque[Line] = deque()
        while line := (ahead.popleft() if ahead else next(rest, None)):
            if line.cut:
                yield TableRow(line.number, [], self.file.size_error())
            elif '"' not in line.text or (self._forced and not self.quoted):
                yield TableRow(line.number, line.text.split(self.delimiter))
            else:
                yield self._with_quotes(line, ahead, rest)

    def _with_quotes(self, line: Line, ahead: deque[Line], rest: Iterator[Line]) -> TableRow:
        bare = line.text.split(self.delimiter)
        cells, extra_lines = self._unquoted(line, ahead, rest)
        shown = self._shown([line, *(ahead[k] for k in range(extra_lines))], bare, cells)
        if self.quoted is None:
            self.quoted = shown
        if cells is not None and (self.quoted if shown is None else shown or self._forced):
            for _ in range(extra_lines):
                ahead.popleft()
            return TableRow(line.number, cells)
        # In a CSV file, a lone quote is what is left of a broken cell.
        is_prose = self.delimiter == "\t" or all(cell.count('"') % 2 == 0 for cell in bare)
        if cells is None and self.quoted and not (self._fits(bare) and is_prose):
            return TableRow(line.number, [], InputError("a quote is not closed at its cell's end"))
        return TableRow(line.number, bare)

    def _shown(self, lines: list[Line], bare: list[str], cells: list[str] | None) -> bool | None:
        """Whether this row can only be quoted (True), only bare (False), or either (None)."""
        if cells is None:
            return False
        if self.delimiter != "\t":
            return True
        if len(lines) > 1 or len(cells) != len(bare):
            # Two bare quotes on different lines must not swallow the rows between them.
            widths = {line.text.count(self.delimiter) + 1 for line in lines if not line.blank}
            if widths != {self.width} and self._fits(cells):
                return True
            return None if self.quoted and self._fits(cells) else False
        if any(raw != cell and '"' in cell for raw, cell in zip(bare, cells, strict=True)):
            return True
        return False if not self.quoted and any('"' in cell for cell in cells) else None

    def _fits(self, cells: list[str]) -> bool:
        if self.width is None:
            return len(cells) > 1
        return len(cells) >= self.width and not any(c.strip() for c in cells[self.width :])

    def _unquoted(
        self, line: Line, ahead: deque[Line], rest: Iterator[Line]
    ) -> tuple[list[str] | None, int]:
        """The row's cells if it is properly quoted, and how many more lines it takes."""
        # People pad quoted cells with spaces, and R and Spark escape quotes with a backslash.
        padded: dict[str, Any] = {"skipinitialspace": True}
        escaped = [padded | {"escapechar": "\\"}] if '\\"' in line.text else []
        found: tuple[list[str] | None, int] = None, 0
        for dialect in ({}, padded, *escaped):
            texts = self._texts(line, ahead, rest)
            ended = ((self._padding.sub("", text) if dialect else text) + "\n" for text in texts)
            reader = csv.reader(ended, delimiter=self.delimiter, strict=True, **dialect)
            with suppress(csv.Error):
                found = next(reader), reader.line_num - 1
                taken = islice(self._texts(line, ahead, rest), reader.line_num)
                if dialect or not self._opens_late("\n".join(taken)):
                    break
        return found

    def _opens_late(self, text: str) -> bool:
        """Whether spaces stand before a cell's opening quote."""
        outside = '"'.join(text.split('"')[::2])
        return bool(re.search(rf'(?:^|{re.escape(self.delimiter)}) +"', outside))

    def _texts(self, line: Line, ahead: deque[Line], rest: Iterator[Line]) -> Iterator[str]:
        """The line, and those that a quoted cell could run on to. They stay in `ahead`."""
        size = 0
        for k in count():
            size += len(line.text)
            if line.cut or size > self.file.options.limits.max_record_bytes:
                return
            yield line.text
            if self.quoted is False or k == _MOST_LINES:
                return
            if k == len(ahead):
                if (following := next(rest, None)) is None:
                    return
                ahead.append(following)
            line = ahead[k]
