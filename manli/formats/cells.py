"""Cutting a table's lines into cells, whether its quotes are a spreadsheet's or the text's own."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from manli.errors import InputError
from manli.formats.inputs import InputFile, Line

_MOST_LINES = 2_000
"""In one quoted cell. It bounds the search for the end of a quote that never closes."""


class TableRow(NamedTuple):
    line: int
    values: list[str]
    fault: InputError | None = None

    @property
    def blank(self) -> bool:
        return self.fault is None and not any(value.strip() for value in self.values)


class Splitter:
    """Splits at one delimiter.

    `quoted` says whether quotes round a cell are markup (True) or part of its text (False).
    While it is None, the first row that shows either settles it.
    """

    def __init__(self, file: InputFile, delimiter: str) -> None:
        self.file, self.delimiter = file, delimiter
        self.width: int | None = None
        self._forced = file.options.quoting != "auto"
        self.quoted = {"csv": True, "none": False}.get(file.options.quoting)
        if self.quoted is None and delimiter != "\t":
            self.quoted = True
        end = rf" *(?={re.escape(delimiter)}|\Z)"
        self._doubled = re.compile(rf' *"((?:[^"]|"")*+)"{end}')
        self._escaped = re.compile(rf' *"((?:[^"\\]|\\.)*+)"{end}', re.DOTALL)
        self._open = re.compile(r' *"(?:[^"]|"")*+\Z')

    def learn(self, sample: list[Line]) -> None:
        """Settle the quoting from the first lines, since an early row may not show it."""
        if self.quoted is not None:
            return
        cells = [cell for line in sample for cell in line.text.split(self.delimiter)]
        wrapped = [cell for cell in cells if self._doubled.fullmatch(cell)]
        others = [cell for cell in cells if not self._doubled.fullmatch(cell)]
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
        texts, values = self._gather(line, ahead, rest)
        shown = self._shown(texts, bare, values)
        if self.quoted is None:
            self.quoted = shown
        if values is not None and (self.quoted if shown is None else shown or self._forced):
            for _ in texts[1:]:
                ahead.popleft()
            return TableRow(line.number, values)
        if values is None and self.quoted and not (self._fits(bare) and self._is_prose(bare)):
            return TableRow(line.number, [], InputError("a quote is not closed at its cell's end"))
        return TableRow(line.number, bare)

    def _is_prose(self, bare: list[str]) -> bool:
        """Whether the quotes can be the text's own, and not what is left of a broken cell."""
        return self.delimiter == "\t" or all(cell.count('"') % 2 == 0 for cell in bare)

    def _shown(self, texts: list[str], bare: list[str], values: list[str] | None) -> bool | None:
        """Whether this row can only be quoted (True), only bare (False), or either (None)."""
        if values is None:
            return False
        if self.delimiter != "\t":
            return True
        if len(texts) > 1 or len(values) != len(bare):
            # Two bare quotes on different lines must not swallow the rows between them.
            widths = {text.count(self.delimiter) + 1 for text in texts if text.strip()}
            whole = widths == {self.width}
            if not whole and self._fits(values):
                return True
            return None if self.quoted and self._fits(values) else False
        if any(cell != value and '"' in value for cell, value in zip(bare, values, strict=True)):
            return True
        return False if not self.quoted and any('"' in value for value in values) else None

    def _fits(self, cells: list[str]) -> bool:
        if self.width is None:
            return len(cells) > 1
        return len(cells) >= self.width and not any(c.strip() for c in cells[self.width :])

    def _gather(
        self, line: Line, ahead: deque[Line], rest: Iterator[Line]
    ) -> tuple[list[str], list[str] | None]:
        """The lines of the row and its cells if it is properly quoted. Looks ahead as needed."""
        texts, size = [line.text], len(line.text)
        values, is_open = self._parse(line.text)
        while is_open and self.quoted is not False and len(texts) < _MOST_LINES:
            if len(ahead) < len(texts):
                if (following := next(rest, None)) is None:
                    break
                ahead.append(following)
            following = ahead[len(texts) - 1]
            size += len(following.text)
            if following.cut or size > self.file.options.limits.max_record_bytes:
                break
            texts.append(following.text)
            if '"' in following.text:
                values, is_open = self._parse("\n".join(texts))
        return texts, values

    def _parse(self, text: str) -> tuple[list[str] | None, bool]:
        """The cells, or None and whether more lines could close the last quote."""
        values, at = [], 0
        while at <= len(text):
            if match := self._doubled.match(text, at):
                value, end = match[1].replace('""', '"'), match.end()
            elif (match := self._escaped.match(text, at)) and '\\"' in match[1]:
                value, end = re.sub(r'\\(["\\])', r"\1", match[1]), match.end()
            elif text.startswith('"', at):
                return None, bool(self._open.match(text, at))
            else:
                end = len(text) if (found := text.find(self.delimiter, at)) < 0 else found
                value = text[at:end]
            values.append(value)
            at = end + 1
        return values, False
