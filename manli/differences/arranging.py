"""The blocks in reading order, each with its place and with ranges in the texts as given."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from manli.differences.blocks import Block, BlockPlace, Box, Layout, Piece, placed_anew
from manli.differences.labels import side_of
from manli.differences.layout import Setting, cell_setting, layout_of, place_of
from manli.differences.match import Match
from manli.differences.order import Step
from manli.differences.passages import Pair, Passage, TablePair
from manli.differences.versions import Sentence, Version
from manli.documents.tree import Node


class _Placed(NamedTuple):
    block: Block
    old: Sequence[Sentence]
    new: Sequence[Sentence]


def arranged(passage: Passage, old: Version, new: Version) -> list[Block]:
    placed = list(_Arranger(old, new).blocks(passage, Setting()))
    return list(_with_wholes_joined(placed, old, new))


class _Arranger:
    def __init__(self, old: Version, new: Version) -> None:
        self._old, self._new = old, new
        self._paragraph: Node | None = None
        self._layout = Layout()

    def blocks(self, passage: Passage, setting: Setting) -> Iterator[_Placed]:
        for step, home in _with_homes(passage, passage.steps()):
            old = passage.old[slice(*step.old)] if step.old else []
            new = passage.new[slice(*step.new)] if step.new else []
            moved = setting.moved or step.moved
            pair = passage.matches[Match(step.old, step.new)] if step.old and step.new else None
            if isinstance(pair, TablePair):
                yield from self._table(pair, setting._replace(moved=moved), passage.depth)
                continue
            assert home
            sides = [[unit for unit in side if isinstance(unit, Sentence)] for side in (old, new)]
            block = pair.block if pair and pair.block else self._alone(*sides)
            if opens := home.leaf.node is not self._paragraph:
                self._paragraph = home.leaf.node
                is_old = not new and home is old[0]
                self._layout = layout_of(home, setting.boxes, passage.depth, is_old)
            first = (sides[1] or sides[0])[0]
            place = place_of(first, setting, passage.depth)
            block = self._finished(block, moved and bool(pair), opens, place)
            yield _Placed(block, *sides)

    def _table(self, pair: TablePair, setting: Setting, depth: int) -> Iterator[_Placed]:
        around = layout_of(pair.new.sentences[0], setting.boxes, depth, False).boxes
        table = next(k for k in range(len(setting.boxes), len(around)) if around[k].kind == "table")
        for k, (step, row) in enumerate(zip(pair.rows, pair.cells, strict=True)):
            boxes = (*around[: table + 1], Box("row", k, (0, len(pair.columns))))
            inner = Setting(boxes, setting.moved or step.moved)
            for cells in row:
                yield from self.blocks(cells.passage, cell_setting(pair, step, cells, inner))

    def _alone(self, old: list[Sentence], new: list[Sentence]) -> Block:
        side = side_of(self._new, new[0]) if new else side_of(self._old, old[0])
        words = " ".join([*side.label.split(), *side.words.split()])
        if new:
            return Block("added", False, (), (new[0].span,), pieces=(Piece("inserted", words),))
        return Block("deleted", False, (old[0].span,), (), pieces=(Piece("deleted", words),))

    def _finished(self, block: Block, moved: bool, opens: bool, place: BlockPlace) -> Block:
        old, new = self._old.document.in_text, self._new.document.in_text
        changes = [
            replace(each, source_chars=old(each.source_chars), target_chars=new(each.target_chars))
            for each in block.changes
        ]
        return Block(
            block.status,
            moved,
            tuple(map(old, block.source)),
            tuple(map(new, block.target)),
            tuple(changes),
            block.reasons,
            block.pieces,
            opens,
            bool(self._layout.level),
            place,
            block.notes,
            tuple(placed_anew(block.account, old, new)),
            self._layout,
        )


def _with_homes(passage: Passage, steps: list[Step]) -> Iterator[tuple[Step, Sentence | None]]:
    """Each with a sentence of the paragraph that it is shown in.

    A deleted sentence is shown in what is left of its paragraph, so one that began a paragraph
    waits until any new paragraphs before it have passed.
    """
    heirs: dict[Node, list[tuple[int, Sentence]]] = {}
    for step in steps if any(not step.new for step in steps) else ():
        if step.old and step.new and step.stays:
            pair = passage.matches[Match(step.old, step.new)]
            for k in (0, -1) if isinstance(pair, Pair) else ():
                assert isinstance(pair, Pair)
                heirs.setdefault(pair.old[k].leaf.node, []).append((step.old[0], pair.new[k]))
    waiting: list[tuple[Step, Sentence]] = []
    for step in steps:
        run = step.new or step.old
        assert run
        unit = (passage.new if step.new else passage.old)[run[0]]
        home = unit if isinstance(unit, Sentence) else None
        if home and not step.new and (kept := heirs.get(home.leaf.node)):
            before = [heir for at, heir in kept if at < run[0]]
            home = before[-1] if before else kept[0][1]
            if not before:
                waiting.append((step, home))
                continue
        if waiting and (step.stays or not home or home.leaf is waiting[0][1].leaf):
            yield from waiting
            waiting = []
        yield step, home


def _with_wholes_joined(placed: list[_Placed], old: Version, new: Version) -> Iterator[Block]:
    """A row whose cells all fared alike is one block, and so is a clause that came or went."""
    sizes: Counter[Hashable] = Counter()
    sentences = old.sentences if old is new else [*old.sentences, *new.sentences]
    for sentence in sentences:
        if sentence.cells:
            sizes[sentence.cells[-2]] += 1
    alone = Counter(c for each in placed if not (each.old and each.new) for c in _clauses(each))
    if alone:
        for sentence in sentences:
            sizes.update(sentence.clause.chain() if sentence.clause else ())

    def whole(each: _Placed) -> Hashable:
        fate = each.block.status, each.block.moved
        if not (each.old and each.new):
            clauses = [clause for clause in _clauses(each) if alone[clause] == sizes[clause]]
            if clauses:
                return fate, clauses[-1], None
        rows = [side[0].cells[-2:-1] for side in (each.old, each.new) if side]
        if all(rows) and fate[0] not in ("changed", "reworded"):
            return fate, rows[0][0], rows[-1][0]
        return None

    for key, group in groupby(placed, whole):
        blocks = [each.block for each in group]
        owners = key[1:] if isinstance(key, tuple) else ()
        if len(blocks) > 1 and owners and all(sizes[o] == len(blocks) for o in owners if o):
            yield _joined(blocks, is_row=bool(owners[1]))
        else:
            yield from blocks


def _clauses(placed: _Placed) -> list[Hashable]:
    clause = (placed.new or placed.old)[0].clause
    return [each for each in clause.chain() if each.label] if clause else []


def _joined(parts: list[Block], is_row: bool) -> Block:
    words = parts[0].pieces[0].text
    for before, part in pairwise(parts):
        in_other_cell = is_row and before.layout.boxes != part.layout.boxes
        words += (" | " if in_other_cell else " ") + part.pieces[0].text
    return replace(
        parts[0],
        source=tuple(sorted(span for part in parts for span in part.source)),
        target=tuple(span for part in parts for span in part.target),
        pieces=(Piece(parts[0].pieces[0].kind, words),),
        place=parts[0].place._replace(column=None) if is_row else parts[0].place,
        parts=tuple(parts),
    )
