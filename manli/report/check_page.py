"""The page of ``manli check``: each text's claims, worst first, beside its source."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import IO, TYPE_CHECKING, Protocol

from manli.report.cards import Card, Overview, card_heading, skipped_card, write_cards
from manli.report.frame import STEP_BUTTONS, Frame
from manli.report.markup import counted

if TYPE_CHECKING:
    from manli.checking import Evidence

_FRAME = Frame(
    styles=("check.css",),
    scripts=("cards.js", "check.js"),
    help="Click a claim to see its evidence in the source.",
    keys="<kbd>n</kbd> and <kbd>p</kbd> go to the next and the previous claim.",
    buttons=f'<button id="back" hidden>Back to list</button>{STEP_BUTTONS}',
)
_LEGEND = (
    '<span class="key"><mark class="conflict">conflict</mark> the source says otherwise</span>'
    '<span class="key"><mark class="unsupported">unsupported</mark> the source does not say</span>'
    '<span class="key"><mark class="sample">evidence</mark> for the chosen claim</span>'
    '<span class="key"><mark class="unchecked">not checked</mark> asserts nothing</span>'
)


class CheckResult(Protocol):
    """A pair with its evidence, or with the error for which it was skipped."""

    @property
    def id(self) -> str: ...
    @property
    def label(self) -> object: ...
    @property
    def evidence(self) -> Evidence | None: ...
    @property
    def error(self) -> object: ...


def write_check_page(
    results: Iterable[CheckResult], stream: IO[str], *, title: str = "Check"
) -> None:
    """Write the results to a UTF-8 text stream, the least supported text first."""
    cards = (_card(result, position) for position, result in enumerate(results))
    write_cards(cards, stream, _FRAME, title, _overview)


def _card(result: CheckResult, position: int) -> Card:
    # Not at the top, or every other page would wait for the whole of the checker to load.
    from manli.report.check_card import check_card, severity

    heading, evidence = card_heading(result.id, result.label), result.evidence
    if evidence is None:
        # Nothing is known to back it, and the reader should not overlook that.
        return Card(skipped_card(heading, position, result.error), (-1, 0), {"skipped": 1})
    verdicts: Counter[str] = Counter(claim.verdict for claim in evidence.claims)
    html = check_card(evidence, heading, position)
    if not verdicts:
        # It is no fault, but it is less than a text whose claims are all supported.
        return Card(html, (1.5, 0), {"unanswered": 1})
    return Card(html, severity(evidence), verdicts)


def _overview(totals: Counter[str]) -> Overview:
    from manli.checking.describing import NOTHING_TO_CHECK, VERDICT_WORDS

    claims = counted(sum(totals[verdict] for verdict in VERDICT_WORDS), "claim")
    shares = [
        f"<b>{totals[verdict]:,}</b> {words}"
        for verdict, words in VERDICT_WORDS.items()
        if totals[verdict]
    ]
    listed = f"{claims}: {', '.join(shares)}" if shares else claims
    facts = [f'<span id="tally">{listed}</span>']
    if totals["unanswered"]:
        facts.insert(
            0,
            f'<span id="unanswered"><b>{totals["unanswered"]:,}</b> with {NOTHING_TO_CHECK}</span>',
        )
    return Overview(facts, _LEGEND, {"written": "worst first", "position": "as in the input"})
