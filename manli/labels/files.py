"""A labelled file and its translation, read side by side."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple, TextIO

from manli.errors import InputError, UsageError
from manli.formats.opening import open_input
from manli.formats.options import ReadOptions
from manli.formats.rows import RowError, tokens_of
from manli.labels import doc_bin
from manli.labels.conll.layout import find_layout
from manli.labels.conll.reading import read_tagged
from manli.labels.conll.writing import write_columns
from manli.labels.json_lines.reading import read_entries
from manli.labels.json_lines.writing import write_entries
from manli.labels.sentences import PairOrError, ProjectedOrError, SentenceOrError
from manli.labels.targets import is_json_lines, read_targets, target_format

Writer = Callable[[Iterable[ProjectedOrError], TextIO], None]


class _File(NamedTuple):
    name: str
    format: str
    sentences: Iterator[SentenceOrError]


class OpenFiles(NamedTuple):
    format: str
    """Of the labelled file: conll, jsonl or docbin."""
    writer: Writer
    pairs: Iterator[PairOrError]


@dataclass(frozen=True)
class LabelFiles:
    """Either path may be ``-``. Columns are those of the labelled file, and count from 1."""

    labelled: str
    target: str
    options: ReadOptions = field(default_factory=ReadOptions)
    target_format: str | None = None
    token_column: int | None = None
    tag_column: int | None = None

    @property
    def can_be_read_twice(self) -> bool:
        return all(path != "-" and os.path.isfile(path) for path in (self.labelled, self.target))

    @contextmanager
    def open(self) -> Iterator[OpenFiles]:
        if self.labelled == self.target == "-":
            raise UsageError("only one file can come from standard input")
        with ExitStack() as stack:
            labelled, writer = self._open_labelled(stack)
            pairs = _in_step(labelled, self._open_target(stack), self.options.tokenized)
            yield OpenFiles(labelled.format, writer, pairs)

    def _open_labelled(self, stack: ExitStack) -> tuple[_File, Writer]:
        if docs := self._open_doc_bin(self.labelled):
            return docs, doc_bin.write_doc_bin
        file = stack.enter_context(open_input(self.labelled, self.options))
        if "".join(file.head[:200].split()).startswith(('[{"', '[["')):
            raise InputError(f"{file.name} is one JSON array; save it with an object on each line")
        if is_json_lines(file):
            return _File(file.name, "jsonl", read_entries(file, labelled=True)), write_entries
        layout = find_layout(file, self.token_column, self.tag_column)
        writer = partial(write_columns, layout=layout)
        return _File(file.name, "conll", read_tagged(file, layout)), writer

    def _open_target(self, stack: ExitStack) -> _File:
        if docs := self._open_doc_bin(self.target):
            return docs
        file = stack.enter_context(open_input(self.target, self.options))
        format = self.target_format or target_format(file)
        return _File(file.name, format, read_targets(file, format))

    def _open_doc_bin(self, path: str) -> _File | None:
        if path == "-":
            peek = getattr(sys.stdin.buffer, "peek", lambda size: b"")
            name, start, read = "standard input", peek(2), sys.stdin.buffer.read
        elif os.path.isfile(path):
            with open(path, "rb") as stream:
                name, start, read = path, stream.read(2), Path(path).read_bytes
        else:
            return None
        if not start.startswith(doc_bin.MAGIC) and not path.lower().endswith(".spacy"):
            return None
        return _File(name, "docbin", doc_bin.read_doc_bin(read(), name, self.options.limits))


def _in_step(labelled: _File, target: _File, tokenized: bool) -> Iterator[PairOrError]:
    sources = targets = 0
    for number, (source, other) in enumerate(zip_longest(labelled.sentences, target.sentences), 1):
        sources += source is not None
        # Blank lines at the end are no translations.
        if other is not None and (source is not None or not _is_blank(other)):
            targets = number
        if source is None or other is None:
            continue
        if isinstance(source, RowError):
            yield source
        elif isinstance(other, RowError):
            yield other
        elif tokenized:
            yield (
                replace(source, text=tokens_of(source.text)),
                replace(other, text=tokens_of(other.text)),
            )
        else:
            yield source, other
    if sources != targets:
        advice = {
            "lines": " (a line each, and blank ones count)",
            "conll": " (read as columns; give --target-format lines if each line is a text)",
        }
        raise InputError(
            f"unequal numbers of sentences: {labelled.name} has {sources:,}, "
            f"{target.name} has {targets:,}{advice.get(target.format, '')}"
        )


def _is_blank(row: SentenceOrError) -> bool:
    return not isinstance(row, RowError) and isinstance(row.text, str) and not row.text.strip()
