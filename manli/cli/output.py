"""Where rows go, and what becomes of the finished ones when a run stops."""

import gzip
import io
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TextIO

from manli._util.files import is_stream, replace_file
from manli.formats.rows import Row, RowError

logger = logging.getLogger("manli")

Writer = Callable[[Iterable[Row], TextIO], None]

SKIPPED_SOME = 1
_BY_SUFFIX = {
    ".json": "jacana",
    ".ndjson": "jsonl",
    ".htm": "html",
    ".align": "pharaoh",
    ".links": "pharaoh",
}


def format_for(path: str | None, formats: Iterable[str], default: str) -> str:
    """The format that the output's extension stands for."""
    suffix = Path((path or "").lower().removesuffix(".gz")).suffix
    name = _BY_SUFFIX.get(suffix, suffix[1:])
    return name if name in formats else default


def write_rows(rows: Iterable[Row], writer: Writer, path: str | None, on_error: str) -> int:
    """Write to `path` or to standard output, and return the exit status."""
    run = _Run(rows, writer, skip=on_error == "skip")
    if path is None or path == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        run.to_stream(sys.stdout, "standard output")
    elif is_stream(path):
        with open(path, "a", encoding="utf-8", errors="backslashreplace", newline="\n") as stream:
            run.to_stream(stream, path)
    else:
        with replace_file(path) as draft:
            run.to_draft(draft, path)
    if run.skipped:
        logger.warning("skipped %s of %s", f"{run.skipped:,}", _rows(run.written))
    elif not run.written:
        logger.warning("the input holds no pairs")
    return SKIPPED_SOME if run.skipped else 0


class _Run:
    def __init__(self, rows: Iterable[Row], writer: Writer, *, skip: bool) -> None:
        self._rows, self._writer, self._skip = rows, writer, skip
        self.written = self.skipped = 0
        self._whole_bytes = 0

    def to_stream(self, stream: TextIO, name: str) -> None:
        try:
            self._writer(self._counted(stream.flush), stream)
            stream.flush()
        except BaseException as error:
            _name_file(error, name)
            if self.written:
                error.add_note(f"{_rows(self.written)} went to {name}")
            raise

    def to_draft(self, draft: Path, path: str) -> None:
        packed = path.lower().endswith(".gz")
        try:
            with open(draft, "wb") as file:
                binary = gzip.GzipFile("", "wb", fileobj=file, mtime=0) if packed else file
                with io.TextIOWrapper(binary, "utf-8", "backslashreplace", "\n") as stream:

                    def mark() -> None:
                        stream.flush()
                        self._whole_bytes = file.tell()

                    self._writer(self._counted(mark), stream)
        except BaseException as error:
            _name_file(error, path)
            with suppress(OSError):
                if isinstance(error, OSError):
                    # The disk may have filled in the middle of a row.
                    os.truncate(draft, self._whole_bytes)
                if self.written and draft.stat().st_size:
                    kept = draft.rename(_partial_name(Path(path)))
                    error.add_note(f"{_rows(self.written)} finished, kept in {kept}")
            raise

    def _counted(self, after_each: Callable[[], None]) -> Iterator[Row]:
        """A writer asks for the next row only when it has written the last."""
        for row in self._rows:
            if isinstance(row, RowError):
                if not self._skip:
                    raise row
                self.skipped += 1
                logger.warning("skipped pair %s: %s", row.id, row)
            yield row
            after_each()
            self.written += 1


def _name_file(error: BaseException, name: str) -> None:
    if isinstance(error, OSError) and error.filename is None:
        error.filename = name


def _partial_name(path: Path) -> Path:
    """A name beside `path` that is free, so that nothing is overwritten."""
    names = (f"{path.stem}.partial{n if n > 1 else ''}{path.suffix}" for n in count(1))
    return next(path.with_name(name) for name in names if not os.path.lexists(path.with_name(name)))


def _rows(number: int) -> str:
    return f"{number:,} row{'' if number == 1 else 's'}"
