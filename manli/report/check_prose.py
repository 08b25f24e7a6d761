"""A document as HTML with its headings, lists, tables and records, and marks on its words."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from manli.checking.describing import Located
from manli.documents.tree import Node
from manli.report.markup import escape
from manli.text import Span


class Mark(NamedTuple):
    chars: Span
    role: Literal["claim", "conflict", "unsupported", "unchecked"]
    """``claim`` marks a claim's own words in the text, and its evidence in the source."""
    claim: int = 0
    kind: str = ""
    """Why some words are unchecked."""
    start: int = 0
    """Where it starts among all the passages, which tells one sentence's marks from another's."""


class MarkedDocument:
    def __init__(self, located: Located, marks: Iterable[Mark]) -> None:
        self._document = located.document
        in_prose = (m._replace(chars=located.in_prose(m.chars), start=m.chars[0]) for m in marks)
        self._pieces = list(_cut_at_marks(len(self._document.prose), in_prose))

    def html(self) -> str:
        return f'<div class="document searched" dir="auto">{self._all(self._document.root)}</div>'

    def words(self, span: Span) -> str:
        """A range of the prose, with its marks."""
        first = bisect_right(self._pieces, span[0], key=lambda piece: piece[0][1])
        parts = []
        for k in range(first, len(self._pieces)):
            (start, end), marks = self._pieces[k]
            if start >= span[1]:
                break
            words = self._document.prose[max(start, span[0]) : min(end, span[1])]
            parts.append(_marked(escape(words), marks) if words else "")
        return "".join(parts)

    def _all(self, node: Node) -> str:
        # The line breaks keep the words of neighbouring blocks apart for the search.
        return "\n".join(map(self._block, node.children))

    def _block(self, node: Node) -> str:
        own, label = self.words(node.own), escape(node.label)
        if node.kind == "table":
            rows = "".join(f"<tr>{self._cells(row)}</tr>" for row in node.children)
            return f'<div class="wide"><table>{rows}</table></div>'
        if node.kind == "code":
            return f"<pre>{own}</pre>"
        if node.kind == "heading":
            return f"<h5>{label} {own}</h5>{self._all(node)}"
        if node.kind == "record":
            fields = (
                f"<dt>{escape(c.label)}</dt> <dd>{self._value(c)}</dd>" for c in node.children
            )
            return f"<dl>{' '.join(fields)}</dl>"
        if node.kind == "list":
            return f"<ul>{' '.join(map(self._item, node.children))}</ul>"
        label = f'<b class="name">{label}{":" * (node.kind == "turn")}</b> ' if label else ""
        return (
            f'<p class="prose" dir="auto">{label}{own}</p>' if own or label else ""
        ) + self._all(node)

    def _item(self, node: Node) -> str:
        marker = escape(node.label if node.kind == "item" and node.label else "•")
        return f'<li><span class="marker">{marker}</span> <div>{self._value(node)}</div></li>'

    def _value(self, node: Node) -> str:
        if node.kind in ("item", "value", "cell"):
            return f"{self.words(node.own)} {self._all(node)}".strip()
        return self._block(node)

    def _cells(self, row: Node) -> str:
        tag, cells, column = "th" if row.header else "td", [], 0
        for cell in row.children:
            start, end = cell.columns
            # The gap is where a cell of the row above reaches down.
            cells += [f"<{tag}></{tag}>"] * (start - column)
            wide = f' colspan="{end - start}"' if end - start > 1 else ""
            cells.append(f"<{tag}{wide}>{self._value(cell)}</{tag}>")
            column = end
        return " ".join(cells) + " "


def _cut_at_marks(size: int, marks: Iterable[Mark]) -> Iterator[tuple[Span, list[Mark]]]:
    """Marks overlap and elements cannot, so each piece comes with all the marks that cover it."""
    starting, cuts = defaultdict(list), {0, size}
    for mark in marks:
        if mark.chars[0] < mark.chars[1]:
            starting[mark.chars[0]].append(mark)
            cuts.update(mark.chars)
    covering: list[Mark] = []
    for start, end in pairwise(sorted(cuts)):
        covering = [mark for mark in covering if mark.chars[1] > start] + starting[start]
        yield (start, end), covering


def _marked(words: str, marks: list[Mark]) -> str:
    if not marks:
        return words
    attributes = {
        "class": {str(mark.role) for mark in marks if mark.role != "claim"},
        "title": {f"Not checked: {mark.kind}" for mark in marks if mark.kind},
    }
    if sentences := [mark for mark in marks if mark.role == "claim"]:
        attributes["data-sentence"] = {str(sentences[0].start)}
        attributes["data-claims"] = {str(mark.claim) for mark in sentences}
        attributes["data-disputes"] = {str(mark.claim) for mark in marks if mark.role == "conflict"}
    written = "".join(
        f' {name}="{" ".join(sorted(values))}"' for name, values in attributes.items() if values
    )
    return f"<mark{written}>{words}</mark>"
