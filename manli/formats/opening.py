"""From a path or standard input to lines of text, a little at a time."""

import io
import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import IO, NamedTuple

from manli._util.files import PathLike, uncompressed_name
from manli.errors import InputError, LimitError
from manli.formats.encodings import UNDECODED, decoded
from manli.formats.options import ReadOptions
from manli.formats.packing import BLOCK_BYTES, compression_in, unpacked_blocks
from manli.limits import Limits

logger = logging.getLogger("manli")

ZIP_ADVICE = "a zip archive or an Office file; unpack it, or save the sheet as CSV"
_BINARY_FORMATS = {b"PK\x03\x04": "xlsx", b"PAR1\x15": "parquet"}
_NOT_TEXT = {
    b"\xd0\xcf\x11\xe0": "an old or protected Office file; save it as .xlsx, CSV or plain text",
    b"ARROW1": "an Arrow file; export it as Parquet or JSON Lines",
    b"%PDF-": "a PDF file; save its text as CSV or as plain text",
    b"{\\rtf1": "rich text; save it as plain text",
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


class InputFile:
    """An open file. `head` is the start of its text, and `chunks` or `lines` reads it all, once.

    A workbook or a Parquet file has a `binary_format` and no text.
    """

    def __init__(
        self, name: str, stream: IO[bytes], options: ReadOptions, *, streamed: bool = True
    ) -> None:
        self.name, self._stream, self.options = name, stream, options
        self.suffix = uncompressed_name(name).suffix.lower()
        self._warned: set[str] = set()
        self._is_packed, blocks = _blocks(stream, name, options.limits, streamed)
        start = next(blocks, b"")
        for magic, what in _NOT_TEXT.items():
            if start.startswith(magic):
                raise InputError(f"{name} is {what}")
        formats = (format for magic, format in _BINARY_FORMATS.items() if start.startswith(magic))
        self.binary_format = next(formats, None)
        self._blocks = chain([start], blocks)
        self._rest = iter([""]) if self.binary_format else self._decoded()
        self.head = next(self._rest).lstrip("\ufeff")
        self._ahead = next(self._rest, "")
        self.long = bool(self._ahead.strip("\r"))
        if self.head.count("\0") > 2 + len(self.head) // 100:
            raise InputError(f"{name} is not a text file")
        # A stray carriage return inside a line must not start a new one: that shifts every row.
        returns = len(re.findall(r"\r(?![\r\n])", self.head))
        self._line_end = re.compile(r"\r\n?|\n" if returns > self.head.count("\n") else r"\n")

    def place(self, line: int) -> str:
        return f"{self.name}, {'row' if self.binary_format else 'line'} {line}"

    def whole(self) -> IO[bytes]:
        """The bytes of a binary file, for a library that jumps about in them."""
        if self._is_packed or not self._stream.seekable():
            return io.BytesIO(b"".join(self._blocks))
        return self._stream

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
        if self.binary_format == "xlsx":
            raise InputError(f"{self.name} is {ZIP_ADVICE}")
        if self.binary_format:
            raise InputError(f"{self.name} is not a text file")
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

    def _decoded(self) -> Iterator[str]:
        try:
            held = ""
            for text in decoded(self._blocks, self.options.encoding, self.warn):
                # A chunk never ends between the two halves of a CRLF.
                text, held = held + text, "\r" if text.endswith("\r") else ""
                if text := text.removesuffix(held):
                    yield text
            yield held
        except UnicodeError as error:
            encoding = getattr(error, "encoding", "text")
            raise InputError(f"{self.name} is not valid {encoding}; give --encoding") from None


def _blocks(
    stream: IO[bytes], name: str, limits: Limits, streamed: bool
) -> tuple[bool, Iterator[bytes]]:
    """Whether the file is compressed, and its content."""
    plain = _naming(name, iter(lambda: stream.read(BLOCK_BYTES), b""))
    start = next(plain, b"")
    if compression_in(start):
        return True, _naming(name, unpacked_blocks(start, stream, name, limits, streamed=streamed))
    return False, chain([start], plain)


def _naming(name: str, blocks: Iterator[bytes]) -> Iterator[bytes]:
    try:
        yield from blocks
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None


@contextmanager
def _opened(path: PathLike) -> Iterator[tuple[str, IO[bytes]]]:
    """The name for messages, and the stream."""
    with ExitStack() as stack:
        try:
            stream = sys.stdin.buffer if path == "-" else stack.enter_context(open(path, "rb"))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from None
        yield "standard input" if path == "-" else os.fspath(path), stream


@contextmanager
def open_input(
    path: PathLike, options: ReadOptions, *, streamed: bool = True
) -> Iterator[InputFile]:
    """A file that is not `streamed` will be held whole, and may not unpack past the limit."""
    with _opened(path) as (name, stream):
        yield InputFile(name, stream, options, streamed=streamed)


def read_bytes(path: PathLike, limits: Limits | None = None) -> bytes:
    """The whole content of a file or of ``-``, unpacked if it is compressed."""
    with _opened(path) as (name, stream):
        return b"".join(_blocks(stream, name, limits or Limits(), streamed=False)[1])


def read_text(path: PathLike, encoding: str | None = None, limits: Limits | None = None) -> str:
    """The whole text of a file or of ``-``, without a byte-order mark."""
    options = ReadOptions(encoding=encoding, limits=limits or Limits())
    with open_input(path, options, streamed=False) as file:
        return _whole_text(file)


def text_of(data: bytes, name: str, encoding: str | None = None) -> str:
    """As `read_text`, for a file whose bytes are already read."""
    options = ReadOptions(encoding=encoding)
    return _whole_text(InputFile(name, io.BytesIO(data), options, streamed=False))


def _whole_text(file: InputFile) -> str:
    text = "".join(file.chunks())
    if damage := UNDECODED.search(text):
        place = file.place(text.count("\n", 0, damage.start()) + 1)
        raise InputError(f"{place}: some bytes are not valid text; mend them or give --encoding")
    return text
