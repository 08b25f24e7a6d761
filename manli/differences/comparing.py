"""From two documents to their blocks: match the sentences, align those that differ, and judge."""

import logging
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from manli._util import arguments
from manli.differences.arranging import arranged
from manli.differences.blocks import Diff
from manli.differences.judging import Progress, judge_pairs
from manli.differences.passages import Passage
from manli.differences.shared_cuts import share_cuts
from manli.differences.uncompared import uncompared
from manli.differences.versions import Version, sentences_of
from manli.documents.document import Document
from manli.documents.options import FILE_FORMATS, INPUT_FORMATS, MAX_CHARS, MAX_SENTENCES
from manli.documents.reading import document_of, read_document
from manli.documents.versions import comparable
from manli.errors import LimitError, UsageError
from manli.limits import Limits

if TYPE_CHECKING:
    from manli.aligner import Aligner

logger = logging.getLogger("manli")

Given = str | os.PathLike[str]


class Comparison(NamedTuple):
    old: Version
    new: Version
    passage: Passage


def diff(
    old: Given,
    new: Given,
    *,
    aligner: "Aligner | Given | Callable[[], Aligner]" = "precise",
    judge: Any = None,
    input_format: str | None = None,
    encoding: str | None = None,
    max_chars: int = MAX_CHARS,
    max_sentences: int = MAX_SENTENCES,
    max_unpacked_bytes: int = Limits.max_unpacked_bytes,
    progress: Progress = iter,
) -> Diff:
    """Compare two versions of a document. A string is the text itself, and a Path is a file.

    `judge` is a name or an object, and decides on the edits that no rule accounts for. By default
    each file's name gives its `input_format`. `progress`, such as ``tqdm``, wraps the list of the
    blocks that must be aligned.
    """
    if input_format is not None:
        arguments.one_of("input format", input_format, INPUT_FORMATS)
    arguments.whole_number("max_chars", max_chars, least=1)
    arguments.whole_number("max_sentences", max_sentences, least=1)
    arguments.whole_number("max_unpacked_bytes", max_unpacked_bytes, least=1)
    how = input_format, encoding, max_chars, Limits(max_unpacked_bytes=max_unpacked_bytes)
    (old_name, before), (new_name, after) = _read("old", old, *how), _read("new", new, *how)
    before, after = comparable(before, after)
    spans = [sentences_of(before), sentences_of(after)]
    for name, sentences in zip((old_name, new_name), spans, strict=True):
        if len(sentences) > max_sentences:
            raise LimitError(
                f"{name}: past the limit of {max_sentences:,} sentences; "
                "split it or raise --max-sentences"
            )
    if all(isinstance(given, str) and os.path.isfile(given) for given in (old, new)):
        logger.warning("comparing the names %r and %r; give Paths to compare the files", old, new)
    if (before.prose, spans[0]) != (after.prose, spans[1]):
        spans[:] = share_cuts(before.prose, spans[0], after.prose, spans[1])
    versions = Version.of(before, spans[0]), Version.of(after, spans[1])
    passage = Passage(versions, versions[0].sentences, versions[1].sentences)
    judge_pairs(list(passage.pairs()), versions, lambda: _load(aligner), judge, progress)
    blocks, parts = arranged(passage, *versions), uncompared(before, after)
    return Diff(
        before.text, after.text, tuple(blocks), tuple(parts), Comparison(*versions, passage)
    )


def _read(
    side: str,
    given: Given,
    input_format: str | None,
    encoding: str | None,
    max_chars: int,
    limits: Limits,
) -> tuple[str, Document]:
    if not isinstance(given, str):
        name = arguments.path(side, given, "a string of text or a pathlib.Path")
        return name, read_document(name, input_format, encoding, max_chars, limits)
    if input_format in FILE_FORMATS:
        raise UsageError(f"{side} must be a pathlib.Path to be read as {input_format}")
    name = f"the {side} text"
    return name, document_of(given, input_format, name, max_chars)


def _load(choice: "Aligner | Given | Callable[[], Aligner]") -> "Aligner":
    from manli.rte.inputs import aligner_of

    return choice() if callable(choice) else aligner_of(choice)
