"""From a path or standard input to decoded text, a little at a time."""

import bz2
import gzip
import io
import logging
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import PurePath
from typing import IO, Any, NamedTuple

from manli._util.files import PathLike
from manli.errors import InputError, LimitError
from manli.formats.encodings import Decoder
from manli.formats.options import ReadOptions

logger = logging.getLogger("manli")

_CHUNK_BYTES = 1 << 16
_COMPRESSED: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or an Office file; unpack it, or save the sheet as CSV",
    b"\xd0\xcf\x11\xe0": "an Office file; save it as CSV or as plain text",
    b"PAR1\x15": "a Parquet file; export it as JSON Lines",
    b"ARROW1": "an Arrow file; export it as JSON Lines",
    b"%PDF-": "a PDF file; save its text as CSV or as plain text",
    b"{\\rtf1": "rich text; save it as plain text",
    b"\x28\xb5\x2f\xfd": "compressed with zstd; unpack it first",
    b"version https://git-lfs": "a Git LFS pointer; fetch the file with git lfs pull",
}


class Line(NamedTuple):
    number: int
    text: str
    """Without its line ending or byte-order marks."""
    cut: bool = False
    """The line is past the limit on a record's bytes, and `text` is only its start."""

    @property
    def blank(self) -> bool:
        return not self.cut and not self.text.strip()


class Input:
    """An open file. `head` is its start, and `chunks` or `lines` reads it all, once."""

    def __init__(self, name: str, stream: IO[bytes], options: ReadOptions) -> None:
        self.name = name
        self.options = options
        plain_name = re.sub(r"\.(gz|bz2|xz)$", "", name.lower())
        self.suffix = PurePath(plain_name).suffix
        self._warned: set[str] = set()
        self._rest = self._decoded(stream)
        self.head = next(self._rest).lstrip("\ufeff")
        self._ahead = next(self._rest, "")
        self.long = bool(self._ahead)
        if self.head.count("\0") > 2 + len(self.head) // 100:
            raise InputError(f"{name} is not a text file")
        # A stray carriage return inside a line must not start a new one: that shifts every row.
        returns = len(re.findall(r"\r(?![\r\n])", self.head))
        self._line_end = re.compile(r"\r\n?|\n" if returns > self.head.count("\n") else r"\n")

    def place(self, line: int) -> str:
        return f"{self.name}, line {line}"

    def warn(self, message: str, line: int | None = None) -> None:
        """Give each warning only once a file."""
        if message not in self._warned:
            self._warned.add(message)
            logger.warning("%s: %s", self.name if line is None else self.place(line), message)

    def too_large(self, text: str) -> bool:
        limit = self.options.limits.max_record_bytes
        return 4 * len(text) > limit and len(text.encode(errors="replace")) > limit

    def size_error(self) -> LimitError:
        return LimitError(
            f"the record is past the limit of {self.options.limits.max_record_bytes:,} bytes; "
            "split it or raise --max-record-bytes"
        )

    def chunks(self) -> Iterator[str]:
        return chain([self.head, self._ahead], self._rest)

    def sample(self) -> list[Line]:
        """The first lines, for a look at the file before it is read."""
        lines = list(self._lines(iter([self.head])))
        return lines[:-1] if self.long and len(lines) > 1 else lines

    def lines(self) -> Iterator[Line]:
        return self._lines(self.chunks())

    def _lines(self, chunks: Iterator[str]) -> Iterator[Line]:
        number, started, skipping = 1, "", False
        for chunk in chunks:
            *ended, rest = self._line_end.split(chunk)
            for piece in ended:
                if not skipping:
                    yield self._line(number, started + piece)
                number, started, skipping = number + 1, "", False
            if not skipping:
                started += rest
                if len(started) > self.options.limits.max_record_bytes + 1:
                    yield Line(number, started[:1000], cut=True)
                    started, skipping = "", True
        # DOS programs end a file with Ctrl-Z.
        if started := started.removesuffix("\x1a"):
            yield self._line(number, started)

    def _line(self, number: int, text: str) -> Line:
        text = text.lstrip("\ufeff").rstrip("\r")
        return Line(number, text[:1000], True) if self.too_large(text) else Line(number, text)

    def _decoded(self, stream: IO[bytes]) -> Iterator[str]:
        try:
            data = stream.read(_CHUNK_BYTES)
            for magic, unpack in _COMPRESSED.items():
                if re.match(magic, data):
                    stream = unpack(io.BufferedReader(_Rejoined(data, stream)))
                    data = stream.read(_CHUNK_BYTES)
                    break
            for magic, what in _NOT_TEXT.items():
                if data.startswith(magic):
                    raise InputError(f"{self.name} is {what}")
            decoder, held = Decoder(data, self.options.encoding, self.warn), ""
            while following := stream.read(_CHUNK_BYTES):
                # A chunk never ends between the two halves of a CRLF.
                text = held + decoder.decode(data)
                held = "\r" if text.endswith("\r") else ""
                yield text.removesuffix(held)
                data = following
            yield held + decoder.decode(data, final=True)
        except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile):
            raise InputError(f"{self.name}: the compressed file is damaged or cut short") from None
        except UnicodeError as error:
            encoding = getattr(error, "encoding", "text")
            raise InputError(f"{self.name} is not valid {encoding}; give --encoding") from None
        except OSError as error:
            raise InputError(f"cannot read {self.name}: {error.strerror or error}") from None


class _Rejoined(io.RawIOBase):
    """Puts back the bytes that were read to recognise a stream, since a pipe cannot seek."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def name_of(path: PathLike) -> str:
    return "standard input" if path == "-" else os.fspath(path)


@contextmanager
def open_input(path: PathLike, options: ReadOptions) -> Iterator[Input]:
    with ExitStack() as stack:
        try:
            stream = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        yield Input(name_of(path), stream, options)
