"""The page of ``manli decode``: many alignments, and how they differ from their gold links."""

from collections import Counter
from collections.abc import Iterable
from typing import IO

from manli.report.alignment_card import alignment_card
from manli.report.alignment_texts import legend, marks_used
from manli.report.cards import Card, Overview, write_cards
from manli.report.frame import Frame
from manli.report.shown_pair import ShownPair, grade_links

_FRAME = Frame(
    styles=("texts.css", "alignment.css"),
    scripts=("cards.js", "links.js", "alignment_views.js", "alignment.js"),
    help="Click a phrase for its partner and its reasons.",
    keys="Or <kbd>Tab</kbd> to a text: <kbd>←</kbd> <kbd>→</kbd> move,"
    " <kbd>↑</kbd> <kbd>↓</kbd> cross over, <kbd>Enter</kbd> explains.",
    buttons='<button id="partner" hidden>To partner</button>'
    '<button id="close" hidden>Close</button>',
)


def write_page(pairs: Iterable[ShownPair], stream: IO[str], *, title: str = "Alignments") -> None:
    """Write the pairs to a UTF-8 text stream, those that differ most from their gold first."""
    cards = (_card(pair, position) for position, pair in enumerate(pairs))
    write_cards(cards, stream, _FRAME, title, _overview)


def _card(pair: ShownPair, position: int) -> Card:
    graded = grade_links(pair)
    counts = {"skipped": int(pair.alignment is None)}
    if pair.alignment is not None:
        counts |= marks_used(pair.alignment)
    if graded:
        counts["gold"] = 1
        counts["matching"] = int(pair.alignment is not None and not graded.errors)
        counts["missed"], counts["wrong"] = len(graded.missed), len(graded.wrong)
    rank = (graded.f1, -graded.errors) if graded else (2, 0)
    return Card(alignment_card(pair, position, graded), rank, counts)


def _overview(totals: Counter[str]) -> Overview:
    orders = {"position": "as in the input", "confidence": "least confident first"}
    marks = legend(gaps=bool(totals["gaps"]), relations=bool(totals["relations"]))
    if not totals["gold"]:
        return Overview([], marks, orders)
    facts = [
        f"<b>{totals['matching']:,}</b> matching the gold",
        f"links: <b>{totals['missed']:,}</b> missed, <b>{totals['wrong']:,}</b> wrong",
    ]
    keys = '<span class="key missed">missed link</span><span class="key wrong">wrong link</span>'
    return Overview(facts, marks + keys, {"written": "worst first", **orders})
