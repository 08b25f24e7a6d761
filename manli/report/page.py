"""Many alignments as one page that loads nothing else."""

import base64
import hashlib
import tempfile
from collections import Counter
from collections.abc import Iterable
from typing import IO, NamedTuple

from manli.report.card import card
from manli.report.markup import asset, escape, legend
from manli.report.rows import Comparison, Row, compare


class _Place(NamedTuple):
    """Where a pair's HTML waits on disk. Sorting puts the worst first, then the input's order."""

    badness: tuple[float, int]
    start: int
    size: int


def write_page(rows: Iterable[Row], stream: IO[str], *, title: str = "Alignments") -> None:
    """Write the rows to a UTF-8 text stream, those that differ most from their gold first.

    Only a few numbers per row stay in memory. If `rows` raises an error, the rows before it
    still make a whole page, which says that it stops short.
    """
    places: list[_Place] = []
    totals: Counter[str] = Counter()
    complete = False
    with tempfile.TemporaryFile() as spool:
        try:
            for position, row in enumerate(rows):
                comparison = compare(row)
                start, size = spool.tell(), spool.write(card(row, position, comparison).encode())
                badness = (comparison.f1, -comparison.errors) if comparison else (2, 0)
                places.append(_Place(badness, start, size))
                totals.update(_counts(row, comparison))
            complete = True
        finally:
            if complete or places:
                stream.write(_opening(title, totals, complete))
                for _, start, size in sorted(places):
                    spool.seek(start)
                    stream.write(spool.read(size).decode())
                stream.write(_closing())


def _counts(row: Row, comparison: Comparison | None) -> dict[str, int]:
    counts = {"pairs": 1, "skipped": int(row.alignment is None)}
    if comparison:
        counts["gold"] = 1
        counts["matching"] = int(row.alignment is not None and not comparison.errors)
        counts["missed"], counts["wrong"] = len(comparison.missed), len(comparison.wrong)
    return counts


def _summary(totals: Counter[str], complete: bool) -> str:
    facts = [f"<b>{totals['pairs']:,}</b> {'pair' if totals['pairs'] == 1 else 'pairs'}"]
    if totals["skipped"]:
        facts.append(f"<b>{totals['skipped']:,}</b> skipped")
    if totals["gold"]:
        facts.append(f"<b>{totals['matching']:,}</b> matching the gold")
        facts.append(f"links: <b>{totals['missed']:,}</b> missed, <b>{totals['wrong']:,}</b> wrong")
    if not complete:
        facts.append("<b>stopped before the end of the input</b>")
    return " · ".join(facts)


def _style() -> str:
    return asset("texts.css") + asset("page.css")


def _script() -> str:
    return asset("views.js") + asset("page.js")


def _policy() -> str:
    """Lets the browser run our own style and script, and nothing else from anywhere."""
    style, script = (
        base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
        for source in (_style(), _script())
    )
    return (
        f"default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )


def _opening(title: str, totals: Counter[str], complete: bool) -> str:
    keys, worst = legend(), ""
    if totals["gold"]:
        keys += (
            '<span class="key missed">missed link</span><span class="key wrong">wrong link</span>'
        )
        worst = '<option value="written">worst first</option>'
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_policy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel="icon" href="data:,">
<style>{_style()}</style>
</head>
<body class="manli">
<header id="top">
<h1>{escape(title)}</h1>
<p id="summary">{_summary(totals, complete)}</p>
<label>Order <select id="order" autocomplete="off">{worst}
<option value="position">as in the input</option>
<option value="confidence">least confident first</option></select></label>
<div class="legend">{keys}</div>
<p id="help">Point at a phrase to see its partner, and click for its reasons.
Or <kbd>Tab</kbd> to a text: <kbd>←</kbd> <kbd>→</kbd> move, <kbd>↑</kbd> <kbd>↓</kbd> cross over,
<kbd>Enter</kbd> explains.</p>
</header>
<main>
"""


def _closing() -> str:
    return f"""</main>
<div id="status" role="status"></div>
<script>{_script()}</script>
</body>
</html>
"""
