"""Marking in the new version what came, and putting back what went, paragraph by paragraph."""

from collections import Counter
from collections.abc import Iterable
from copy import deepcopy

from manli.differences.tracked.base import Base, is_bullet, label_of
from manli.differences.tracked.deleted import Deleted, numbered_by_word, paragraph_of
from manli.differences.tracked.gaps import Gap, without_shared_space
from manli.differences.tracked.kept import Stretch
from manli.differences.tracked.moves import Moves
from manli.differences.tracked.text import Text, runs_in
from manli.differences.tracked.xml import Reviser, element, paragraph_like, settings_of
from manli.documents.document import Document
from manli.documents.tree import Leaf, Node
from manli.documents.word.names import Element, W, child


class Marker:
    def __init__(self, old: Document, new: Document, base: Base, reviser: Reviser) -> None:
        self.base, self.reviser, self.proses = base, reviser, (old.prose, new.prose)
        self.text, self.moves = Text(base.sources), Moves()
        self.deleted = Deleted(old, new, base, reviser, self.moves)
        # Runs are marked last, so that whatever is put beside one stays outside its mark.
        self._inserted: list[tuple[list[Element], int | None]] = []

    def mark(self, old: Gap, new: Gap) -> None:
        """All but the old gap's whole paragraphs, unless they stand within a new paragraph."""
        if old.tail and new.tail:
            if old.closes and not new.closes:
                self._split(old, new.tail)
                return
            if old.closes == new.closes:
                self._replace(old.tail, new.tail)
            else:
                self._delete(old.tail, new.tail)
                self._insert(new.tail)
                self._insert_mark(new.tail.leaf)
        self.insert_paragraphs(new.paragraphs)
        if old.head and new.head:
            self._relabel(old.head.leaf, new.head.leaf)
            self._replace(old.head, new.head)
        elif new.head:
            self._insert_label(new.head.leaf)
            self._insert(new.head)

    def insert_paragraphs(self, leaves: list[Leaf]) -> None:
        held: Counter[Node] = Counter()
        for leaf in leaves:
            self._insert(Stretch(leaf, *leaf.span))
            self._insert_mark(leaf)
            if (paragraph := paragraph_of(leaf, self.base)) is not None:
                self._inserted.append(([paragraph], None))
            held.update(node for node in leaf.parents if node.kind in ("table", "row"))
        for node, count in held.items():
            if count == sum(each.own[0] < each.own[1] for each in node.walk()):
                for row in self.base.elements[node].iter(f"{W}tr"):
                    self.reviser.mark_row(row, "ins")

    def finish(self) -> None:
        for elements, move in self._inserted:
            kind = "ins" if move is None else "moveTo"
            wrappers = [self.reviser.wrap(run, kind) for run in _unmarked(runs_in(elements))]
            if wrappers and move is not None:
                self.reviser.name_move(wrappers[0], wrappers[-1], kind, move)

    def _replace(self, old: Stretch, new: Stretch) -> None:
        old, new = without_shared_space(old, new, self.proses)
        self._delete(old, new)
        self._insert(new)

    def _insert(self, new: Stretch) -> None:
        for start, end, move in self.moves.parts(1, new.start, new.end):
            self._inserted.append((self.text.runs(start, end), move))

    def _delete(self, old: Stretch, new: Stretch) -> None:
        if old.start < old.end and (model := self._open(cursor := element("r"), new)) is not None:
            _put_for(cursor, self.deleted.stretch(old, model))

    def _open(self, cursor: Element, new: Stretch) -> Element:
        """What is replaced stands before its replacement, within the same field or link."""
        return self.text.place(cursor, new.start, new.leaf.span, before=new.start < new.end)

    def _insert_mark(self, leaf: Leaf) -> None:
        """The empty paragraphs below it come with it. The last mark of a cell is the cell's."""
        paragraph = paragraph_of(leaf, self.base)
        if leaf.node.kind in ("cell", "note") and paragraph is not None and not leaf.node.children:
            return
        while paragraph is not None and paragraph.getnext() is not None:
            self.reviser.mark_paragraph(paragraph, "ins")
            paragraph = paragraph.getnext()
            if paragraph.tag != f"{W}p" or any(each.tag != f"{W}pPr" for each in paragraph):
                break

    def _split(self, old: Gap, new: Stretch) -> None:
        """Paragraphs were joined, so the new one is parted again by deleted marks."""
        if (model := self._open(cursor := element("r"), new)) is None:
            return
        whole = [Stretch(leaf, *leaf.span) for leaf in old.paragraphs]
        for k, stretch in enumerate(filter(None, [old.tail, *whole, old.head])):
            paragraph = cursor.getparent()
            if k and paragraph.tag == f"{W}p":
                paragraph.addprevious(first := paragraph_like(paragraph))
                before = paragraph[: paragraph.index(cursor)]
                first.extend(each for each in before if each.tag != f"{W}pPr")
                self.reviser.mark_paragraph(first, "del")
            elif k:
                _put_before(cursor, self.deleted.words(" ", model))
            if k and not numbered_by_word(new.leaf, self.base):
                _put_before(cursor, self.deleted.label(stretch.leaf, model))
            _put_before(cursor, self.deleted.stretch(stretch, model))
        _put_for(cursor, [])
        self._insert(new)

    def _relabel(self, old: Leaf, new: Leaf) -> None:
        before, after = label_of(old, self.proses[0]), label_of(new, self.proses[1])
        paragraph = paragraph_of(new, self.base)
        if before == after or paragraph is None:
            return
        if numbered_by_word(new, self.base) and not is_bullet(after):
            if not before:
                self._was_unnumbered(paragraph)
            return
        runs = self._label_runs(new)
        model = next(iter(runs or runs_in([paragraph])), None)
        if not (is_bullet(before) and old.node.span[0] == old.node.own[0]):
            start = int(child(paragraph, "pPr") is not None)
            paragraph[start:start] = self.deleted.label(old, model)
        self._inserted.append((runs, None))

    def _was_unnumbered(self, paragraph: Element) -> None:
        settings = settings_of(paragraph, "pPr")
        none = element("numPr", element("numId", val=0))
        before = element("pPr", deepcopy(child(settings, "pStyle")), none)
        settings.append(self.reviser.signed("pPrChange", before))

    def _insert_label(self, leaf: Leaf) -> None:
        self._inserted.append((self._label_runs(leaf), None))

    def _label_runs(self, leaf: Leaf) -> list[Element]:
        node = leaf.node
        if node in self.base.labels:
            return [self.base.labels[node]]
        return self.text.runs(node.span[0], node.own[0]) if node.label else []


def _unmarked(runs: list[Element]) -> list[Element]:
    """A comment's call is no part of the text."""
    return [run for run in runs if child(run, "commentReference") is None]


def _put_before(cursor: Element, elements: Iterable[Element]) -> None:
    for each in elements:
        cursor.addprevious(each)


def _put_for(cursor: Element, elements: Iterable[Element]) -> None:
    _put_before(cursor, elements)
    cursor.getparent().remove(cursor)
