"""The numbered parts of a document, which its text may refer to."""

import re
from dataclasses import dataclass

from manli.documents.document import Document
from manli.documents.tree import Leaf, Node

_LABEL = re.compile(r"\s*(?:(?P<word>[^\W\d]{3,}|§)\s*(?=\(?\w))?(?P<number>.*)", re.DOTALL)
_PART = re.compile(r"\d+|[^\W\d_]+")
_CAPTION = re.compile(
    r"(?P<word>(?i:table|figure|fig\.|annex|appendix|exhibit|schedule|listing"
    r"|section|clause|article|chapter|step|rule))\s"
    r"(?P<number>\d{1,3}(?:\.\d{1,3})*|[A-Z]|[IVX]{2,5})(?=[.:](?:\s|\Z)|\s[-–—]\s|\s*\Z)"
)
_ROMAN = re.compile("[ivxl]+|[IVXL]+")


@dataclass(eq=False, slots=True)
class Clause:
    """A numbered heading with its section, a numbered item, or a caption."""

    leaf: Leaf
    label: str
    """As it is shown, such as "(a)". A caption has none: its number is among its words."""
    word: str
    """What it calls itself, in small letters, as in "Article 4"."""
    address: tuple[str, ...]
    """("4", "2", "a") for the item (a) of clause 4.2."""
    parent: "Clause | None"

    def chain(self) -> list["Clause"]:
        """This clause and those that hold it, innermost first."""
        return [self, *(self.parent.chain() if self.parent else ())]

    @property
    def number(self) -> str:
        """As a reference would give it, such as "4.2(a)"."""
        return written(self.address)


def parts_of(number: str) -> tuple[str, ...]:
    return tuple(_PART.findall(number))


def written(parts: tuple[str, ...]) -> str:
    first, *rest = parts
    return first + "".join(f".{part}" if part.isdigit() else f"({part})" for part in rest)


def clauses_of(document: Document) -> list[Clause | None]:
    """The innermost clause of each leaf."""
    numbers = {_split(leaf.node.label)[1] for leaf in document.leaves if _has_number(leaf.node)}
    items: dict[Node, Clause] = {}
    sections: list[tuple[int, Clause | None]] = []
    found = []
    running: Clause | None = None
    for leaf, goes_on in zip(document.leaves, _before_a_next_number(document), strict=True):
        node = leaf.node
        while node.kind == "heading" and sections and sections[-1][0] >= node.level:
            sections.pop()
        above = (items[parent] for parent in reversed(leaf.parents) if parent in items)
        # The paragraphs between items 4 and 5 are part of 4, though they are not indented under it.
        if node.kind == "heading" or _is_main_item(leaf) or not goes_on:
            running = None
        clause = next(above, running or (sections[-1][1] if sections else None))
        if _has_number(node) and _counts(node, numbers):
            clause = items[node] = _clause(leaf, clause)
            running = clause if _is_main_item(leaf) else running
        elif _may_be_caption(leaf) and (caption := _CAPTION.match(document.prose, *leaf.span)):
            clause = Clause(leaf, "", caption["word"].lower(), parts_of(caption["number"]), None)
        if node.kind == "heading":
            sections.append((node.level, clause))
        found.append(clause)
    return found


def _before_a_next_number(document: Document) -> list[bool]:
    """For each leaf, whether the list that it interrupts goes on later in its section."""
    found, goes_on = [], False
    for leaf in reversed(document.leaves):
        found.append(goes_on)
        if _is_main_item(leaf):
            goes_on = parts_of(leaf.node.label) != ("1",)
        elif leaf.node.kind == "heading":
            goes_on = False
    return found[::-1]


def _is_main_item(leaf: Leaf) -> bool:
    is_numbered = leaf.node.kind == "item" and leaf.node.label[:1].isdigit()
    return is_numbered and not any(parent.kind in ("item", "cell") for parent in leaf.parents)


def _may_be_caption(leaf: Leaf) -> bool:
    """In a cell, "Schedule B" is a value."""
    return leaf.node.kind in ("paragraph", "heading") and not leaf.within("cell")


def _has_number(node: Node) -> bool:
    return node.kind in ("item", "heading") and bool(_PART.search(node.label))


def _counts(node: Node, numbers: set[tuple[str, ...]]) -> bool:
    """A typed number without a neighbour may be an amount that a line happens to start with."""
    *above, last = _split(node.label)[1]
    if node.span[0] == node.own[0] or node.kind == "heading" or not last.isdigit():
        return True
    return int(last) <= 1 or any((*above, str(int(last) + step)) in numbers for step in (-1, 1))


def _split(label: str) -> tuple[str, tuple[str, ...]]:
    match = _LABEL.match(label)
    assert match
    word = match["word"] or ""
    if not word or _ROMAN.fullmatch(word) or not re.match(r"§|\w+\s", label):
        return "", parts_of(label)
    return word.lower(), parts_of(match["number"])


def _clause(leaf: Leaf, parent: Clause | None) -> Clause:
    word, address = _split(leaf.node.label)
    # "4.2" and "Article 4" say all, and "(a)" is completed by the clause that holds it.
    if parent and not word and len(address) == 1:
        address = (*parent.address, *address)
    return Clause(leaf, leaf.node.label, word, address, parent)
