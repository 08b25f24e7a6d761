"""Joining lines into paragraphs, over the ends of columns and pages too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from manli.documents import marks
from manli.documents.drafts import Piece
from manli.documents.outline import MARKER
from manli.documents.pdf.hints import Hints
from manli.documents.pdf.page import Line, Run

_STOP = re.compile(r"[.!?:;][\"'”’)\]]*\d?$")
_LEADER = re.compile(r"(?<![. ·])(?: ?[.·]){5,}+\s*(?:\d{1,4}|[ivxl]{1,6})$")
_BULLET = re.compile(r"[\ue000-\uf8ff§➢❖►o](?=\t)|[\ue000-\uf8ff➢❖►](?= )")
_PRIVATE = re.compile("[\uf020-\uf0ff]")
# Where the document has no other example, these keep their hyphen.
_PREFIXES = frozenset({"non", "self", "well", "half", "cross", "all", "quasi", "third", "long"})


@dataclass
class Paragraph:
    lines: list[Line]
    right: float
    """The edge of the column in which its last line stands."""


def continues(paragraph: Paragraph, line: Line, spacing: float | None, hints: Hints) -> bool:
    """`spacing` is that of the lines in a paragraph, or None at the top of a column."""
    above = paragraph.lines[-1]
    end, start = above.text, line.text
    tail = " ".join(each.text for each in paragraph.lines[-2:])
    if (known := hints.runs_on(tail, start)) is not None:
        return known
    if above.fixed_pitch and line.fixed_pitch:
        return True
    marker = MARKER.match(start)
    if _BULLET.match(start) or marker and ("\t" in marker["gap"] or marker["bullet"] == "•"):
        return False
    if abs(above.size - line.size) > 0.08 * line.size or _LEADER.search(end):
        return False
    if spacing is not None and line.y - above.y > 1.15 * spacing * line.size:
        return False
    stopped = bool(_STOP.search(end))
    if (
        marker
        and (marker["bullet"] or marker["close"])
        and (stopped or end.endswith(("and", "or")))
    ):
        return False
    if start[0].islower() and not stopped and not marker:
        return True
    if above.right + line.first_word + 0.6 * line.size < paragraph.right:
        return False
    if above.bold != line.bold and (stopped or len(paragraph.lines) == 1):
        return False
    shift = line.left - above.left if spacing is not None else 0
    return not (stopped and len(paragraph.lines) > 1 and abs(shift) > 0.8 * line.size)


def pieces_of(lines: list[Line], hints: Hints, code: bool = False) -> list[Piece]:
    runs = list(lines[0].runs)
    for above, line in pairwise(lines):
        broken = re.search(r"(?<!\w)(\w+)-$", above.text[-60:])
        rest = re.match(r"\w+", line.text)
        typed_break = hints.breaks_line(above.text, line.text)
        if typed_break or code and not hints.runs_on(above.text, line.text):
            runs.append(Run("\n"))
        elif broken and not code and rest and rest[0] not in ("and", "or"):
            if not _keeps_hyphen(broken[1], rest[0], above.text, hints):
                runs[-1] = replace(runs[-1], text=runs[-1].text[:-1])
        elif not hints.is_glued(above.text, line.text):
            runs.append(Run(" "))
        runs += line.runs
    if bullet := _BULLET.match(lines[0].text):
        runs[0] = replace(runs[0], text="•" + runs[0].text[bullet.end() :])
    runs = [
        replace(run, text=_PRIVATE.sub(lambda sign: hints.symbol(sign[0]), run.text))
        for run in runs
    ]
    # A table of contents gives page numbers.
    runs[-1] = replace(runs[-1], text=_LEADER.sub("", runs[-1].text))
    return list(marks.marked(_with_addresses(_bridged(runs))))


def _keeps_hyphen(start: str, end: str, line: str, hints: Hints) -> bool:
    if (known := hints.keeps_hyphen(start, end)) is not None:
        return known
    in_compound = line[: -len(start) - 1].endswith("-")
    plain = start.isalpha() and end.isalpha() and len(start) > 1 < len(end)
    same_case = end.isupper() if start.isupper() else end.islower()
    return not (plain and same_case) or in_compound or start.lower() in _PREFIXES


def _bridged(runs: list[Run]) -> list[Run]:
    """A space between two struck or linked words is struck or linked too."""
    for k in range(1, len(runs) - 1):
        before, after = runs[k - 1], runs[k + 1]
        if runs[k].text.isspace() and (before.look, before.address) == (after.look, after.address):
            runs[k] = replace(runs[k - 1], text=runs[k].text)
    return runs


def _with_addresses(runs: list[Run]) -> Iterator[tuple[Piece, marks.Look]]:
    for address, group in groupby(runs, key=lambda run: run.address):
        linked = list(group)
        yield from ((Piece(run.text), run.look) for run in linked)
        if shown := address and marks.shown_address("".join(run.text for run in linked), address):
            yield Piece(shown, unprinted=True), marks.PLAIN
