"""From a reader's drafts to a document: the prose, where it came from, and the tree."""

from array import array
from collections.abc import Callable
from dataclasses import replace
from itertools import repeat

from manli.documents.document import CELL_BREAK, PARAGRAPH_BREAK, Document
from manli.documents.drafts import Draft, Piece
from manli.documents.places import leaves_of
from manli.documents.tree import Attachment, Node
from manli.text import Span


def from_markup(text: str, drafts: list[Draft], input_format: str) -> Document:
    """The prose is what the pieces say, and each knows its range of the text."""
    starts, ends = array("q"), array("q")

    def note_origin(piece: Piece, _: int) -> None:
        length = len(piece.text)
        if piece.end - piece.start == length:
            starts.extend(range(piece.start, piece.end))
            ends.extend(range(piece.start + 1, piece.end + 1))
        else:
            # What was never typed stands where the last piece ended.
            start, end = (piece.start, piece.end) if piece.end else (ends[-1] if ends else 0,) * 2
            starts.extend(repeat(start, length))
            ends.extend(repeat(end, length))

    writer = _Writer(note_origin, lambda draft, node: None)
    return replace(writer.document(drafts, input_format), text=text, origins=(starts, ends))


def from_file(
    drafts: list[Draft],
    input_format: str,
    on_piece: Callable[[Piece, int], None] = lambda piece, at: None,
    on_node: Callable[[Draft, Node], None] = lambda draft, node: None,
) -> Document:
    """The file is not text, so ranges count in its prose. `on_piece` is told where each starts."""
    return _Writer(on_piece, on_node).document(drafts, input_format)


def from_plain_text(text: str, drafts: list[Draft]) -> Document:
    """The prose is the text itself, and a draft has one piece at most."""

    def node(draft: Draft) -> Node:
        children = tuple(map(node, draft.children))
        start = draft.pieces[0].start if draft.pieces else children[0].span[0] if children else 0
        return _node(draft, start, draft.text, children)

    root = Node("document", (0, len(text)), tuple(map(node, drafts)))
    return Document(text, text, None, root, leaves_of(root, text))


def _node(draft: Draft, start: int, text: str, children: tuple[Node, ...]) -> Node:
    words = text[draft.typed_label :]
    own_start = start + len(text) - len(words.lstrip())
    own = own_start, own_start + len(words.strip())
    span: Span = start, max(own[1], children[-1].span[1] if children else 0)
    return Node(
        draft.kind,
        span,
        children,
        draft.label,
        own,
        draft.level,
        draft.header,
        draft.columns,
        draft.margin,
    )


class _Writer:
    def __init__(
        self, on_piece: Callable[[Piece, int], None], on_node: Callable[[Draft, Node], None]
    ) -> None:
        self._on_piece, self._on_node = on_piece, on_node
        self._written: list[str] = []
        self._length = 0
        self._separator = ""
        self._attachments: list[Attachment] = []
        self._unprinted: list[Span] = []

    def document(self, drafts: list[Draft], input_format: str) -> Document:
        children, prose = self._nodes(drafts), "".join(self._written)
        root = Node("document", (0, len(prose)), children)
        found = root, leaves_of(root, prose), tuple(self._attachments), input_format
        return Document(prose, prose, None, *found, unprinted=tuple(self._unprinted))

    def _nodes(self, drafts: list[Draft]) -> tuple[Node, ...]:
        nodes = []
        for k, draft in enumerate(drafts):
            if draft.kind == "cell" and k:
                self._separator = CELL_BREAK
            elif self._length:
                self._separator = PARAGRAPH_BREAK
            if node := self._node(draft):
                nodes.append(node)
                self._on_node(draft, node)
        return tuple(nodes)

    def _node(self, draft: Draft) -> Node | None:
        text = draft.text
        if not (has_text := bool(text.strip())):
            text = ""
        # An empty cell keeps its bar, so that the prose shows which column a value is in.
        if (has_text or draft.kind == "cell") and self._separator:
            self._write(Piece(self._separator))
            self._separator = ""
        start = self._length
        self._attachments += [attachment._replace(at=start) for attachment in draft.attachments]
        for piece in draft.pieces if has_text else ():
            self._write(piece)
        children = self._nodes(draft.children)
        if not (has_text or children or draft.kind == "cell"):
            return None
        return _node(
            draft, start if has_text or not children else children[0].span[0], text, children
        )

    def _write(self, piece: Piece) -> None:
        self._on_piece(piece, self._length)
        self._written.append(piece.text)
        start, self._length = self._length, self._length + len(piece.text)
        if piece.unprinted:
            if self._unprinted and self._unprinted[-1][1] == start:
                start = self._unprinted.pop()[0]
            self._unprinted.append((start, self._length))
