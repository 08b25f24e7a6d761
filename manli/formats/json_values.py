"""Cutting JSON into its records without holding the whole of it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from manli.errors import InputError, LimitError
from manli.formats.inputs import InputFile, Line

_MARK = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"|["\[\]{}]', re.DOTALL)
_BETWEEN = re.compile(r"[\s,\ufeff\x1a\x1e]*")
_SCALAR = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"|[^\s,\[\]{}]+|.', re.DOTALL)


def loads(text: str, max_nesting: int) -> Any:
    if text.count("[") + text.count("{") > max_nesting:
        depth = 0
        for mark in _MARK.finditer(text):
            if mark[0] == '"':
                break
            depth += (mark[0] in "[{") - (mark[0] in "]}")
            if depth > max_nesting:
                raise LimitError(f"nested past {max_nesting} levels; raise --max-nesting")
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        near = text[error.pos : error.pos + 20]
        raise InputError(
            f"not valid JSON: {cause} at {repr(near) if near else 'the end'}"
        ) from None
    except InputError:
        raise
    except RecursionError:
        raise LimitError("nested too deeply for Python to read") from None
    except ValueError:
        raise InputError("not valid JSON: a number is too long") from None


def _without_conflicts(items: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(items)
    if len(found) < len(items):
        for key, value in items:
            if found[key] != value:
                raise InputError(f"the key {key[:50]!r} is given twice, with different values")
    return found


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_without_conflicts)


class Values:
    """A cursor over a file of JSON, which hands out the text of one value at a time."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self._chunks = file.chunks()
        self._buffer, self._at, self.line = "", 0, 1

    def peek(self) -> str:
        """The next character that is not a space or a comma, or nothing at the end."""
        while True:
            gap = _BETWEEN.match(self._buffer, self._at)
            self.skip(len(gap[0]) if gap else 0)
            if self._at < len(self._buffer) or not self._extend():
                return self._buffer[self._at : self._at + 1]

    def skip(self, count: int = 1) -> None:
        self.line += self._buffer.count("\n", self._at, self._at + count)
        self._at += count

    def value(self) -> Line:
        """The value that starts at the character just peeked at."""
        while (end := self._end()) is None:
            if len(self._buffer) - self._at > self.file.options.limits.max_record_bytes:
                raise LimitError(f"{self.file.place(self.line)}: {self.file.size_error()}")
            if not self._extend():
                end = len(self._buffer)
                break
        text = self._buffer[self._at : end]
        found = Line(self.line, text, self.file.too_large(text))
        self.skip(len(text))
        return found

    def items(self) -> Iterator[Line]:
        """The values of the array whose opening bracket was just passed."""
        while (start := self.peek()) != "]":
            if not start:
                raise InputError(f"{self.file.place(self.line)}: the JSON ends before its last ]")
            yield self.value()
        self.skip()

    def _end(self) -> int | None:
        if self._buffer[self._at] not in "[{":
            scalar = _SCALAR.match(self._buffer, self._at)
            return scalar.end() if scalar and scalar.end() < len(self._buffer) else None
        depth = 0
        for mark in _MARK.finditer(self._buffer, self._at):
            if mark[0] == '"':
                break
            depth += (mark[0] in "[{") - (mark[0] in "]}")
            if not depth:
                return mark.end()
        return None

    def _extend(self) -> bool:
        # Doubling what is held keeps the rescanning of a long value linear.
        held = self._buffer[self._at :]
        added = ""
        for chunk in self._chunks:
            added += chunk
            if len(added) > len(held):
                break
        self._buffer, self._at = held + added, 0
        return bool(added)
