"""One checked text's part of the page: its claims, and its source with their evidence marked."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from manli.checking.describing import NOTHING_TO_CHECK, VERDICT_WORDS, Described, share
from manli.report.check_prose import Mark, MarkedDocument
from manli.report.markup import escape
from manli.text import Span

if TYPE_CHECKING:
    from manli.checking import Claim, Evidence, Quote


def severity(judged: Claim | Evidence) -> tuple[int, float]:
    """Sorts the contradicted first, then the unsupported, each by how little support it has."""
    return list(VERDICT_WORDS).index(judged.verdict), judged.support


def check_card(evidence: Evidence, heading: str, position: int) -> str:
    described, numbered = Described(evidence), list(enumerate(evidence.claims, 1))
    findings = [mark for number, claim in numbered for mark in _findings(claim, number)]
    text = MarkedDocument(described.reply, findings)
    claims = "".join(
        _claim(described, text, claim, number)
        for number, claim in sorted(numbered, key=lambda item: severity(item[1]))
    )
    title = "Claims of the text, worst first" if len(numbered) > 1 else "Text"
    claims = claims or '<p class="note">The text makes no claim.</p>'
    verdict = _verdict(evidence, "") if numbered else _NO_VERDICT
    return (
        f'<article data-position="{position}"><header>{heading}{verdict}</header>'
        f'{_question(evidence)}<div class="panes"><section class="claims"><h3>{title}</h3>{claims}'
        f"{_unchecked(described)}{_whole_text(described, findings)}</section>"
        '<section class="source"><h3>Source</h3><div class="scroller" role="region"'
        f' aria-label="Source" tabindex="0">{_source(described)}</div></section></div></article>\n'
    )


_NO_VERDICT = f'<span class="badge verdict unanswered">{NOTHING_TO_CHECK}</span>'


def _verdict(judged: Claim | Evidence, place: str) -> str:
    return (
        f'<span class="badge verdict {judged.verdict}">{VERDICT_WORDS[judged.verdict]}</span>'
        '<span class="facts" title="The probability that the source backs all of it">'
        f"{place}support {share(judged.support):.0%}</span>"
    )


def _question(evidence: Evidence) -> str:
    if not evidence.question:
        return ""
    words = f'<span class="searched" dir="auto">{escape(evidence.question)}</span>'
    return f'<p class="question"><b>Question</b> {words}</p>'


def _claim(described: Described, text: MarkedDocument, claim: Claim, number: int) -> str:
    total = len(described.evidence.claims)
    reply = described.reply
    words = _place(reply.place(claim.chars)) + text.words(reply.in_prose(claim.chars))
    findings = "".join(f'<p class="finding">{line}</p>' for line in _in_words(described, claim))
    cited = "".join(
        f'<p class="cited">{_place(described.source_place(quote))}'
        f"{escape(described.source_words(quote))}</p>"
        for quote in claim.sources
    )
    place = f"claim {number} of {total} · " if total > 1 else ""
    return (
        f'<div class="entry {claim.verdict}" data-verdict="{claim.verdict}">'
        f'<div class="claim {claim.verdict}" data-claim="{number}">{_verdict(claim, place)}'
        f'<p class="prose searched" dir="auto">{words}</p>'
        f"{findings}{cited}</div>{_account(described, claim)}</div>"
    )


def _in_words(described: Described, claim: Claim) -> list[str]:
    lines = []
    for conflict in claim.conflicts:
        objection, stated = described.objection(conflict)
        place = described.source_place(conflict.premise) if stated else ""
        lines.append(
            f"<b>{escape(conflict.kind.capitalize())}:</b> {_quoted(conflict.hypothesis.text)},"
            f" {objection}{stated and ' ' + _quoted(stated)}{place and f' ({escape(place)})'}"
        )
    if claim.sentence in claim.unsupported:
        lines.append("<b>Not in the source:</b> the claim as a whole")
    elif claim.unsupported:
        quotes = ", ".join(_quoted(quote.text) for quote in claim.unsupported)
        lines.append(f"<b>Not in the source:</b> {quotes}")
    return lines


def _account(described: Described, claim: Claim) -> str:
    rows = "".join(
        f'<tr class="{"open" if entry.by is None else "settled"}"><td>{escape(claimed)}</td>'
        f"<td>{escape(stated)}</td><td>{by}{reason and f': {escape(reason)}'}</td></tr>"
        for entry, (claimed, stated, by, reason) in zip(
            claim.account, described.account(claim), strict=True
        )
    )
    if not rows:
        return ""
    settled, total = sum(entry.by is not None for entry in claim.account), len(claim.account)
    return (
        f'<details class="account"><summary>{settled} of {total} edit{"s" * (total > 1)}'
        " accounted for</summary><table><tr><th>In the claim</th><th>In the source</th>"
        f"<th>Accounted for by</th></tr>{rows}</table></details>"
    )


def _unchecked(described: Described) -> str:
    """Headings can be seen in the text as written."""
    reply = described.reply
    listed = ", ".join(
        f"{_quoted(reply.document.prose[slice(*reply.in_prose(each.chars))])} ({each.kind})"
        for each in described.evidence.skipped
        if each.kind != "heading"
    )
    return f'<p class="not-checked"><b>Not checked:</b> {listed}</p>' if listed else ""


def _whole_text(described: Described, findings: list[Mark]) -> str:
    """The text in its own order, with what is in no claim, unless one claim is all of it."""
    evidence = described.evidence
    text = evidence.hypothesis.strip()
    if not text or [claim.sentence.text for claim in evidence.claims] == [text]:
        return ""
    marks = [
        *(Mark(claim.chars, "claim", k) for k, claim in enumerate(evidence.claims, 1)),
        *(Mark(each.chars, "unchecked", kind=each.kind) for each in evidence.skipped),
        *findings,
    ]
    words = MarkedDocument(described.reply, marks).html()
    return f'<details class="whole"><summary>The text as written</summary>{words}</details>'


def _source(described: Described) -> str:
    evidence, marks = described.evidence, defaultdict(list)
    if not evidence.premise.strip():
        return '<p class="note">The source is empty.</p>'
    for number, claim in enumerate(evidence.claims, 1):
        conflicts = [conflict for conflict in claim.conflicts if conflict.kind != "citation"]
        for quote in (*claim.sources, *(conflict.sentence for conflict in conflicts)):
            marks[described.source_of(quote)].append(Mark(_chars(quote), "claim", number))
        for quote in (conflict.premise for conflict in conflicts):
            marks[described.source_of(quote)].append(Mark(_chars(quote), "conflict", number))
    return "".join(
        (f"<h4>Passage {escape(described.passage_name(k))}</h4>" if evidence.passages else "")
        + MarkedDocument(source, marks[k]).html()
        for k, source in enumerate(described.sources)
    )


def _findings(claim: Claim, number: int) -> list[Mark]:
    return [
        *(Mark(_chars(conflict.hypothesis), "conflict", number) for conflict in claim.conflicts),
        *(Mark(_chars(quote), "unsupported", number) for quote in claim.unsupported),
    ]


def _chars(quote: Quote) -> Span:
    return quote.start, quote.end


def _quoted(words: str) -> str:
    return f"<q>{escape(words)}</q>"


def _place(place: str) -> str:
    return f'<span class="place">{escape(place)}:</span> ' if place else ""
