"""Going through the passages of a comparison, and the rows and columns of its tables."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from manli.differences.match import Match
from manli.differences.passages import Pair, Passage, TablePair, Unit
from manli.differences.tables import Table
from manli.differences.tracked.deleted import paragraph_of
from manli.differences.tracked.gaps import Paragraphs
from manli.differences.tracked.grid import Grid
from manli.differences.tracked.kept import Stretch, Twins, as_a_whole, kept_in, runs_of
from manli.differences.tracked.marking import Marker
from manli.documents.tree import Leaf
from manli.documents.word.names import Element, W


class Tracker:
    def __init__(self, marker: Marker) -> None:
        self._marker, self._base = marker, marker.base

    def track(self, passage: Passage, container: Element, depth: int = 0) -> None:
        """`container` is the body or a cell, within `depth` tables."""
        kept: list[Twins] = []
        starts, above = (0, 0), None
        staying = []
        moved = []
        for step in passage.steps():
            if step.old and step.new:
                matched = passage.matches[Match(step.old, step.new)]
                if step.stays:
                    staying.append((step.old[0], step.new[0], matched))
                elif isinstance(matched, Pair) and (
                    twins := as_a_whole(matched, self._marker.proses)
                ):
                    moved.append(twins)
        for twins in runs_of(moved, self._marker.proses):
            self._marker.moves.add(twins)
        for i, j, pair in [*staying, (len(passage.old), len(passage.new), None)]:
            if isinstance(pair, Pair):
                kept += kept_in(pair, self._marker.proses)
                continue
            below = self._base.elements[pair.new.node] if pair else None
            old, new = (
                _paragraphs(passage.old[starts[0] : i]),
                _paragraphs(passage.new[starts[1] : j]),
            )
            self._track_paragraphs(old, new, kept, _Room(container, above, below, depth))
            if pair:
                self._track_table(pair, depth + 1)
            kept, starts, above = [], (i + 1, j + 1), below

    def _track_paragraphs(
        self, old: Paragraphs, new: Paragraphs, kept: list[Twins], room: "_Room"
    ) -> None:
        marker = self._marker
        kept = runs_of(self._without_broken_wholes(kept), marker.proses)
        if room.depth and room.below is None and old.leaves and new.leaves:
            # The last mark of a cell cannot come or go.
            last = (side.leaves[-1] for side in (old, new))
            kept.append(Twins(*(Stretch(leaf, leaf.span[1], leaf.span[1]) for leaf in last)))
        for left, right in pairwise([None, *kept, None]):
            before = old.gap(left.old if left else None, right.old if right else None)
            after = new.gap(left.new if left else None, right.new if right else None)
            if before.paragraphs and (after.closes or not left):
                following = after.paragraphs[:1] or ([right.new.leaf] if right else [])
                self._put_back(before.paragraphs, left and left.new.leaf, following, room)
            marker.mark(before, after)

    def _without_broken_wholes(self, kept: list[Twins]) -> list[Twins]:
        """A link with another address is deleted and inserted, with all of its words."""
        wholes = self._marker.text.wholes
        if not (wholes and kept):
            return kept
        runs = [twins.new for twins in runs_of(kept, self._marker.proses)]
        first = max(bisect_right(wholes, runs[0].start, key=lambda whole: whole.span[0]) - 1, 0)
        last = bisect_right(wholes, runs[-1].end, key=lambda whole: whole.span[0])
        prose, lost = self._marker.proses[1], set()
        for (start, end), (at, core_end), _ in wholes[first:last]:
            core = prose[at:core_end]
            at, core_end = core_end - len(core.lstrip()), at + len(core.rstrip())
            k = bisect_right(runs, at, key=lambda run: run.start) - 1
            if k < 0 or runs[k].end < core_end:
                k = bisect_right(kept, start, key=lambda twins: twins.new.end)
                while k < len(kept) and kept[k].new.start < end:
                    lost.add(k)
                    k += 1
        return [twins for k, twins in enumerate(kept) if k not in lost]

    def _put_back(
        self, leaves: list[Leaf], left: Leaf | None, following: list[Leaf], room: "_Room"
    ) -> None:
        """Old paragraphs go between their neighbours: body text in the body, a note among notes."""
        near = left.span[1] if left else following[0].span[0] if following else 0
        above = self._element(left) if left else room.above
        below = self._element(following[0]) if following else room.below
        text = [leaf for leaf in leaves if room.depth or not leaf.within("note")]
        notes = leaves[len(text) :] if leaves[: len(text)] == text else []
        if notes and above is not None and room.outermost(above) is None:
            _put_after(above, self._marker.deleted.blocks(leaves, room.depth, near))
            return
        if notes and below is not None and room.outermost(below) is None:
            for block in self._marker.deleted.blocks(notes, room.depth, near):
                below.addprevious(block)
            leaves = text
        room.put(list(self._marker.deleted.blocks(leaves, room.depth, near)), above, below)

    def _element(self, leaf: Leaf) -> Element:
        drawing = self._marker.text.drawing_at(leaf.span[0])
        return paragraph_of(leaf, self._base) if drawing is None else drawing

    def _track_table(self, pair: TablePair, depth: int) -> None:
        marker, grid = self._marker, Grid(pair, self._marker, depth)
        for step, cells in zip(pair.rows, pair.cells, strict=True):
            old, new = pair.rows_of(step)
            in_place = {}
            for each in cells if step.stays else ():
                if each.old and each.new and pair.columns[each.column].stays:
                    in_place[each.old] = each.new
                    holder = self._base.elements[each.new.node]
                    if each.new.sentences:
                        self.track(each.passage, holder, depth)
                    else:
                        marker.deleted.fill(holder, each.old.node, depth, each.new.node.span[0])
            staying = set(in_place.values())
            for cell in new.distinct_cells() if new else ():
                if cell not in staying:
                    held = Paragraphs([sentence.leaf for sentence in cell.sentences])
                    marker.insert_paragraphs(held.leaves)
            grid.lay_out(
                step, [c for c in old.distinct_cells() if c not in in_place] if old else []
            )
        grid.finish()


class _Room:
    """The part of the body or of a cell between two tables that stay."""

    def __init__(self, container: Element, above: Element, below: Element, depth: int) -> None:
        self.container, self.above, self.below, self.depth = container, above, below, depth

    def outermost(self, inner: Element) -> Element:
        """The container's own paragraph or table that holds it. None for one in another part."""
        around = () if inner is None else (inner, *inner.iterancestors())
        return next((each for each in around if each.getparent() is self.container), None)

    def put(self, blocks: list[Element], above: Element, below: Element) -> None:
        first, second = self.outermost(above), self.outermost(below)
        is_block = above is not None and above.tag in (f"{W}p", f"{W}tbl")
        if first is not None and (first is not second or not is_block):
            _put_after(first, iter(blocks))
        elif first is None and second is not None:
            for block in blocks:
                second.addprevious(block)
        elif is_block:
            _put_after(above, iter(blocks))
        else:
            start = int(self.container[0].tag == f"{W}tcPr")
            self.container[start:start] = blocks


def _put_after(element: Element, blocks: Iterator[Element]) -> None:
    for block in blocks:
        element.addnext(block)
        element = block


def _paragraphs(units: list[Unit]) -> Paragraphs:
    held = (unit.sentences if isinstance(unit, Table) else [unit] for unit in units)
    return Paragraphs([sentence.leaf for sentences in held for sentence in sentences])
