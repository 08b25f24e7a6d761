"""Where a sentence stands: in words for a reader, and in boxes for a page."""

from typing import NamedTuple

from manli.differences.blocks import BlockPlace, Box, Layout
from manli.differences.order import Step
from manli.differences.passages import CellPair, TablePair
from manli.differences.versions import Sentence
from manli.documents.tree import Node

_LONGEST_NAME = 80


class Setting(NamedTuple):
    """What the matched tables round a passage say of it."""

    boxes: tuple[Box, ...] = ()
    moved: bool = False
    row: str | None = None
    column: str | None = None


def cell_setting(pair: TablePair, step: Step, cells: CellPair, row_setting: Setting) -> Setting:
    cell, row = cells.new or cells.old, pair.rows_of(step)[bool(step.new)]
    run = step.new or step.old
    assert cell and row and run
    table, places = (pair.new, pair.places[1]) if cells.new else (pair.old, pair.places[0])
    first, end = cell.node.columns
    columns = cells.column, max(places[end - 1], cells.column) + 1
    box = Box("cell", cells.column, columns, row.node.header)
    named = (each.sentences[0].leaf.place.row for each in row.cells.values() if each.sentences)
    name = next(filter(None, named), "") or row.key(0)
    return Setting(
        (*row_setting.boxes, box),
        row_setting.moved or pair.columns[cells.column].moved,
        _short(name) or str(run[0] + 1),
        _short(table.heading(first)) or str(first + 1),
    )


def place_of(sentence: Sentence, setting: Setting, depth: int) -> BlockPlace:
    place, clause = sentence.leaf.place, sentence.clause
    row, column = setting.row, setting.column
    if len(sentence.cells) > depth:
        # Its table is in one version only.
        first = sentence.cells[-1].columns[0]
        row = _short(place.row or ("" if first else sentence.key)) or None
        column = _short(place.column) or str(first + 1)
    number = clause.number if clause and clause.label else None
    return BlockPlace(place.headings, number, row, column)


def layout_of(sentence: Sentence, outer: tuple[Box, ...], depth: int, is_old: bool) -> Layout:
    """`outer` are the boxes of the matched tables round it, which `depth` of its `cells` make."""
    node = sentence.leaf.node
    nodes = [*sentence.leaf.parents, node]
    inner = nodes[nodes.index(sentence.cells[depth - 1]) + 1 :] if depth else nodes
    boxes = list(outer)
    for above, each in zip([node, *inner], inner, strict=False):
        if each.kind in ("list", "item", "table", "row", "cell"):
            boxes.append(_box(each, above, ~each.span[0] if is_old else each.span[0]))
    level = max(node.level, 1) if node.kind == "heading" else 0
    return Layout(tuple(boxes), level, node.kind == "code")


def _box(node: Node, above: Node, key: int) -> Box:
    if node.kind == "list":
        # Without a key, the deleted items of a list stand among those that are left.
        return Box("list")
    if node.kind == "item":
        is_typed = node.span[0] < node.own[0]
        return Box("item", key, bullet=not is_typed and not any(map(str.isalnum, node.label)))
    if node.kind == "row":
        return Box("row", key, (0, node.children[-1].columns[1]))
    return Box(node.kind, key, node.columns, above.header)


def _short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…"
