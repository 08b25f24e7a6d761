"""From two documents to their blocks: match the sentences, align those that differ, and judge."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from manli.differences.arranging import arranged
from manli.differences.blocks import Diff
from manli.differences.judging import Progress, judge_pairs
from manli.differences.passages import Passage
from manli.differences.reading import Cut, Given, Reader
from manli.differences.shared_cuts import share_cuts
from manli.differences.uncompared import uncompared
from manli.differences.versions import Version
from manli.documents.options import MAX_CHARS, MAX_SENTENCES
from manli.limits import Limits

if TYPE_CHECKING:
    from manli.aligner import Aligner
    from manli.choosing import AlignerChoice
    from manli.judges import JudgeChoice


class Comparison(NamedTuple):
    old: Version
    new: Version
    passage: Passage


def diff(
    old: Given,
    new: Given,
    *,
    aligner: "AlignerChoice" = "precise",
    judge: "JudgeChoice" = None,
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
    reader = Reader(input_format, encoding, max_chars, max_sentences, max_unpacked_bytes)
    return compare(*reader.read(old, new), partial(_load, aligner), judge, progress)


def compare(
    old: Cut,
    new: Cut,
    load_aligner: Callable[[], "Aligner"],
    judge: "JudgeChoice",
    progress: Progress,
) -> Diff:
    before, after = old.document, new.document
    if old is new:
        versions = (version := Version.of(*old)), version
    else:
        spans = share_cuts(before.prose, old.sentences, after.prose, new.sentences)
        versions = Version.of(before, spans[0]), Version.of(after, spans[1])
    passage = Passage(versions, versions[0].sentences, versions[1].sentences)
    judge_pairs(list(passage.pairs()), versions, load_aligner, judge, progress)
    blocks, parts = tuple(arranged(passage, *versions)), tuple(uncompared(before, after))
    return Diff(before.text, after.text, blocks, parts, Comparison(*versions, passage))


def _load(choice: "AlignerChoice") -> "Aligner":
    from manli.choosing import aligner_of

    return aligner_of(choice)
