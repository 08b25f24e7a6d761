"""Alignments for people: the edits side by side, coloured on a terminal."""

import shutil
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Any, TextIO

from manli.alignment import Alignment, Edit
from manli.cli.console import is_coloured, printable
from manli.formats.results import Result
from manli.formats.rows import RecordOrError
from manli.text import Span, Text

_COLOURS = {"EQ": "32", "SUB": "33", "DEL": "31", "INS": "36", "title": "1", "note": "2"}
_MARGINS = 18
_MOST_REASONS = 5


def write_text(rows: Iterable[RecordOrError], stream: TextIO) -> None:
    coloured = is_coloured(stream)
    columns = shutil.get_terminal_size().columns if stream.isatty() else 100
    for number, row in enumerate(rows):
        lines = ["\n"] if number else []
        for style, text in _lines(row, max(columns, 40)):
            lines.append(f"\x1b[{_COLOURS[style]}m{text}\x1b[0m\n" if coloured else f"{text}\n")
        stream.write("".join(lines))


def _lines(row: RecordOrError, columns: int) -> Iterator[tuple[str, str]]:
    """Each line with the name of its style."""
    if not isinstance(row, Result):
        yield "title", printable(f"pair {row.id}  skipped: {row}")
        return
    alignment = row.alignment
    label = "" if row.label is None else f"  label {row.label}"
    proof = "" if alignment.optimal else " (not proved optimal)"
    yield "title", printable(f"pair {row.id}{label}  score {alignment.score:.2f}{proof}")
    edits = _merged(_in_reading_order(alignment))
    room = (columns - _MARGINS) // 2
    sources = [_wrapped(alignment.source, edit.source_parts, room) for edit in edits]
    targets = [_wrapped(alignment.target, edit.target_parts, room) for edit in edits]
    left, right = (
        max((_width(line) for lines in side for line in lines), default=0)
        for side in (sources, targets)
    )
    for edit, source, target in zip(edits, sources, targets, strict=True):
        name, sure = str(edit.type), "" if edit.confidence is None else f"{edit.confidence:4.0%}"
        if edit.relation:
            sure += f"  {edit.relation.replace('_', ' ')}"
        for a, b in zip_longest(source, target, fillvalue=""):
            yield edit.type, f"  {name:3}  {_padded(a, left)}  {_padded(b, right)}  {sure}".rstrip()
            name = sure = ""
        if edit.reasons:
            yield from _note(_reasons(edit), columns, indent=9)
    for absence in row.absences or ():
        yield from _note(str(absence), columns, indent=2)


def _in_reading_order(alignment: Alignment) -> list[Edit]:
    """In the source's order, each insertion just before the target's next aligned phrase."""
    starts: dict[int, tuple[int, int]] = {}
    following = len(alignment.source)
    for edit in sorted((e for e in alignment.edits if e.target), key=lambda e: e.target or ())[
        ::-1
    ]:
        following = edit.source[0] if edit.source else following
        starts[id(edit)] = following, (edit.target or (0, 0))[0]
    return sorted(alignment.edits, key=lambda e: starts.get(id(e)) or ((e.source or (0,))[0], 0))


def _merged(edits: list[Edit]) -> list[Edit]:
    """Adjacent deletions as one, and so insertions, unless each shows its reasons."""
    found: list[Edit] = []
    for edit in edits:
        last = found[-1] if found and found[-1].type == edit.type and not edit.reasons else None
        side = {"DEL": "source", "INS": "target"}.get(edit.type)
        if last and side and getattr(last, side)[1] == getattr(edit, side)[0]:
            span = getattr(last, side)[0], getattr(edit, side)[1]
            merged: dict[str, Any] = {side: span, f"{side}_parts": (span,)}
            found[-1] = replace(last, **merged)
        else:
            found.append(edit)
    return found


def _reasons(edit: Edit) -> str:
    shown = [f"{name}\xa0{value:+.2f}" for name, value in edit.reasons[:_MOST_REASONS]]
    if rest := edit.reasons[_MOST_REASONS:]:
        shown.append(f"{len(rest)}\xa0more\xa0{sum(value for _, value in rest):+.2f}")
    return f"{edit.score:.2f} = {', '.join(shown)}"


def _note(text: str, columns: int, indent: int) -> Iterator[tuple[str, str]]:
    first, later = " " * indent, " " * (indent + 2)
    for line in textwrap.wrap(
        printable(text), columns, initial_indent=first, subsequent_indent=later
    ):
        yield "note", line.replace("\xa0", " ")


def _wrapped(text: Text, parts: tuple[Span, ...], room: int) -> list[str]:
    phrase = " ".join(" … ".join(map(text.phrase, parts)).split())
    # A token of invisible characters would look like a gap.
    shown = printable(phrase) if _width(phrase) else ascii(phrase)[1:-1]
    return textwrap.wrap(shown, room, break_on_hyphens=False) or [""]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    visible = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - _width(text))
