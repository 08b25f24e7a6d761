"""Where results go, and what becomes of the finished ones when a run stops."""

import io
import logging
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from manli._util.files import (
    compression_of,
    free_name,
    is_stream,
    replace_file,
    uncompressed_name,
)
from manli.cli import console
from manli.errors import UsageError
from manli.formats.rows import RowError
from manli.formats.sheets import BINARY_FORMATS, require_library

logger = logging.getLogger("manli")

Writer = Callable[[Iterable[Any], TextIO], None]

SKIPPED_SOME = 1
_BY_SUFFIX = {
    "json": "jacana",
    "ndjson": "jsonl",
    "htm": "html",
    "tab": "tsv",
    "align": "pharaoh",
    "links": "pharaoh",
}
# Extensions that promise a format. A file of such a name is written in it, or not at all.
_TEXT_SUFFIXES = {*_BY_SUFFIX, *_BY_SUFFIX.values(), "csv", "naacl", "xml", "yaml", "yml", "conllu"}
_BINARY_SUFFIXES = {
    *BINARY_FORMATS,
    *("xls", "xlsm", "xlsb", "ods", "doc", "docx", "odt", "rtf", "pdf", "png", "svg"),
    *("arrow", "feather", "orc", "avro", "h5", "pkl", "pickle", "npy", "npz", "db", "sqlite"),
    *("zip", "7z", "rar", "tar", "tgz", "lz4", "lzma", "br", "zstd"),
}
_SMALLEST_PIECE, _LARGEST_PIECE = 1 << 16, 1 << 23
"""Bytes compressed at once. The pieces grow, since larger ones pack better."""


def format_for(
    path: str | None, formats: Collection[str], default: str, given: str | None = None
) -> str:
    """The format to write: the one `given`, or that the output's extension stands for."""
    suffix = uncompressed_name(path or "").suffix.lower()[1:]
    named = next((name for name in (suffix, _BY_SUFFIX.get(suffix)) if name in formats), None)
    if not named and (suffix in _BINARY_SUFFIXES or (suffix in _TEXT_SUFFIXES and not given)):
        raise UsageError(
            f"cannot write {path}: this command writes no .{suffix} files; "
            f"its formats are {', '.join(formats)}"
        )
    name = given or named or default
    if named in BINARY_FORMATS and name != named:
        raise UsageError(f"--format {name} cannot go into {path}; leave it out or change the name")
    if name in BINARY_FORMATS:
        if not path or path == "-" or is_stream(path) or compression_of(path):
            raise UsageError(f"{name} needs a file of its own, such as -o aligned.{name}")
        require_library(name)
    return name


@contextmanager
def open_output(path: str | None) -> Iterator[TextIO]:
    """A stream for one document. A file is replaced only when the whole of it is written."""
    try:
        if path is None or path == "-":
            console.prepare_stdout()
            yield sys.stdout
            sys.stdout.flush()
        elif is_stream(path):
            with open(path, "a", encoding="utf-8", errors="backslashreplace", newline="\n") as pipe:
                yield pipe
        else:
            with replace_file(path) as file, _Draft(file, path) as draft:
                try:
                    yield draft
                    draft.save()
                except BaseException as error:
                    draft.keep_rows(error)
                    raise
    except OSError as error:
        error.filename = error.filename or _name_of(path)
        raise


def write_rows(rows: Iterable[Any], writer: Writer, path: str | None, on_error: str) -> int:
    """Write to `path` or to standard output, and return the exit status.

    A row is whatever the writer takes, or a RowError. On a stop, the finished rows are kept.
    """
    skipped = written = 0

    def counted(stream: TextIO) -> Iterator[Any]:
        nonlocal skipped, written
        for row in rows:
            if isinstance(row, RowError):
                if on_error != "skip":
                    raise row
                skipped += 1
                logger.warning("skipped pair %s: %s", row.id, row)
            yield row
            # A writer asks for the next row only when it has written the last.
            if isinstance(stream, _Draft):
                stream.end_row()
            else:
                stream.flush()
            written += 1

    with open_output(path) as stream:
        try:
            writer(counted(stream), stream)
        except BaseException as error:
            if written and not isinstance(stream, _Draft):
                error.add_note(f"{_rows(written)} went to {_name_of(path)}")
            raise
    if skipped:
        logger.warning("skipped %s of %s", f"{skipped:,}", _rows(written))
    elif not written:
        logger.warning("the input holds no pairs")
    return SKIPPED_SOME if skipped else 0


class _Draft(io.TextIOWrapper):
    """A stream to a file that can be cut back to whole rows, even if it is compressed.

    What is written waits in memory, and goes to the file in pieces that are each complete.
    All four kinds of compression allow such pieces one after another.
    """

    def __init__(self, file: Path, path: str) -> None:
        self._waiting = io.BytesIO()
        super().__init__(self._waiting, "utf-8", "backslashreplace", "\n", write_through=True)
        self._file, self._path = io.FileIO(file, "wb"), path
        self._compression = compression_of(path)
        self._rows = self._saved_rows = self._saved_bytes = 0

    def end_row(self) -> None:
        self._rows += 1
        piece = min(_SMALLEST_PIECE + 4 * self._saved_bytes, _LARGEST_PIECE)
        if self._waiting.tell() >= (piece if self._compression else 1):
            self.save()

    def save(self) -> None:
        data = self._waiting.getvalue()
        if not data and (self._saved_bytes or not self._compression):
            return
        if self._compression:
            from xopen import xopen

            packed = io.BytesIO()
            with xopen(packed, "wb", format=self._compression, threads=0) as stream:
                stream.write(data)
            data = packed.getvalue()
        self._file.seek(self._saved_bytes)
        rest = memoryview(data)
        while rest:
            rest = rest[self._file.write(rest) :]
        self._waiting.seek(0)
        self._waiting.truncate()
        self._saved_rows, self._saved_bytes = self._rows, self._saved_bytes + len(data)

    def keep_rows(self, error: BaseException) -> None:
        """Move the whole rows to a file of their own, and note that on the error."""
        try:
            self.save()
        except OSError:
            if Path(self._path).suffix.lower()[1:] in BINARY_FORMATS:
                # Nothing in such a file can be read without its end.
                return
        with suppress(OSError):
            # The disk may have filled in the middle of a piece.
            self._file.truncate(self._saved_bytes)
            self._file.close()
            if self._saved_rows:
                kept = Path(self._file.name).rename(free_name(self._path, "partial"))
                error.add_note(f"{_rows(self._saved_rows)} finished, kept in {kept}")

    def close(self) -> None:
        self._file.close()
        super().close()


def _name_of(path: str | None) -> str:
    return "standard output" if path is None or path == "-" else path


def _rows(number: int) -> str:
    return f"{number:,} row{'' if number == 1 else 's'}"
