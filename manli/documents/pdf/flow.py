"""The columns of all pages, one after another, as paragraphs, headings and tables."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from manli.documents.drafts import Draft, Piece
from manli.documents.outline import outlined
from manli.documents.pdf.hints import Hints
from manli.documents.pdf.page import Line, joined, rows_of
from manli.documents.pdf.paragraphs import Paragraph, continues, pieces_of
from manli.documents.pdf.spaced_tables import with_tables
from manli.documents.pdf.tables import Cell, Table
from manli.documents.plain import has_header
from manli.documents.tree import Attachment

_LONGEST_HEADING = 200


class Flow:
    def __init__(self, hints: Hints, size: float, spacing: float) -> None:
        self._hints, self._size, self._spacing = hints, size, spacing
        self._blocks: list[Paragraph | Table] = []
        self._attachments: dict[int, list[Attachment]] = {}
        self.asides: list[Line] = []

    def add(self, rows: list[list[Line]], ruled: dict[Line, Table], right: float) -> None:
        """One column. `ruled` has the tables that some of its lines stand for."""
        at_top = True
        for has_rules, group in groupby(rows, key=lambda row: not ruled.keys().isdisjoint(row)):
            for part in (
                _ruled(group, ruled) if has_rules else with_tables(list(group), self._hints)
            ):
                if isinstance(part, Table):
                    self._add_table(part, at_top)
                else:
                    self._add_line(self._blocks, part, right, at_top)
                # The rest of a row may come before the rest of its table.
                at_top = at_top and isinstance(self._blocks[-1], Table) and isinstance(part, list)

    def attach(self, attachment: Attachment) -> None:
        self._attachments.setdefault(max(len(self._blocks) - 1, 0), []).append(attachment)

    def drafts(self) -> list[Draft]:
        drafts = [self._table(b) if isinstance(b, Table) else self._text(b) for b in self._blocks]
        sizes = sorted({draft.level for draft in drafts if draft.kind == "heading"}, reverse=True)
        for k, draft in enumerate(drafts):
            draft.attachments = self._attachments.get(k, [])
            draft.level = sizes.index(draft.level) + 1 if draft.kind == "heading" else 0
        return [*drafts, *(Draft("paragraph", [Piece(line.text)]) for line in self.asides)]

    def _add_line(self, blocks: list[Any], row: list[Line], right: float, at_top: bool) -> None:
        line, last = joined(row), blocks[-1] if blocks else None
        if isinstance(last, Table) and (cell := self._unfinished(last, line, at_top)):
            cell.lines.append(replace(line, y=cell.lines[-1].y + self._spacing * line.size))
            return
        spacing = None if at_top else self._spacing
        if not (isinstance(last, Paragraph) and continues(last, line, spacing, self._hints)):
            blocks.append(last := Paragraph([], right))
        last.lines.append(line)
        last.right = right

    def _unfinished(self, table: Table, line: Line, at_top: bool) -> Cell | None:
        """The cell of the last row that this line goes on with, over the end of a page."""
        cells = [cell for cell in table.rows[-1] if cell.lines]
        known = [self._hints.runs_on(cell.lines[-1].text, line.text) for cell in cells]
        if True in known:
            return cells[known.index(True)]
        goes_on = at_top and line.text[0].islower() and False not in known
        return max(cells, key=lambda cell: len(cell.lines)) if goes_on and cells else None

    def _add_table(self, table: Table, at_top: bool) -> None:
        """One that goes on from the last page may repeat its headings, and finish a row."""
        last = self._blocks[-1] if self._blocks else None
        if not (at_top and isinstance(last, Table) and _width(last) == _width(table)):
            self._blocks.append(table)
            return
        rows = table.rows[_words(table.rows[0]) == _words(last.rows[0]) :]
        if rows and self._is_rest_of(last.rows[-1], rows[0]):
            for above, below in zip(last.rows[-1], rows.pop(0), strict=True):
                drop = last.box.bottom - table.box.top
                above.lines += [replace(line, y=line.y + drop) for line in below.lines]
        last.rows += rows
        last.box = table.box

    def _is_rest_of(self, above: list[Cell], below: list[Cell]) -> bool:
        if [cell.columns for cell in above] != [cell.columns for cell in below]:
            return False
        pairs = [(a, b) for a, b in zip(_words(above), _words(below), strict=True) if b]
        if any(self._hints.runs_on(*pair) for pair in pairs):
            return True
        return not below[0].lines and all(a and b[0].islower() for a, b in pairs)

    def _text(self, paragraph: Paragraph) -> Draft:
        lines = paragraph.lines
        if all(line.fixed_pitch for line in lines):
            return Draft("code", pieces_of(lines, self._hints, code=True))
        draft = Draft("paragraph", pieces_of(lines, self._hints))
        text, size = draft.text, lines[0].size
        stands_out = size > 1.12 * self._size or all(line.bold for line in lines)
        if stands_out and len(text) < _LONGEST_HEADING and not text.endswith((".", ",", ";")):
            draft.kind, draft.level = "heading", round(size)
        return draft

    def _table(self, table: Table) -> Draft:
        rows = [Draft("row", children=[self._cell(cell) for cell in row]) for row in table.rows]
        rows[0].header = has_header(rows)
        return Draft("table", children=rows)

    def _cell(self, cell: Cell) -> Draft:
        paragraphs: list[Paragraph] = []
        for row in rows_of(cell.lines):
            self._add_line(paragraphs, row, cell.right, at_top=False)
        blocks = [Draft("paragraph", pieces_of(each.lines, self._hints)) for each in paragraphs]
        return Draft("cell", columns=cell.columns).hold(outlined(blocks) if blocks[1:] else blocks)


def _ruled(rows: Iterable[list[Line]], ruled: dict[Line, Table]) -> Iterator[Table | list[Line]]:
    for row in rows:
        yield from (ruled[line] for line in row if line in ruled)
        if beside := [line for line in row if line not in ruled]:
            yield beside


def _width(table: Table) -> int:
    return max(cell.columns[1] for row in table.rows for cell in row)


def _words(row: list[Cell]) -> list[str]:
    return [" ".join(line.text for line in cell.lines) for cell in row]
