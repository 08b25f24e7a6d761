"""The old version's words, paragraphs and tables as tracked deletions."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from manli.differences.tracked.base import Base, label_of, new_cell, new_table
from manli.differences.tracked.kept import Stretch
from manli.differences.tracked.moves import Moves
from manli.differences.tracked.text import runs_in
from manli.differences.tracked.xml import Reviser, element, paragraph_like, runs_like
from manli.documents.document import Document
from manli.documents.tree import Leaf, Node
from manli.documents.word.names import Element, W


class Deleted:
    def __init__(self, old: Document, new: Document, base: Base, reviser: Reviser, moves: Moves):
        self._old, self._reviser, self._moves = old, reviser, moves
        self._leaves = {leaf.node: leaf for leaf in old.leaves}
        self._models: dict[tuple[object, ...], list[tuple[int, Element]]] = defaultdict(list)
        for leaf in new.leaves:
            if (paragraph := paragraph_of(leaf, base)) is not None:
                style = _style(leaf, numbered_by_word(leaf, base))
                self._models[style].append((leaf.span[0], paragraph))

    def words(self, text: str, model: Element, move: int | None = None) -> list[Element]:
        """In the formatting of the `model` run."""
        kind, holder = ("del", "delText") if move is None else ("moveFrom", "t")
        runs = runs_like(text, model, holder, marks=self._old.input_format != "text")
        if not runs:
            return []
        holding = element("p", wrapper := self._reviser.signed(kind, *runs))
        if move is not None:
            self._reviser.name_move(wrapper, wrapper, kind, move)
        return list(holding)

    def stretch(self, stretch: Stretch, model: Element) -> list[Element]:
        found = []
        for start, end, move in self._moves.parts(0, stretch.start, stretch.end):
            text = self._old.prose[start:end]
            if stretch.leaf.node.kind != "code":
                text = " ".join(f"|{text}|".split())[1:-1]
            found += self.words(text.replace("\r", ""), model, move)
        return found

    def label(self, leaf: Leaf, model: Element) -> list[Element]:
        label = label_of(leaf, self._old.prose)
        return self.words(f"{label} ", model) if label else []

    def blocks(self, leaves: Sequence[Leaf], depth: int, near: int) -> Iterator[Element]:
        """Paragraphs, and any table that they make up. `near` is a place in the new prose."""

        def table_of(leaf: Leaf) -> Node | None:
            tables = [node for node in leaf.parents if node.kind == "table"]
            return tables[depth] if len(tables) > depth else None

        for table, group in groupby(leaves, table_of):
            held = list(group)
            if table and len(held) == len(self.leaves_under(table)):
                # Word would join it to a table beside it.
                yield from (self._empty(), self._table(table, depth, near), self._empty())
            else:
                yield from (self._paragraph(leaf, near) for leaf in held)

    def fill(self, cell: Element, node: Node | None, depth: int, near: int) -> Element:
        """Put what an old cell held before the last paragraph of a new one, which is empty."""
        blocks = list(self.blocks(self.leaves_under(node), depth, near)) if node else []
        if (last := next(cell.iterchildren(f"{W}p", reversed=True), None)) is None:
            cell.extend(blocks or [self._empty()])
        elif blocks:
            for block in blocks[:-1]:
                last.addprevious(block)
            last.extend(each for each in blocks[-1] if each.tag != f"{W}pPr")
        return cell

    def leaves_under(self, node: Node) -> list[Leaf]:
        return [self._leaves[each] for each in node.walk() if each in self._leaves]

    def _empty(self) -> Element:
        self._reviser.mark_paragraph(paragraph := element("p"), "del")
        return paragraph

    def _paragraph(self, leaf: Leaf, near: int) -> Element:
        """It looks like the nearest one of its kind that is left, and is numbered as that is."""
        node = leaf.node
        is_automatic = bool(node.label) and node.span[0] == node.own[0]
        numbered = self._models.get(_style(leaf, True)) if is_automatic else None
        models = numbered or self._models.get(_style(leaf, False))
        if models:
            k = bisect_left(models, near, key=lambda model: model[0])
            model = models[max(k - 1, 0)][1]
        else:
            heading = (
                element("pStyle", val=f"Heading{node.level}") if node.kind == "heading" else None
            )
            model = element("p", element("pPr", heading))
        longest = max(
            runs_in([model]), key=lambda run: len(run.findtext(f"{W}t", "")), default=None
        )
        paragraph = paragraph_like(model)
        paragraph.extend([] if numbered else self.label(leaf, longest))
        paragraph.extend(self.stretch(Stretch(leaf, *leaf.span), longest))
        self._reviser.mark_paragraph(paragraph, "del")
        return paragraph

    def _table(self, node: Node, depth: int, near: int) -> Element:
        table = new_table(max(cell.columns[1] for row in node.children for cell in row.children))
        for row in node.children:
            table.append(made := element("tr"))
            self._reviser.mark_row(made, "del")
            column = 0
            for cell in row.children:
                first, end = cell.columns
                made.extend(self.fill(new_cell(1), None, 0, 0) for _ in range(column, first))
                made.append(self.fill(new_cell(end - first), cell, depth + 1, near))
                column = end
        return table


def paragraph_of(leaf: Leaf, base: Base) -> Element:
    """None for the words of a diagram."""
    found = base.elements.get(leaf.node)
    if found is None or found.tag != f"{W}p":
        k = bisect_left(base.sources, leaf.span[0] + 1, key=lambda source: source[1])
        sources = (source for at, _, source in base.sources[k : k + 3] if at < leaf.span[1])
        first = next((source for source in sources if source is not None), None)
        if first is None or first.tag in (f"{W}drawing", f"{W}pict"):
            return None
        return next(first.iterancestors(f"{W}p"), None)
    return found


def numbered_by_word(leaf: Leaf, base: Base) -> bool:
    node = leaf.node
    is_automatic = node.kind in ("item", "heading") and node.span[0] == node.own[0]
    return is_automatic and bool(node.label) and node not in base.labels


def _style(leaf: Leaf, numbered: bool) -> tuple[object, ...]:
    node, around = leaf.node, leaf.within("cell", "note")
    is_header = any(parent.header for parent in leaf.parents)
    has_digits = numbered and any(map(str.isalnum, node.label))
    return node.kind, node.level, around and around.kind, is_header, numbered, has_digits
