"""A document as its user has it, the prose in it, and its tree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from manli.documents.sentences import line_spans, sentence_spans
from manli.documents.tree import Attachment, Leaf, Node
from manli.text import Span

PARAGRAPH_BREAK = "\n\n"
CELL_BREAK = " | "


@dataclass(frozen=True)
class Document:
    text: str
    """What the ranges of a result count in."""
    prose: str
    """What is compared: the text without its markup."""
    origins: tuple[Sequence[int], Sequence[int]] | None = None
    """Where each character of the prose starts and ends in the text, unless the two are equal."""
    root: Node = Node("document", (0, 0))
    leaves: tuple[Leaf, ...] = field(default=(), repr=False)
    """In reading order. Only labels, markup and white space lie between them."""
    attachments: tuple[Attachment, ...] = ()
    input_format: str = "text"
    data: bytes = field(default=b"", repr=False)
    """A Word file's bytes, since a pipe cannot be read twice."""
    capitals: tuple[Span, ...] = field(default=(), repr=False)
    """The prose that is printed in capitals, however it was typed."""
    unprinted: tuple[Span, ...] = field(default=(), repr=False)
    """The prose that is not printed, such as the addresses of links."""
    read_beside: Callable[["Document"], "Document"] | None = field(default=None, repr=False)
    """Reads a PDF again, taking from another version what its pages leave open."""

    @cached_property
    def headings(self) -> frozenset[int]:
        """Where in the prose each one starts."""
        return frozenset(leaf.node.span[0] for leaf in self.leaves if leaf.node.kind == "heading")

    def words(self, leaf: Leaf) -> str:
        return self.prose[slice(*leaf.span)]

    def sentences(self, leaf: Leaf) -> list[Span]:
        """As ranges of the prose. Those of code are its lines."""
        cut = line_spans if leaf.node.kind == "code" else sentence_spans
        offset = leaf.span[0]
        return [(offset + start, offset + end) for start, end in cut(self.words(leaf))]

    def in_text(self, span: Span) -> Span:
        """The range of the text that a range of the prose came from."""
        if self.origins is None:
            return span
        (start, end), (starts, ends) = span, self.origins
        if start < end:
            return starts[start], ends[end - 1]
        place = starts[start] if start < len(starts) else len(self.text)
        return place, place
