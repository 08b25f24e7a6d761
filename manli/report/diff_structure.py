"""Sentences of a redline as headings, paragraphs, lists and tables."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from manli.differences.blocks import Box, Layout

_TAGS = {"list": "ul", "item": "li", "table": "table", "row": "tr"}
_DEEPEST_HEADING = 6


class Fragment(NamedTuple):
    """A sentence, or a note on where one moved from."""

    paragraph: int
    html: str
    layout: Layout = Layout()
    unchanged: bool = False
    renumbered: bool = False


class Writer:
    """Opens and closes the boxes that one paragraph after another stands in."""

    def __init__(self) -> None:
        self._html: list[str] = []
        self._open: list[Box] = []
        self._columns: list[int] = []
        """How far each open row is filled."""

    def add(self, fragments: Iterable[Fragment]) -> "Writer":
        for _, group in groupby(fragments, lambda fragment: fragment.paragraph):
            sentences = list(group)
            layout = sentences[0].layout
            self.enter(layout.boxes)
            tag = f"h{min(layout.level + 1, _DEEPEST_HEADING)}" if layout.level else "p"
            tag = "pre" if layout.code else tag
            words = ("\n" if layout.code else " ").join(each.html for each in sentences)
            self._html.append(f'<{tag} dir="auto">{words}</{tag}>\n')
        return self

    def put(self, html: str, boxes: Sequence[Box] = ()) -> None:
        self.enter(boxes)
        self._html.append(html)

    def enter(self, boxes: Sequence[Box]) -> None:
        shared = 0
        while shared < min(len(boxes), len(self._open)) and boxes[shared] == self._open[shared]:
            shared += 1
        while len(self._open) > shared:
            self._close(self._open.pop())
        for box in boxes[shared:]:
            self._begin(box)
            self._open.append(box)

    def html(self) -> str:
        self.enter(())
        return "".join(self._html)

    def _begin(self, box: Box) -> None:
        attributes = ' class="bullet"' * box.bullet
        if box.kind == "table":
            self._html.append('<div class="wide">')
        elif box.kind == "row":
            self._columns.append(0)
        elif box.kind == "cell":
            first, end = box.columns
            self._fill_row(first)
            self._columns[-1] = end
            attributes = f' colspan="{end - first}"' * (end - first > 1)
        self._html.append(f"<{_tag(box)}{attributes}>")

    def _close(self, box: Box) -> None:
        if box.kind == "row":
            self._fill_row(box.columns[1])
            self._columns.pop()
        self._html.append(f"</{_tag(box)}>" + "</div>" * (box.kind == "table"))

    def _fill_row(self, column: int) -> None:
        self._html.append("<td></td>" * (column - self._columns[-1]))


def _tag(box: Box) -> str:
    return _TAGS.get(box.kind) or ("th" if box.header else "td")


def up_to(kind: str, layout: Layout) -> tuple[Box, ...]:
    """The boxes down to the outermost one of a kind, or none."""
    kinds = [box.kind for box in layout.boxes]
    return layout.boxes[: kinds.index(kind) + 1] if kind in kinds else ()
