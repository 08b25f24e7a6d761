"""The sentences of a reply, each with what its place in a list or a table says of it."""

from collections.abc import Iterator
from typing import NamedTuple

from manli.checking.reply.excerpts import Excerpt
from manli.documents.document import Document
from manli.documents.sentences import after_marker, sentence_spans
from manli.documents.source import source_document
from manli.documents.tree import Leaf
from manli.text import Span


class Piece(NamedTuple):
    excerpt: Excerpt
    lead_in: tuple[str, ...] = ()
    """The texts that lead to it, outermost first."""
    is_heading: bool = False
    introduces: bool = False
    """Whether it is in the lead-in of what follows, and so is checked with that."""
    is_entry: bool = False
    """Whether it is a cell, a value or a whole item of a list, where "Excellent" is no courtesy."""

    @property
    def chars(self) -> Span:
        return self.excerpt.origin((0, len(self.excerpt.string)))


def pieces_of(text: str) -> Iterator[Piece]:
    document = source_document(text)
    leaves = document.leaves
    for k, leaf in enumerate(leaves):
        following = leaves[k + 1] if k + 1 < len(leaves) else None
        kind, sentences = leaf.node.kind, _sentences(document, leaf)
        names_cells = _names_cells(leaf, following)
        for span in sentences:
            start, end = _with_markup(text, document.in_text(span))
            introduces = names_cells or (
                span == sentences[-1] and _leads_to(document, span, following)
            )
            yield Piece(
                Excerpt.of(text, (start, end)),
                _lead_in(leaf),
                is_heading=kind == "heading" or names_cells,
                introduces=introduces,
                is_entry=kind in ("cell", "value", "item") and len(sentences) == 1,
            )


def _sentences(document: Document, leaf: Leaf) -> list[Span]:
    """Without the markers of a list that runs on in one line."""
    if leaf.node.kind in ("code", "cell", "value"):
        return document.sentences(leaf)
    # An item's own "1." shows that a "2." further on is a marker too.
    start = leaf.node.span[0] if leaf.node.kind == "item" else leaf.span[0]
    words = document.prose[start : leaf.span[1]]
    spans = ((after_marker(words, span), span[1]) for span in sentence_spans(words))
    placed = ((max(start + first, leaf.span[0]), start + end) for first, end in spans)
    return [span for span in placed if span[0] < span[1]]


def _lead_in(leaf: Leaf) -> tuple[str, ...]:
    place = leaf.place
    own = (place.speaker, place.record, *place.path, place.row, place.column)
    outer = place.introduction or (place.headings[-1:] if leaf.within("list", "table") else ())
    return tuple(part for part in (*outer, *own) if part)


def _names_cells(leaf: Leaf, following: Leaf | None) -> bool:
    row = leaf.within("row")
    if row is None:
        return False
    starts_row = leaf.node.columns[0] == 0 and following and following.within("row") is row
    return row.header or bool(starts_row)


def _leads_to(document: Document, sentence: Span, following: Leaf | None) -> bool:
    if following is None or not following.place.introduction:
        return False
    return following.place.introduction[-1].endswith(
        " ".join(document.prose[slice(*sentence)].split())
    )


def _with_markup(text: str, span: Span) -> Span:
    """The tree leaves out the bracket that opens a link, without which its end looks like text."""
    start, end = span
    return start - text.endswith("[", 0, start), end
