"""Writing a translation's tokens with their new tags, and the other columns that still apply."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TextIO

from manli._util.terminal import printable
from manli.alignment import LabelledSpan
from manli.derived.projection import tokens_at
from manli.derived.tags import tags_of
from manli.formats.rows import RowError
from manli.labels.conll.layout import DOCUMENT_START, KEYED_COMMENT, Layout, cells_of
from manli.labels.conll.reading import Block, layer_of
from manli.labels.sentences import Projected, ProjectedOrError

_BLANK = "_"
_LABELLED_RANGE = re.compile(r"\d[:,-]\d+[:,][^\W\d]")
_BREAK = re.compile("[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def write_columns(rows: Iterable[ProjectedOrError], stream: TextIO, layout: Layout) -> None:
    """`layout` is the labelled file's."""
    for row in rows:
        if isinstance(row, RowError):
            lines = [f"# error = {printable(str(row))}", _line(_filler(layout), layout), ""]
        else:
            layout, table = _table(row)
            # A sentence without a line would shift all that follow it.
            body = [_line(cells, layout) for cells in table or [_filler(layout)]]
            lines = [*_heading(row, layout), *body, "", *row.source.given.after]
        stream.write("".join(line + "\n" for line in lines))


def _table(row: Projected) -> tuple[Layout, list[list[str]]]:
    source, target = row.source.given, row.target.given
    layout = source.layout
    if isinstance(target, Block) and _has_own_columns(target.layout):
        layout, table = _own_columns(target, layout)
    else:
        table = [_fresh_row(source, k, word) for k, word in enumerate(row.tokens.tokens)]
    for given, column in zip(source.layout.tags, layout.tags, strict=True):
        labels = row.written(layer_of(given))
        spans = [LabelledSpan(*tokens_at(row.tokens, chars), each.name) for chars, each in labels]
        tags = tags_of(spans, len(table), source.schemes.get(given, "BIO"))
        for cells, tag in zip(table, tags, strict=True):
            cells[column] = tag
    return layout, table


def _fresh_row(source: Block, position: int, word: str) -> list[str]:
    """What was said of single words, such as their classes, does not hold for other words."""
    layout, first = source.layout, source.rows[0]
    cells = [_BLANK] * layout.width
    for column in layout.constant:
        if len(set(source.column(column))) == 1:
            cells[column] = first[column]
    if layout.counter is not None:
        cells[layout.counter] = str(position + (first[layout.counter] != "0"))
    cells[layout.token] = word
    return cells


def _has_own_columns(layout: Layout) -> bool:
    return layout.width > len({layout.token, layout.counter, *layout.tags, *layout.empty} - {None})


def _own_columns(target: Block, given: Layout) -> tuple[Layout, list[list[str]]]:
    """The target's columns. The tags go where the labelled file has them, or else at the end."""
    own = target.layout
    if own.width == given.width and {*given.tags} <= {*own.tags, *own.empty}:
        layout = replace(own, separator=given.separator, tags=given.tags)
        return layout, [list(cells) for cells in target.rows]
    kept = [k for k in range(own.width) if k not in own.tags]
    width = len(kept) + len(given.tags)
    layout = Layout(given.separator, width, kept.index(own.token), tuple(range(len(kept), width)))
    return layout, [[cells[k] for k in kept] + ["O"] * len(given.tags) for cells in target.rows]


def _filler(layout: Layout, word: str = _BLANK) -> list[str]:
    cells = ["O" if k in layout.tags else _BLANK for k in range(layout.width)]
    if word == DOCUMENT_START:
        cells[0] = word
    elif layout.counter is not None:
        cells[layout.counter] = "1"
    return cells


def _line(cells: list[str], layout: Layout) -> str:
    plain = (_BREAK.sub(" ", cell).strip(" ") or _BLANK for cell in cells)
    return layout.separator.join(cell.replace(layout.separator, "_") for cell in plain)


def _heading(row: Projected, layout: Layout) -> Iterator[str]:
    """The source's marks and comments, and the target's own comments, which overrule them."""
    source, target = row.source.given, row.target.given
    own = [t for t in target.before if t.startswith("#")] if isinstance(target, Block) else []
    overruled = {*map(_key, own)}
    for text in source.before:
        if text.startswith(DOCUMENT_START):
            is_misfit = len(cells_of(text)) == source.layout.width != layout.width
            yield _line(_filler(layout, DOCUMENT_START), layout) if is_misfit else text
        elif _key(text) in overruled or _gives_offsets(text):
            continue
        elif (keyed := KEYED_COMMENT.match(text)) and keyed[1] == "text":
            yield keyed[0] + _BREAK.sub(" ", row.tokens.string).strip()
        else:
            yield text
    yield from (text for text in own if not _gives_offsets(text))


def _key(comment: str) -> str:
    return keyed[1] if (keyed := KEYED_COMMENT.match(comment)) else comment


def _gives_offsets(comment: str) -> bool:
    """Such as ``# slots: 15:19:datetime``, which the new tags would contradict."""
    return not _key(comment).startswith("text") and bool(_LABELLED_RANGE.search(comment))
