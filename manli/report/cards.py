"""A page of many pairs, each on a card, written worst first without holding them in memory."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import IO, NamedTuple

from manli.report.frame import Frame
from manli.report.markup import counted, escape


class Card(NamedTuple):
    html: str
    rank: tuple[float, float]
    """The lowest comes first, and equals keep the input's order."""
    counts: Mapping[str, int]
    """What it adds to the page's totals. A skipped pair counts as ``skipped``."""


class Overview(NamedTuple):
    """What a kind of page says above its cards, as HTML."""

    facts: list[str]
    legend: str
    orders: dict[str, str]
    """Each order's name, by the cards' data attribute to sort on; ``written`` is by rank."""


def write_cards(
    cards: Iterable[Card],
    stream: IO[str],
    frame: Frame,
    title: str,
    overview: Callable[[Counter[str]], Overview],
) -> None:
    """If `cards` raises an error, those before it still make a whole page, which says so."""
    spooled: list[tuple[tuple[float, float], int, int]] = []
    totals: Counter[str] = Counter()
    complete = False
    with tempfile.TemporaryFile() as spool:
        try:
            for card in cards:
                spooled.append((card.rank, spool.tell(), spool.write(card.html.encode())))
                totals.update(card.counts, pairs=1)
            complete = True
        finally:
            if complete or spooled:
                facts, legend, orders = overview(totals)
                facts = [*_pair_counts(totals), *facts]
                if not complete:
                    facts.append("<b>stopped before the end of the input</b>")
                controls = _controls(orders) if totals["pairs"] > 1 else ""
                stream.write(frame.opening(title, facts, controls, legend))
                for _, start, size in sorted(spooled):
                    spool.seek(start)
                    stream.write(spool.read(size).decode())
                stream.write(frame.closing())


def card_heading(pair_id: str, label: object) -> str:
    shown = "" if label is None else f'<span class="label searched">{escape(label)}</span>'
    name = escape(pair_id)
    return f'<h2 class="searched" data-words="{name}">Pair {name}</h2>{shown}'


def skipped_card(heading: str, position: int, error: object) -> str:
    return (
        f'<article class="skipped" data-position="{position}" data-confidence="0">'
        f"<header>{heading}</header><p><b>Skipped:</b> "
        f'<span class="searched">{escape(error)}</span></p>'
        "</article>\n"
    )


def _pair_counts(totals: Counter[str]) -> list[str]:
    skipped = [f"<b>{totals['skipped']:,}</b> skipped"] if totals["skipped"] else []
    return [counted(totals["pairs"], "pair"), *skipped]


def _controls(orders: Mapping[str, str]) -> str:
    options = "".join(f'<option value="{key}">{name}</option>' for key, name in orders.items())
    return (
        '<span id="found" role="status"></span><input id="search" type="search"'
        ' placeholder="Search the pairs" aria-label="Search the pairs" autocomplete="off">'
        f'<select id="order" aria-label="Order" autocomplete="off">{options}</select>'
    )
