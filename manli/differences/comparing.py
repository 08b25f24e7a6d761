"""From two documents to their blocks: match the sentences, align those that differ, and judge."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from manli._util import arguments
from manli.aligner import Aligner
from manli.alignment import Alignment
from manli.derived.order import unmoved
from manli.differences.blocks import Block, BlockStatus, Diff, Piece
from manli.differences.equal import without_layout
from manli.differences.matching import Match, match_sentences
from manli.differences.meaning import meaning_changes
from manli.differences.redline import redline
from manli.differences.shared_cuts import share_cuts
from manli.documents.document import PARAGRAPH_BREAK, Document
from manli.documents.options import INPUT_FORMATS, MAX_CHARS, MAX_SENTENCES
from manli.documents.reading import document_of, read_document
from manli.documents.sentences import after_marker, sentence_spans
from manli.errors import LimitError, ManliError, UsageError
from manli.rte.inputs import AlignerChoice, aligner_of
from manli.text import Span, Text, Tokens

logger = logging.getLogger("manli")

_SPACE = re.compile(r"\s")
_BLANK_LINE = re.compile(r"\n\s*\n")
_CONTENT = frozenset({"ADJ", "ADV", "NOUN", "NUM", "PROPN", "VERB"})
_LEAST_LINKED = 0.3
"""Of the content words of one side at least, or the sentences only stand in the same place."""


def diff(
    old: str | os.PathLike[str],
    new: str | os.PathLike[str],
    *,
    aligner: AlignerChoice = "precise",
    input_format: str | None = None,
    encoding: str | None = None,
    max_chars: int = MAX_CHARS,
    max_sentences: int = MAX_SENTENCES,
    progress: Callable[[Sequence[Any]], Iterable[Any]] = iter,
) -> Diff:
    """Compare two versions of a document. A string is the text itself, and a Path is a file.

    `input_format` is text, markdown or docx; a file's name decides by default. `progress`, such as
    ``tqdm``, wraps the list of the blocks that must be aligned.
    """
    if input_format is not None:
        arguments.one_of("input format", input_format, INPUT_FORMATS)
    arguments.whole_number("max_chars", max_chars, least=1)
    arguments.whole_number("max_sentences", max_sentences, least=1)
    documents, spans = [], []
    for name, given in (("old", old), ("new", new)):
        if not isinstance(given, str):
            name = arguments.path(name, given, "a string of text or a pathlib.Path")
            document = read_document(name, input_format, encoding, max_chars)
        elif input_format == "docx":
            raise UsageError(f"{name} must be a pathlib.Path to be read as docx")
        else:
            name = f"the {name} text"
            document = document_of(given, input_format, name, max_chars)
        documents.append(document)
        spans.append(sentence_spans(document.prose))
        if len(spans[-1]) > max_sentences:
            raise LimitError(
                f"{name}: past the limit of {max_sentences:,} sentences; "
                "split it or raise --max-sentences"
            )
    if all(isinstance(given, str) and os.path.isfile(given) for given in (old, new)):
        logger.warning("comparing the names %r and %r; give Paths to compare the files", old, new)
    old_spans, new_spans = share_cuts(documents[0].prose, spans[0], documents[1].prose, spans[1])
    versions = _Version(documents[0], old_spans), _Version(documents[1], new_spans)
    return _compare(*versions, aligner, progress)


class _Version:
    """A document, cut into sentences."""

    def __init__(self, document: Document, spans: list[Span]) -> None:
        self.document, self.spans = document, spans
        self.sentences = [document.prose[start:end] for start, end in self.spans]

    def prose(self, run: Span) -> str:
        return self.document.prose[self.spans[run[0]][0] : self.spans[run[1] - 1][1]]

    def ranges(self, run: Span) -> tuple[Span, ...]:
        return tuple(map(self.document.in_text, self.spans[slice(*run)]))

    def in_text(self, run: Span, chars: Span) -> Span:
        """`chars` count in the prose of the run."""
        start = self.spans[run[0]][0]
        return self.document.in_text((start + chars[0], start + chars[1]))

    def laid_out(self, block: Block, sentence: int) -> Block:
        """The block with its place on the page, which is that of this sentence."""
        prose, span = self.document.prose, self.spans[sentence]
        gap = prose[self.spans[sentence - 1][1] : span[0]] if sentence else PARAGRAPH_BREAK
        is_item = "\n" in gap and after_marker(prose, span) > span[0]
        opens = is_item or bool(_BLANK_LINE.search(gap))
        return replace(block, opens_paragraph=opens, heading=span[0] in self.document.headings)


def _compare(
    old: _Version,
    new: _Version,
    choice: AlignerChoice,
    progress: Callable[[Sequence[Any]], Iterable[Any]],
) -> Diff:
    blocks: dict[Match, Block] = {}
    unequal = []
    for match in match_sentences(old.sentences, new.sentences):
        if without_layout(old.prose(match.old)) == without_layout(new.prose(match.new)):
            pieces = (Piece("kept", " ".join(new.prose(match.new).split())),)
            ranges = old.ranges(match.old), new.ranges(match.new)
            blocks[match] = Block("same", False, *ranges, pieces=pieces)
        else:
            unequal.append(match)
    if unequal:
        aligner = aligner_of(choice)
        # Whoever picks a model without a network wants none fetched.
        use_network = aligner.model.is_neural
        alignments = aligned(aligner, ((old.prose(m.old), new.prose(m.new)) for m in unequal))
        for match, alignment in zip(progress(unequal), alignments, strict=True):
            if are_related(alignment):
                blocks[match] = _edited(old, new, match, alignment, use_network)
    return Diff(old.document.text, new.document.text, tuple(_in_order(old, new, blocks)))


def aligned(aligner: Aligner, pairs: Iterable[tuple[str, str]]) -> Iterator[Alignment]:
    """A pair that the aligner cannot take has no links, so its words are compared as they are."""
    parser = aligner.parser
    # With spaces for line breaks, a text is parsed and judged alike however it is wrapped.
    spaced = ([_SPACE.sub(" ", text) for text in pair] for pair in pairs)
    tokenised = [[_hyphens_apart(parser.tokenize(text)) for text in pair] for pair in spaced]
    for sides, outcome in zip(tokenised, aligner.try_align_many(tokenised), strict=True):
        if isinstance(outcome, ManliError):
            source, target = parser.parse_many(sides)
            outcome = Alignment(source, target, (), 0.0, False)
        yield outcome


def _hyphens_apart(text: Tokens) -> Tokens:
    """ "non-" at the end of a line gives the tokens that it gives in "non-exclusive"."""
    offsets = []
    for token, (start, end) in zip(text.tokens, text.offsets, strict=True):
        broken = token.endswith("-") and token[:-1].isalpha()
        offsets += [(start, end - 1), (end - 1, end)] if broken else [(start, end)]
    return Tokens(text.string, tuple(text.string[a:b] for a, b in offsets), tuple(offsets))


def are_related(alignment: Alignment) -> bool:
    """Whether the two sides are versions of each other, which their words alone cannot show."""

    def linked_share(text: Text, linked: set[int]) -> float:
        content = {k for k, word_class in enumerate(text.classes) if word_class in _CONTENT}
        return len(content & linked) / len(content) if content else 1.0

    if not alignment.edits:
        return True
    links = alignment.links
    old, new = {i for i, _ in links}, {j for _, j in links}
    shares = linked_share(alignment.source, old), linked_share(alignment.target, new)
    return max(shares) >= _LEAST_LINKED


def _edited(
    old: _Version, new: _Version, match: Match, alignment: Alignment, use_network: bool
) -> Block:
    changes = alignment.changes
    reasons = meaning_changes(alignment, changes, use_network=use_network) if changes else ()
    status: BlockStatus = "changed" if reasons else "reworded" if changes else "same"
    placed = tuple(
        replace(
            change,
            source_chars=old.in_text(match.old, change.source_chars),
            target_chars=new.in_text(match.new, change.target_chars),
        )
        for change in changes
    )
    pieces = redline(alignment.source, alignment.target, changes)
    ranges = old.ranges(match.old), new.ranges(match.new)
    return Block(status, False, *ranges, placed, reasons, pieces)


def _in_order(old: _Version, new: _Version, matched: dict[Match, Block]) -> list[Block]:
    """Mark the moves, and fill in the sentences that are in no match."""
    matches = sorted(matched)
    lengths = [len(new.prose(match.new)) for match in matches]
    staying = {matches[k] for k in unmoved([match.new[0] for match in matches], lengths)}
    # Each block with the new sentence that it stands at, or just before.
    placed = [
        (match.new[0], new.laid_out(replace(block, moved=match not in staying), match.new[0]))
        for match, block in matched.items()
    ]
    in_new = {j for match in matches for j in range(*match.new)}
    placed += [(j, _alone(new, j, "added")) for j in range(len(new.spans)) if j not in in_new]
    in_old = {i: match for match in matches for i in range(*match.old)}
    deleted, place = [], 0
    for i in range(len(old.spans)):
        if i not in in_old:
            deleted.append((place, _alone(old, i, "deleted")))
        elif in_old[i] in staying:
            place = in_old[i].new[1]
    return [block for _, block in sorted([*deleted, *placed], key=lambda item: item[0])]


def _alone(version: _Version, sentence: int, status: BlockStatus) -> Block:
    ranges, words = version.ranges((sentence, sentence + 1)), version.sentences[sentence].split()
    if status == "deleted":
        block = Block(status, False, ranges, (), pieces=(Piece("deleted", " ".join(words)),))
    else:
        block = Block(status, False, (), ranges, pieces=(Piece("inserted", " ".join(words)),))
    return version.laid_out(block, sentence)
