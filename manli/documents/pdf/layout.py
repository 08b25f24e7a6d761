"""From the lines of all pages to the tree."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise

from manli.documents.assembling import from_file
from manli.documents.document import Document
from manli.documents.drafts import Draft, Piece
from manli.documents.outline import outlined
from manli.documents.pdf.columns import regions
from manli.documents.pdf.flow import Flow
from manli.documents.pdf.hints import Hints
from manli.documents.pdf.margins import margin_lines
from manli.documents.pdf.notes import Notes
from manli.documents.pdf.page import Line, Page, Run, joined, rows_of
from manli.documents.pdf.paragraphs import pieces_of
from manli.documents.pdf.tables import Table, ruled_tables


def laid_out(pages: list[Page], other: Document | None = None) -> Document:
    """`other` is the version that this one will be compared with."""
    again = partial(laid_out, pages)
    pages = [replace(page, lines=_copies(page.lines)) for page in pages]
    lines = [line for page in pages for line in page.lines]
    hints = Hints((line.text for line in lines), other)
    size, typewritten = _body_type(lines)
    tables = [list(ruled_tables(page)) for page in pages]
    tabled = {line for found in tables for table in found for line in table.lines()}
    margins = margin_lines(pages, hints, tabled)
    flow, notes = Flow(hints, size, _spacing(pages, size)), Notes(size)
    for line in lines if typewritten or not hints.may_have_code else ():
        line.fixed_pitch = False
    seen = Counter(
        (picture.digest, round(box.top)) for page in pages for box, picture in page.pictures
    )
    for number, (page, ruled) in enumerate(zip(pages, tables, strict=True)):
        notes.note_calls(page.lines, number)
        standing = {_stand_in(table): table for table in ruled}
        free = [line for line in page.lines if line not in margins and line not in tabled]
        for region in regions([*_with_drop_caps(free, size), *standing]):
            rows = rows_of(region)
            whole = [joined(row) for row in rows]
            kept = set(notes.without_notes(whole, page.rules, number))
            rows = [row for row, line in zip(rows, whole, strict=True) if line in kept]
            flow.add(rows, standing, _right_edge(region, page, len(region) >= len(free)))
        flow.asides += [line for line in page.askew if line not in margins]
        for box, picture in page.pictures:
            # A logo on every page is one picture, however many pages there are.
            if seen.pop((picture.digest, round(box.top)), 0):
                flow.attach(picture)
    drafts = outlined(flow.drafts())
    drafts += [Draft("note", pieces_of(lines, hints), label=mark) for mark, lines in notes.found]
    heads = dict.fromkeys(margins.values())
    drafts += [Draft("note", [Piece(words)], margin=True) for words in heads]
    return replace(from_file(drafts, "pdf"), read_beside=again)


def _copies(lines: list[Line]) -> list[Line]:
    return [replace(line, runs=[replace(run) for run in line.runs]) for line in lines]


def _body_type(lines: list[Line]) -> tuple[float, bool]:
    """Its size, and whether it is a typewriter's, so that code cannot be known by that."""
    letters: Counter[tuple[float, bool]] = Counter()
    for line in lines:
        letters[line.size, line.fixed_pitch] += len(line.text)
    return max(letters, key=letters.__getitem__, default=(10, False))


def _spacing(pages: list[Page], size: float) -> float:
    """From line to line in a paragraph, in units of the size of the type."""
    steps = Counter(
        round((below.y - above.y) / size, 2)
        for page in pages
        for above, below in pairwise(page.lines)
        if above.size == below.size == size and 0.9 * size < below.y - above.y < 3 * size
        if below.text[0].islower()
    )
    return max(steps, key=steps.__getitem__, default=1.3)


def _stand_in(table: Table) -> Line:
    """A line that keeps the table's place in the order of reading."""
    first = min(table.lines(), key=lambda line: line.order)
    left, top, right, _ = table.box
    return Line([Run("a ruled table")], left, right, top + first.size, first.size, first.order)


def _with_drop_caps(lines: list[Line], size: float) -> list[Line]:
    """A large first letter is put back on the first of the lines beside it."""
    for cap in [line for line in lines if len(line.text) == 1 and line.size > 1.8 * size]:
        beside = [
            line
            for line in lines
            if cap.y - cap.size < line.y <= cap.y + 1 and -1 < line.left - cap.right < cap.size / 2
        ]
        if len(beside) > 1:
            min(beside, key=lambda line: line.y).runs.insert(0, cap.runs[0])
            for line in beside:
                line.left = cap.left
            lines.remove(cap)
    return lines


def _right_edge(region: list[Line], page: Page, alone: bool) -> float:
    """If no line is long, the margins are taken to be equal."""
    ends = sorted((line.right for line in region), reverse=True)
    mirrored = page.width - min(line.left for line in region)
    reached = sum(end > ends[0] - 30 for end in ends) > 2
    if alone and not reached and ends[0] < mirrored:
        return mirrored
    # A line or two may stick out.
    return ends[len(ends) // 15]
