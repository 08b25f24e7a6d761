"""The one tree that every reader gives."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from manli.text import Span

Kind = Literal[
    "document",
    "heading",
    "paragraph",
    "list",
    "item",
    "table",
    "row",
    "cell",
    "code",
    "note",
    "record",
    "value",
    "turn",
]


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    """A part of a document. A node equals only itself, so it can be a key to group by."""

    kind: Kind
    span: Span
    """All of it in the prose: a typed number or bullet, its own text and its children."""
    children: tuple["Node", ...] = field(default=(), repr=False)
    label: str = ""
    """The number or bullet of an item, heading or note, a value's key or a turn's speaker."""
    own: Span = (0, 0)
    """Its own running text, without its label and its children. It may be empty."""
    level: int = 0
    """Of a heading or an item, from 1."""
    header: bool = False
    """Of a row: it holds the headings of the columns."""
    columns: Span = (0, 0)
    """Of a cell: the columns that it covers."""
    margin: bool = False
    """Of a note: it is a page's header or footer."""

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in reading order."""
        yield self
        for child in self.children:
            yield from child.walk()


class Place(NamedTuple):
    """What a reader knows of a stretch of text from where it stands. Tuples go outermost first."""

    headings: tuple[str, ...] = ()
    introduction: tuple[str, ...] = ()
    """What introduces its list or captions its table, and the items that it stands under."""
    row: str = ""
    column: str = ""
    path: tuple[str, ...] = ()
    """The keys that lead to a value."""
    records: tuple[str, ...] = ()
    """The names of the records that hold it."""
    speaker: str = ""

    @property
    def record(self) -> str:
        """The name of the nearest record that has one."""
        return self.records[-1] if self.records else ""


class Leaf(NamedTuple):
    """A node's own running text, which is never empty."""

    node: Node
    place: Place
    parents: tuple[Node, ...] = ()
    """From the root down."""

    @property
    def span(self) -> Span:
        return self.node.own

    @property
    def group(self) -> Node | None:
        """The nearest row, list or record that holds it."""
        return self.within("row", "list", "record")

    def within(self, *kinds: Kind) -> Node | None:
        """The nearest node of these kinds that holds it, itself included."""
        nodes = (self.node, *reversed(self.parents))
        return next((node for node in nodes if node.kind in kinds), None)


class Attachment(NamedTuple):
    """A part that has no text to compare, such as a picture, a chart or an embedded file."""

    kind: str
    name: str
    digest: str
    """Equal for equal content, whatever the name."""
    at: int = 0
    """Where it stands in the prose."""
