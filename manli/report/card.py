"""One pair's part of the page. The script builds its other views from ``data-pair``."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from manli.alignment import Alignment, Link
from manli.report.markup import Marks, escape, texts
from manli.report.rows import Comparison, Row

_FAINTEST_LINK_SCORE = 0.05
_LINKS_SHOWN_OPEN = 12


def card(row: Row, position: int, comparison: Comparison | None) -> str:
    heading = f"<h2>Pair {escape(row.id)}</h2>"
    if row.label is not None:
        heading += f'<span class="label">{escape(row.label)}</span>'
    alignment = row.alignment
    if alignment is None:
        reason = escape(row.error or "no alignment")
        return (
            f'<article class="skipped" data-position="{position}" data-confidence="0">'
            f"<header>{heading}</header><p><b>Skipped:</b> {reason}</p></article>\n"
        )
    confidences = [edit.confidence for edit in alignment.edits if edit.confidence is not None]
    data = json.dumps(_data(row, alignment, comparison), separators=(",", ":"))
    return (
        f'<article data-position="{position}" data-confidence="{min(confidences, default=1):.3f}"'
        f' data-pair="{escape(data)}"><header>{heading}{_facts(alignment, comparison)}'
        '<span class="views"><button data-view="edits" aria-expanded="false">Edits</button>'
        '<button data-view="matrix" aria-expanded="false">Matrix</button></span></header>'
        f"{texts(alignment, lambda edit: '', _marks(comparison))}"
        f"{_mistakes(alignment, comparison)}{_absences(row)}</article>\n"
    )


def _facts(alignment: Alignment, comparison: Comparison | None) -> str:
    facts = [f"score {alignment.score:.2f}"]
    if not alignment.optimal:
        facts.append("not proved optimal")
    if comparison and comparison.errors:
        facts.insert(0, f"<b>F1 {100 * comparison.f1:.0f}</b>")
    elif comparison:
        facts.insert(0, "<b>✓ matches the gold</b>")
    return f'<span class="facts">{" · ".join(facts)}</span>'


def _marks(comparison: Comparison | None) -> Marks:
    marks: dict[tuple[str, int], str] = defaultdict(str)
    if comparison:
        for name, links in (("missed", comparison.missed), ("wrong", comparison.wrong)):
            for place in {("source", i) for i, _ in links} | {("target", j) for _, j in links}:
                marks[place] += f" {name}"
    return marks


def _mistakes(alignment: Alignment, comparison: Comparison | None) -> str:
    if comparison is None:
        return ""
    source, target = alignment.source.tokens, alignment.target.tokens
    parts = []
    for name, links in (("missed", comparison.missed), ("wrong", comparison.wrong)):
        if links:
            items = _items(((i, j), f"{source[i]} – {target[j]}") for i, j in links)
            shown = " open" if len(links) <= _LINKS_SHOWN_OPEN else ""
            parts.append(
                f'<details class="links {name}"{shown}><summary>{len(links):,} {name}</summary>'
                f"{items}</details>"
            )
    return "".join(parts)


def _absences(row: Row) -> str:
    if not row.absences:
        return ""
    items = _items((absence.link, str(absence)) for absence in row.absences)
    return f'<details class="links absent"><summary>Why not linked</summary>{items}</details>'


def _items(links: Iterable[tuple[Link, str]]) -> str:
    items = "".join(f'<li data-link="{i:d}-{j:d}">{escape(text)}</li>' for (i, j), text in links)
    return f"<ul>{items}</ul>"


def _data(row: Row, alignment: Alignment, comparison: Comparison | None) -> dict[str, Any]:
    data: dict[str, Any] = {
        "edits": [
            [
                edit.type,
                _pair(edit.source),
                _pair(edit.target),
                _short(edit.score),
                _short(edit.confidence),
                [[name, _short(value)] for name, value in edit.reasons],
            ]
            for edit in alignment.edits
        ]
    }
    if comparison:
        data["missed"] = [_pair(link) for link in comparison.missed]
        data["wrong"] = [_pair(link) for link in comparison.wrong]
        data["possible"] = [_pair(link) for link in sorted(row.possible or ())]
    if (scores := alignment.link_scores) is not None:
        rows, columns = (scores >= _FAINTEST_LINK_SCORE).nonzero()
        cells = zip(rows.tolist(), columns.tolist(), strict=True)
        data["shades"] = [[i, j, _short(scores[i, j])] for i, j in cells]
    return data


def _pair(numbers: tuple[int, int] | None) -> list[int] | None:
    return None if numbers is None else [int(number) for number in numbers]


def _short(value: float | None) -> float | None:
    """JSON has no infinity."""
    return round(float(value), 3) if value is not None and math.isfinite(value) else None
