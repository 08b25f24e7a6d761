"""The new version as a Word file, which the changes are then marked in."""

import re
from dataclasses import dataclass, field

from manli.differences.tracked.accepting import accept_all
from manli.differences.tracked.blank import blank_file
from manli.differences.tracked.xml import element, run, set_text
from manli.differences.versions import name_of
from manli.documents.document import Document
from manli.documents.outline import BULLETS
from manli.documents.tree import Leaf, Node
from manli.documents.word import map_word
from manli.documents.word.names import Element, child
from manli.documents.word.package import Package

TEXT_WIDTH = 8640
"""In twentieths of a point, as all of Word's lengths here."""
_INDENT = 360
_LINE = re.compile(r"\S+(?:\s\S+)*\s?")
_CODE = re.compile(r"[^\n\r\t]+|\r\n?|[\n\t]")
_STORIES = ("footnotes", "endnotes", "header", "footer")


@dataclass
class Base:
    package: Package
    sources: list[tuple[int, int, Element]] = field(default_factory=list)
    elements: dict[Node, Element] = field(default_factory=dict)
    """As in a `WordMap`."""
    labels: dict[Node, Element] = field(default_factory=dict)
    """The run of each label that is typed here, though the prose does not have it."""

    @property
    def body(self) -> Element:
        return child(self.package.xml(self.package.main), "body")

    def stories(self) -> dict[str, Element]:
        """The parts that have text, by their names."""
        links = self.package.links(self.package.main).values()
        names = {link.target for link in links if link.kind in _STORIES}
        present = filter(self.package.__contains__, [self.package.main, *sorted(names)])
        return {name: self.package.xml(name) for name in present}


def base_of(document: Document) -> Base:
    if document.input_format != "docx" or not document.data:
        return _Builder(document).base
    mapped = map_word(document.data)
    # The file was read anew, so its nodes are others than those that were compared. Those may
    # lack the headers and footers, which come last.
    twins = zip(document.root.walk(), mapped.document.root.walk(), strict=False)
    elements = {
        ours: mapped.elements[theirs] for ours, theirs in twins if theirs in mapped.elements
    }
    base = Base(mapped.package, mapped.sources, elements)
    for root in base.stories().values():
        accept_all(root)
    return base


def label_of(leaf: Leaf, prose: str) -> str:
    """The number, bullet or key before its words. A note's automatic number is Word's to give."""
    node = leaf.node
    if leaf.place.path:
        return name_of(leaf)
    typed = prose[node.span[0] : node.own[0]].strip() if node.label else ""
    return typed or ("" if node.kind == "note" else node.label)


def is_bullet(label: str) -> bool:
    return len(label) == 1 and (label in BULLETS or not label.isalnum())


def new_table(width: int) -> Element:
    sides = ("top", "left", "bottom", "right", "insideH", "insideV")
    borders = element("tblBorders", *(element(side, val="single", sz=4) for side in sides))
    grid = element("tblGrid", *(element("gridCol", w=TEXT_WIDTH // width) for _ in range(width)))
    return element("tbl", element("tblPr", element("tblW", w=0, type="auto"), borders), grid)


def new_cell(width: int) -> Element:
    return element("tc", element("tcPr", element("gridSpan", val=width) if width > 1 else None))


class _Builder:
    """For a version in another format: its headings, lists and tables, in Word's usual styles."""

    def __init__(self, document: Document) -> None:
        self.base, self._prose = Base(Package(blank_file())), document.prose
        self._leaves = {leaf.node: leaf for leaf in document.leaves}
        self.base.body[:0] = self._blocks(document.root, 0) or [element("p")]

    def _blocks(self, node: Node, depth: int) -> list[Element]:
        if node.kind == "table":
            # Word would join two tables that follow each other.
            return [self._table(node), element("p")]
        depth += node.kind == "item"
        own = [self._paragraph(self._leaves[node], depth)] if node in self._leaves else []
        return own + [block for each in node.children for block in self._blocks(each, depth)]

    def _table(self, node: Node) -> Element:
        width = max(cell.columns[1] for row in node.children for cell in row.children)
        table = self.base.elements[node] = new_table(width)
        for row in node.children:
            settings = element("trPr", element("tblHeader")) if row.header else None
            table.append(made := element("tr", settings))
            self.base.elements[row], column = made, 0
            for cell in row.children:
                made.extend(self._empty_cell() for _ in range(column, cell.columns[0]))
                made.append(holder := new_cell(cell.columns[1] - cell.columns[0]))
                holder.extend(self._blocks(cell, 0) or [element("p")])
                self.base.elements[cell], column = holder, cell.columns[1]
            made.extend(self._empty_cell() for _ in range(column, width))
        return table

    def _empty_cell(self) -> Element:
        return element("tc", element("p"))

    def _paragraph(self, leaf: Leaf, depth: int) -> Element:
        node, label = leaf.node, label_of(leaf, self._prose)
        is_typed = bool(node.label) and node.kind != "value" and node.span[0] < node.own[0]
        style = indent = None
        if node.kind == "heading":
            style = f"Heading{min(max(node.level, 1), 9)}"
        elif node.kind == "code":
            style = "MacroText"
        elif is_bullet(label) and not is_typed:
            style, label = f"ListBullet{min(depth, 3) if depth > 1 else ''}", ""
        elif depth:
            indent = element("ind", left=_INDENT * depth, hanging=_INDENT * bool(label))
        settings = element("pPr", element("pStyle", val=style) if style else None, indent)
        paragraph = self.base.elements[node] = element("p", settings)
        if label and not is_typed:
            paragraph.append(self.base.labels.setdefault(node, run(f"{label} ")))
        is_bold = any(parent.header for parent in leaf.parents)
        pieces = _CODE if node.kind == "code" else _LINE
        for piece in pieces.finditer(
            self._prose, node.span[0] if is_typed else node.own[0], node.own[1]
        ):
            if piece[0][0] in "\r\n\t":
                source = element("tab" if piece[0] == "\t" else "br")
            else:
                source = set_text(element("t"), re.sub(r"[^\S\xa0]", " ", piece[0]))
            paragraph.append(
                element("r", element("rPr", element("b")) if is_bold else None, source)
            )
            self.base.sources.append((*piece.span(), source))
        return paragraph
