"""One pair's part of the page. The script builds its other views from ``data-pair``."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from manli.alignment import Alignment, Link
from manli.report.alignment_texts import ShownEdit, TokenClasses, shown_edits, texts
from manli.report.cards import card_heading, skipped_card
from manli.report.markup import escape
from manli.report.reasons import main_reasons
from manli.report.shown_pair import GradedLinks, ShownPair

_FAINTEST_LINK_SCORE = 0.05
_LINKS_SHOWN_OPEN = 12


def alignment_card(pair: ShownPair, position: int, graded: GradedLinks | None) -> str:
    heading, alignment = card_heading(pair.id, pair.label), pair.alignment
    if alignment is None:
        return skipped_card(heading, position, pair.error or "no alignment")
    edits = shown_edits(alignment)
    confidences = [edit.confidence for edit in alignment.edits if edit.confidence is not None]
    data = json.dumps(_data(pair, alignment, edits, graded), separators=(",", ":"))
    return (
        f'<article data-position="{position}" data-confidence="{min(confidences, default=1):.3f}"'
        f' data-pair="{escape(data)}"><header>{heading}{_facts(alignment, graded)}'
        '<span class="views scripted">'
        '<button data-view="edits" aria-expanded="false">Edits</button>'
        '<button data-view="matrix" aria-expanded="false">Matrix</button></span></header>'
        f"{texts(alignment, edits, lambda edit: '', _token_classes(graded))}"
        f"{_mistakes(alignment, graded)}{_absences(pair)}</article>\n"
    )


def _facts(alignment: Alignment, graded: GradedLinks | None) -> str:
    facts = [f"score {alignment.score:.2f}"]
    if not alignment.optimal:
        facts.append("not proved optimal")
    if graded and graded.errors:
        facts.insert(0, f"<b>F1 {100 * graded.f1:.0f}</b>")
    elif graded:
        facts.insert(0, "<b>✓ matches the gold</b>")
    return f'<span class="facts">{" · ".join(facts)}</span>'


def _token_classes(graded: GradedLinks | None) -> TokenClasses:
    classes: dict[tuple[str, int], str] = defaultdict(str)
    if graded:
        for name, links in (("missed", graded.missed), ("wrong", graded.wrong)):
            for place in {("source", i) for i, _ in links} | {("target", j) for _, j in links}:
                classes[place] += f" {name}"
    return classes


def _mistakes(alignment: Alignment, graded: GradedLinks | None) -> str:
    if graded is None:
        return ""
    source, target = alignment.source.tokens, alignment.target.tokens
    parts = []
    for name, links in (("missed", graded.missed), ("wrong", graded.wrong)):
        if links:
            items = _items(((i, j), f"{_word(source[i])} – {_word(target[j])}") for i, j in links)
            shown = " open" if len(links) <= _LINKS_SHOWN_OPEN else ""
            parts.append(
                f'<details class="links {name}"{shown}><summary>{len(links):,} {name}</summary>'
                f"{items}</details>"
            )
    return "".join(parts)


def _absences(pair: ShownPair) -> str:
    if not pair.absences:
        return ""
    items = _items((absence.link, escape(absence)) for absence in pair.absences)
    return f'<details class="links absent"><summary>Why not linked</summary>{items}</details>'


def _word(word: str) -> str:
    return f"<bdi>{escape(word)}</bdi>"


def _items(links: Iterable[tuple[Link, str]]) -> str:
    items = "".join(f'<li data-link="{i:d}-{j:d}">{html}</li>' for (i, j), html in links)
    return f"<ul>{items}</ul>"


def _data(
    pair: ShownPair, alignment: Alignment, edits: list[ShownEdit], graded: GradedLinks | None
) -> dict[str, Any]:
    data: dict[str, Any] = {"edits": list(map(_edit_data, edits))}
    if graded:
        data["missed"] = _plain(graded.missed)
        data["wrong"] = _plain(graded.wrong)
        data["possible"] = _plain(sorted(pair.possible or ()))
    if (scores := alignment.link_scores) is not None:
        rows, columns = (scores >= _FAINTEST_LINK_SCORE).nonzero()
        cells = zip(rows.tolist(), columns.tolist(), strict=True)
        data["shades"] = [[i, j, _short(scores[i, j])] for i, j in cells]
    return data


def _edit_data(shown: ShownEdit) -> list[Any]:
    """A list and not a mapping, since a page may hold a million."""
    edit = shown.edit
    return [
        edit.type,
        _plain(edit.source_parts),
        _plain(edit.target_parts),
        _short(edit.score),
        _short(edit.confidence),
        shown.notes,
        [[topic, _short(part)] for topic, part in main_reasons(edit.reasons)],
        [[feature, _short(part)] for feature, part in edit.reasons],
    ]


def _plain(couples: Iterable[tuple[int, int]]) -> list[list[int]]:
    """JSON takes no NumPy integers."""
    return [[int(first), int(second)] for first, second in couples]


def _short(value: float | None) -> float | None:
    """JSON has no infinity."""
    return round(float(value), 3) if value is not None and math.isfinite(value) else None
