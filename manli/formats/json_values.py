"""JSON values within the limits: a line's through json, and a long file's through ijson."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from manli.errors import InputError, LimitError
from manli.formats.opening import InputFile

Event = tuple[str, Any]

_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"', re.DOTALL)
_PIECE_END = re.compile(r"(?<=[\n}\]])")
# Python writes these for a data frame's missing values, though JSON has no such words.
_NOT_A_NUMBER = re.compile(r'(?<=[^\\]":) ?(?:NaN|-?Infinity)(?=\s*[,}]|\s*\Z)')
_DEPTHS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


def loads(text: str, max_nesting: int) -> Any:
    if text.count("[") + text.count("{") > max_nesting:
        depth = 0
        for bracket in re.findall(r"[\[\]{}]", _STRING.sub("", text).partition('"')[0]):
            depth += 1 if bracket in "[{" else -1
            if depth > max_nesting:
                raise _nesting_error(max_nesting)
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


def _nesting_error(limit: int) -> LimitError:
    return LimitError(f"nested past {limit} levels; raise --max-nesting")


def _without_conflicts(items: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(items)
    if len(found) < len(items):
        for key, value in items:
            if found[key] != value:
                raise InputError(f"the key {key[:50]!r} is given twice, with different values")
    return found


_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_without_conflicts)


class JsonStream:
    """The events of a file of JSON, with the line that the last one came from."""

    def __init__(self, file: InputFile) -> None:
        self.file, self.line, self.depth = file, 1, 0
        self.broken = False
        """Whether an error has ended the events, and not just spoilt one value."""
        self._size = self._size_before = 0
        self.events = self._events()

    def until_end(self) -> Iterator[Event]:
        """The first event of each item or key of the array or object that has just opened.

        What the caller leaves unread of one is passed over.
        """
        depth = self.depth
        for event in self.events:
            if self.depth < depth:
                return
            yield event
            while self.depth > depth:
                next(self.events)

    def value(self, first: Event, since: int | None = None) -> Any:
        """The value that starts with this event. `since` is the byte where its record began."""
        since = self._size_before if since is None else since
        kind, value = first
        if self._size - since > self.file.options.limits.max_record_bytes:
            raise self.file.size_error()
        if kind in _DEPTHS and self.depth > (limit := self.file.options.limits.max_nesting):
            raise _nesting_error(limit)
        if kind == "start_array":
            return [self.value(event, since) for event in self.until_end()]
        if kind == "start_map":
            keys = self.until_end()
            return _without_conflicts([(k, self.value(next(self.events), since)) for _, k in keys])
        return value

    def _events(self) -> Iterator[Event]:
        import ijson

        found = ijson.sendable_list()
        # The faster back ends garble half an emoji's escape, and refuse long whole numbers.
        parser = ijson.get_backend("python").basic_parse_coro(
            found, multiple_values=True, use_float=True
        )
        pieces, waiting, piece = self._pieces(), 0, ""
        try:
            for piece in pieces:
                # An undecoded byte becomes the escape of itself.
                data = _NOT_A_NUMBER.sub("null", piece).encode(errors="backslashreplace")
                self._size_before, self._size = self._size, self._size + len(data)
                waiting += len(data)
                if waiting > 2 * self.file.options.limits.max_record_bytes + (1 << 16):
                    raise LimitError(f"{self.file.place(self.line)}: {self.file.size_error()}")
                parser.send(data)
                for event in found:
                    self.depth += _DEPTHS.get(event[0], 0)
                    waiting = 0
                    yield event
                found.clear()
                self.line += piece.endswith("\n")
            piece = ""
            parser.close()
            yield from found
        except (ijson.JSONError, json.JSONDecodeError) as error:
            # A comma after the last pair does no harm.
            if (
                self.depth == 1
                and re.fullmatch(r"[\s,]*\]", piece)
                and not any(map(str.strip, pieces))
            ):
                self.depth = 0
                yield "end_array", None
                return
            cause = getattr(error, "msg", str(error)).partition(" at")[0] if piece else ""
            raise InputError(
                f"{self.file.place(self.line)}: not valid JSON: {cause or 'it ends too soon'}"
            ) from None
        finally:
            self.broken = True
            with suppress(ijson.JSONError):
                parser.close()

    def _pieces(self) -> Iterator[str]:
        """Cut after each line and bracket, so that the line and size of a record are known."""
        held = ""
        for chunk in chain(self.file.chunks(), ["\n"]):
            *pieces, held = _PIECE_END.split(held + chunk)
            if len(held) > 1 << 16:
                pieces, held = [*pieces, held], ""
            for piece in pieces:
                # Files that were joined have marks and commas between their values.
                yield piece if self.depth else piece.lstrip(", \ufeff\x1a\x1e") or " "
