"""A document as it is compared: its sentences, each with its place in the tree."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from manli.differences.clauses import Clause, clauses_of
from manli.differences.equal import without_layout
from manli.differences.shared_cuts import with_ornaments_joined
from manli.documents.document import Document
from manli.documents.outline import BULLETS
from manli.documents.tree import Leaf, Node
from manli.text import Span

_BULLET = re.compile(rf"[{BULLETS}] (?=.)")


@dataclass(eq=False, slots=True)
class Sentence:
    leaf: Leaf
    span: Span
    """In the prose. The first of a leaf starts with the leaf's label, if that was typed."""
    opens: bool
    """Whether it is the first of its leaf."""
    key: str
    """What it is matched by: its words, without their label and layout."""
    clause: Clause | None
    """The innermost one that holds it."""
    cells: tuple[Node, ...]
    """The table, row and cell that hold it; then those of each table within that cell."""

    @property
    def number(self) -> str:
        """That of its leaf, as it is shown."""
        return self.clause.label if self.clause and self.clause.leaf is self.leaf else ""


@dataclass(eq=False)
class Version:
    document: Document
    sentences: list[Sentence]
    clauses: list[Clause]

    @classmethod
    def of(cls, document: Document, spans: list[Span]) -> "Version":
        """`spans` are those of `sentences_of`, perhaps cut further."""
        clauses = clauses_of(document)
        sentences = list(_placed(document, spans, clauses))
        return cls(document, sentences, list(dict.fromkeys(filter(None, clauses))))

    def text(self, run: Sequence[Sentence], start: int | None = None) -> str:
        """The prose of a run of sentences, with spaces for whatever lies between them."""
        at, parts = run[0].span[0] if start is None else start, []
        for first, end in (sentence.span for sentence in run):
            if end > at:
                parts += [" " * (first - at), self.document.prose[max(first, at) : end]]
                at = end
        return "".join(parts)


def sentences_of(document: Document) -> list[Span]:
    spans: list[Span] = []
    for leaf in document.leaves:
        if found := document.sentences(leaf):
            found[0] = start_of(leaf, document.prose), found[0][1]
        is_code = leaf.node.kind == "code"
        spans += found if is_code else with_ornaments_joined(document.prose, found)
    return spans


def start_of(leaf: Leaf, prose: str) -> int:
    """Where its typed number or bullet starts, or else its words."""
    if leaf.node.kind == "value" or not leaf.node.label:
        return leaf.span[0]
    return leaf.span[0] - len(prose[leaf.node.span[0] : leaf.span[0]].lstrip())


def name_of(leaf: Leaf) -> str:
    """The keys that lead to a value, which are not in the prose."""
    return f"{'.'.join(leaf.place.path)}:" if leaf.place.path else ""


def _placed(
    document: Document, spans: list[Span], clauses: list[Clause | None]
) -> Iterator[Sentence]:
    k = 0
    for leaf, clause in zip(document.leaves, clauses, strict=True):
        nodes = (*leaf.parents, leaf.node)
        cells = tuple(node for node in nodes if node.kind in ("table", "row", "cell"))
        first, name, is_code = k, name_of(leaf), leaf.node.kind == "code"
        while k < len(spans) and spans[k][0] < leaf.span[1]:
            start, end = spans[k]
            words = document.prose[max(start, leaf.span[0]) : end] or document.prose[start:end]
            key = without_layout(f"{name} {words}" if name else words, code=is_code)
            if not is_code and _BULLET.match(key):
                # Only one of the versions may have it at the start of a line, as an item's.
                key = key[2:]
            yield Sentence(leaf, spans[k], k == first, key, clause, cells)
            k += 1
