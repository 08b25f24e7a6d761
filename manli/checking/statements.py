"""A source as statements: its sentences, cells and values, each with where it stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from manli.checking.reply import Excerpt, plain
from manli.checking.reply.citations import without_marks
from manli.documents.document import Document
from manli.documents.sentences import sentence_spans
from manli.documents.tree import Leaf, Node
from manli.text import Span

_LONGEST_SENTENCE = 600
"""In characters, so that a claim and its evidence fit in a network."""
_LONGEST_SCOPE = 160
_KEY_BREAK = re.compile(r"_+|(?<=[a-z]{2})(?=[A-Z][a-z])")
_TIME_STAMP = re.compile(r"[\d-]{10}[ T][\d:.]{5,}\S*")
_CONSTANTS = {"true": "yes", "false": "no", "null": "unknown", "none": "unknown"}
_TICKS = dict.fromkeys("✓✔✅☑☒", "yes") | dict.fromkeys("✗✘❌☐", "no")
_PASSAGE_NAME = re.compile(r"(?i)^(?:passage|document|source|context) ?\d{1,3} ?: ?(?=\S)")


@dataclass(frozen=True, eq=False)
class Statement:
    document: Document
    offset: int
    """Where the document starts in the premise."""
    passage: int
    leaf: Leaf
    span: Span
    """In the document's prose."""

    @cached_property
    def words(self) -> str:
        return self.document.prose[slice(*self.span)]

    @cached_property
    def excerpt(self) -> Excerpt:
        """Its words in plain typography, with their origins in the premise."""
        ranges = (self.document.in_text((k, k + 1)) for k in range(*self.span))
        given = Excerpt(self.words, tuple((a + self.offset, b + self.offset) for a, b in ranges))
        if self.is_field and (word := self._spelt_out()):
            return given.replace([((0, len(self.words)), word)])
        if self.leaf.node.kind == "code":
            return given
        cleaned = plain(given if self.is_field else without_marks(given, ())[0])
        return cleaned.sub(_PASSAGE_NAME, "") if cleaned.string else given

    @property
    def is_field(self) -> bool:
        return self.leaf.node.kind in ("cell", "value")

    @cached_property
    def scope(self) -> tuple[str, ...]:
        """What it stands under, outermost first: headings, an introduction, a record's name."""
        place = self.leaf.place
        headings = (*place.headings[:-1][:1], *place.headings[-1:])
        parts = (*headings, *place.introduction[-2:], *self._records[:-1][:1])
        return tuple(part[:_LONGEST_SCOPE] for part in parts)

    @property
    def subject(self) -> str:
        """The row or record that it describes, or who says it."""
        place = self.leaf.place
        return (place.row or "".join(self._records[-1:]) or place.speaker)[:_LONGEST_SCOPE]

    @property
    def _records(self) -> list[str]:
        """Nobody calls a record by its time stamp."""
        return [name for name in self.leaf.place.records if not _TIME_STAMP.fullmatch(name)]

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """A cell's column, or the last keys that lead to a value, as words."""
        place = self.leaf.place
        if place.column:
            return (place.column[:_LONGEST_SCOPE],)
        keys = [_KEY_BREAK.sub(" ", key[:_LONGEST_SCOPE]).strip() for key in place.path[-2:]]
        repeats = len(keys) == 2 and keys[0].split()[:1] == keys[1].split()[:1]
        return tuple(keys[repeats:])

    @property
    def group(self) -> Node | None:
        return self.leaf.group

    def _spelt_out(self) -> str | None:
        is_bare = self.leaf.node.kind == "value"
        return _TICKS.get(self.words.rstrip("\ufe0f")) or (
            _CONSTANTS.get(self.words.lower()) if is_bare else None
        )


def statements_of(documents: Sequence[tuple[int, Document]]) -> Iterator[Statement]:
    for passage, (offset, document) in enumerate(documents):
        for leaf in document.leaves:
            row = leaf.within("row")
            # The headings of columns are read with each cell, unless there is nothing else.
            if row and row.header and any(not r.header for r in _table(leaf).children):
                continue
            for span in _sentences(document, leaf):
                yield Statement(document, offset, passage, leaf, span)


def _table(leaf: Leaf) -> Node:
    return leaf.within("table") or leaf.node


def _sentences(document: Document, leaf: Leaf) -> list[Span]:
    if leaf.node.kind == "code":
        return document.sentences(leaf)
    start = leaf.span[0]
    spans = sentence_spans(document.words(leaf), _LONGEST_SENTENCE)
    return [(start + first, start + last) for first, last in spans]
