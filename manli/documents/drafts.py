"""What a reader hands over: a tree whose text is still in the pieces that it found."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from manli.documents.tree import Attachment, Kind
from manli.text import Span

DEEPEST = 60
"""Readers flatten what is nested deeper, so that the tree can be walked by recursion."""


class Piece(NamedTuple):
    text: str
    start: int = 0
    end: int = 0
    """Where it was typed. If the lengths differ, each character stands for the whole range."""
    source: Any = None
    """What it came from in a file that is not text."""
    unprinted: bool = False
    """It is not printed, as a link's address or the language of a block of code is not."""


@dataclass(eq=False, slots=True)
class Draft:
    """A node in the making."""

    kind: Kind
    pieces: list[Piece] = field(default_factory=list)
    children: list["Draft"] = field(default_factory=list)
    label: str = ""
    level: int = 0
    header: bool = False
    columns: Span = (0, 0)
    typed_label: int = 0
    """How many characters at the start of the pieces are the label."""
    indent: int = 0
    margin: bool = False
    source: Any = None
    attachments: list[Attachment] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    def hold(self, blocks: list["Draft"]) -> "Draft":
        """Of an item, cell or note: a first paragraph is its own text, the rest its children."""
        if blocks and blocks[0].kind == "paragraph":
            self.pieces, blocks, first = blocks[0].pieces, blocks[1:], blocks[0]
            self.attachments += first.attachments
            self.source = first.source if self.source is None else self.source
        self.children = blocks
        return self


def typed(text: str, start: int, end: int) -> Piece:
    return Piece(text[start:end], start, end)


def row_of(cells: list[Draft]) -> Draft:
    """A row in which each cell covers one column."""
    for column, cell in enumerate(cells):
        cell.columns = column, column + 1
    return Draft("row", children=cells)
