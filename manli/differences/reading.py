"""The two versions as given, read and cut into sentences."""

import filecmp
import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from manli._util import arguments
from manli.differences.versions import sentences_of
from manli.documents.document import Document
from manli.documents.options import FILE_FORMATS, INPUT_FORMATS
from manli.documents.reading import document_of, read_document
from manli.documents.versions import comparable
from manli.errors import LimitError, UsageError
from manli.limits import Limits
from manli.text import Span

logger = logging.getLogger("manli")

Given = str | os.PathLike[str]


class Cut(NamedTuple):
    document: Document
    sentences: list[Span]


@dataclass(frozen=True)
class Reader:
    input_format: str | None
    encoding: str | None
    max_chars: int
    max_sentences: int
    max_unpacked_bytes: int

    def __post_init__(self) -> None:
        if self.input_format is not None:
            arguments.one_of("input format", self.input_format, INPUT_FORMATS)
        for name in ("max_chars", "max_sentences", "max_unpacked_bytes"):
            arguments.whole_number(name, getattr(self, name), least=1)

    def read(self, old: Given, new: Given) -> tuple[Cut, Cut]:
        """Two copies are read once, and give the same object twice."""
        names = _name("old", old), _name("new", new)
        if all(isinstance(given, str) and os.path.isfile(given) for given in (old, new)):
            logger.warning(
                "comparing the names %r and %r; give Paths to compare the files", old, new
            )
        before = self._document(old, names[0])
        if _are_copies(old, new):
            return (cut := self._cut(before, names[0])), cut
        before, after = comparable(before, self._document(new, names[1]))
        return self._cut(before, names[0]), self._cut(after, names[1])

    def _document(self, given: Given, name: str) -> Document:
        if not isinstance(given, str):
            limits = Limits(max_unpacked_bytes=self.max_unpacked_bytes)
            return read_document(name, self.input_format, self.encoding, self.max_chars, limits)
        if self.input_format in FILE_FORMATS:
            raise UsageError(f"{name} must be a pathlib.Path to be read as {self.input_format}")
        return document_of(given, self.input_format, name, self.max_chars)

    def _cut(self, document: Document, name: str) -> Cut:
        if len(sentences := sentences_of(document)) > self.max_sentences:
            raise LimitError(
                f"{name}: past the limit of {self.max_sentences:,} sentences; "
                "split it or raise --max-sentences"
            )
        return Cut(document, sentences)


def _name(side: str, given: Given) -> str:
    if isinstance(given, str):
        return f"the {side} text"
    return arguments.path(side, given, "a string of text or a pathlib.Path")


def _are_copies(old: Given, new: Given) -> bool:
    if isinstance(old, str) or isinstance(new, str):
        return old == new
    paths = Path(old), Path(new)
    # A pipe can be read only once, and the name of a file says how it is read.
    are_files = all(path.is_file() and str(path) != "-" for path in paths)
    if not are_files or paths[0].suffixes[-2:] != paths[1].suffixes[-2:]:
        return False
    # Its cache goes by size and time, which a quick second save leaves as they were.
    filecmp.clear_cache()
    return filecmp.cmp(old, new, shallow=False)
