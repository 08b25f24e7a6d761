"""Footnotes and endnotes: a raised mark in the text, and lines lower down that start with it."""

import re
from dataclasses import replace

from manli.documents.marks import NOTE, PLAIN
from manli.documents.pdf.page import Box, Line, Run

_MARK = re.compile(r"\d{1,3}|[ivxl]{1,6}|[*†‡]")


class Notes:
    def __init__(self, body_size: float) -> None:
        self._body_size = body_size
        self._calls: dict[str, tuple[Run, int]] = {}
        self.found: list[tuple[str, list[Line]]] = []

    def without_notes(self, rows: list[Line], rules: list[Box], page: int) -> list[Line]:
        """Of one column. The marks that call its notes are rewritten in their lines."""
        body: list[Line] = []
        note = None
        for k, row in enumerate(rows):
            above = rows[k - 1].y if k else row.y - 3 * row.size
            ruled = any(_parts_notes(rule, above, row) for rule in rules)
            small = row.size < 0.95 * self._body_size
            mark = _MARK.match(row.text)
            call = self._calls.get(mark[0]) if mark else None
            if mark and call and len(row.text) > mark.end():
                raised = row.runs[0].look.shift > 0
                near = call[1] == page or not mark[0].isdigit()
                if raised or near and (note is not None or ruled or small and k):
                    run, _ = self._calls.pop(mark[0])
                    run.text, run.look, run.address = NOTE, PLAIN, ""
                    self.found.append((mark[0], note := [_without(row, mark.end())]))
                    continue
            if note is None and ruled and small and self.found and row.text[0].islower():
                note = self.found[-1][1]
            if note is not None and abs(row.size - note[-1].size) < 0.3:
                note.append(row)
            else:
                note = None
                body.append(row)
        return body

    def note_calls(self, lines: list[Line], page: int) -> None:
        """A digit before it makes a mark more likely an exponent, so any other wins."""
        calls = [
            (line.runs[k - 1].text[-1:].isdigit(), run.text, (run, page))
            for line in lines
            for k, run in enumerate(line.runs)
            if k and run.look.shift > 0 and _MARK.fullmatch(run.text)
        ]
        for _, mark, call in sorted(calls, key=lambda call: not call[0]):
            self._calls[mark] = call


def _parts_notes(rule: Box, above: float, row: Line) -> bool:
    short = 40 < rule.right - rule.left < 220 and abs(rule.left - row.left) < 30
    return short and above + 0.3 * row.size < rule.top < row.y - 0.6 * row.size


def _without(row: Line, length: int) -> Line:
    runs = []
    for run in row.runs:
        runs.append(replace(run, text=run.text[length:]))
        length = max(length - len(run.text), 0)
    return replace(row, runs=runs)
