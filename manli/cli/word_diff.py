"""Two documents' differences for a terminal, in the marks of ``git diff --word-diff``."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import TextIO

from manli.cli.console import is_coloured, printable
from manli.differences.blocks import Block, Diff, Piece
from manli.documents.options import FILE_FORMATS
from manli.text import Span

_MARKS = {
    "kept": ("", ""),
    "deleted": ("[-", "-]"),
    "inserted": ("{+", "+}"),
    "moved_from": ("[-", "-]"),
    "moved_to": ("{+", "+}"),
}
# The colours of git, with those of its --color-moved.
_COLOURS = {
    "title": "1",
    "place": "36",
    "remark": "2",
    "deleted": "31",
    "inserted": "32",
    "moved_from": "35",
    "moved_to": "36",
}
_LINE_END = re.compile(r"\r\n?|\n")


def write_word_diff(
    diff: Diff, stream: TextIO, old_name: str, new_name: str, explain: bool = False
) -> None:
    """Nothing is written for documents that do not differ."""
    coloured = is_coloured(stream)

    def painted(style: str, text: str) -> str:
        text = printable(text)
        return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if coloured and style in _COLOURS else text

    if not diff.differs:
        return
    old_lines, new_lines = _line_starts(diff.source), _line_starts(diff.target)
    has_lines = not diff.comparison or diff.comparison.new.document.input_format not in FILE_FORMATS
    print(painted("title", f"--- {old_name}"), file=stream)
    print(painted("title", f"+++ {new_name}"), file=stream)
    for hunk in _hunks(diff.blocks):
        places = _line("-", hunk[0].source, old_lines) + _line("+", hunk[0].target, new_lines)
        print(painted("place", f"@@ {places}@@"), printable(_label(hunk, has_lines)), file=stream)
        for number, block in enumerate(hunk):
            if number:
                apart = block.opens_paragraph or block.layout.code or block.only_renumbered
                stream.write("\n" if apart else " ")
            for kind, text in _marked(block.pieces):
                stream.write(painted(kind, text))
        stream.write("\n")
        if not hunk[0].only_renumbered:
            for line in (*hunk[0].notes, *(diff.explained(hunk[0]) if explain else ())):
                print(painted("remark", f"  {line}"), file=stream)
    for part in diff.uncompared:
        source, target = ([(at, at)] if at is not None else [] for at in (part.source, part.target))
        places = _line("-", source, old_lines) + _line("+", target, new_lines)
        print(painted("place", f"@@ {places}@@"), printable(f"not compared: {part}"), file=stream)
    print(painted("title", diff.summary()), file=stream)


def _marked(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """A moved phrase shares its brackets with a deletion or an insertion beside it."""
    marks = [_MARKS[piece.kind] for piece in pieces]
    for k in range(1, len(pieces) - 1):
        if pieces[k].text == " " and marks[k - 1] == marks[k + 1]:
            marks[k] = marks[k - 1]
    for k, (kind, text) in enumerate(pieces):
        opening = marks[k][0] if marks[k - 1 : k] != [marks[k]] else ""
        closing = marks[k][1] if marks[k + 1 : k + 2] != [marks[k]] else ""
        yield Piece(kind, opening + text + closing)


def _hunks(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Sentences that were added, deleted, moved or renumbered together come under one heading."""
    old_rank = {span: k for k, span in enumerate(sorted(b.source for b in blocks if b.source))}

    def goes_on(last: Block, block: Block) -> bool:
        if last.only_renumbered and not last.moved:
            return block.only_renumbered and not block.moved
        in_turn = not block.source or old_rank[block.source] == old_rank.get(last.source, -2) + 1
        in_cells = (
            bool(last.place.column or block.place.column) or last.place.row != block.place.row
        )
        alike = (block.status, block.moved) == (last.status, last.moved)
        return alike and in_turn and not in_cells and block.status not in ("changed", "reworded")

    hunk: list[Block] = []
    for block in blocks:
        if hunk and hunk[-1].only_renumbered and not block.differs:
            continue
        if hunk and not goes_on(hunk[-1], block):
            yield hunk
            hunk = []
        if block.differs:
            hunk.append(block)
    if hunk:
        yield hunk


def _label(hunk: list[Block], has_lines: bool) -> str:
    """A Word or PDF file has no lines to count, so its headings show the way."""
    block = hunk[0]
    words = ["moved"] * block.moved + [block.status] * (block.status != "same")
    label = " and ".join(words) + (f": {', '.join(block.reasons)}" if block.reasons else "")
    place = block.place.in_table() if has_lines else str(block.place)
    return f"{label} ({place})" if place else label


def _line_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in _LINE_END.finditer(text))]


def _line(sign: str, sentences: Sequence[Span], line_starts: list[int]) -> str:
    return f"{sign}{bisect_right(line_starts, sentences[0][0])} " if sentences else ""
