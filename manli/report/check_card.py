"""One checked text's part of the page: its claims, and its source with their evidence marked."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

from manli.report.markup import escape
from manli.text import Span

if TYPE_CHECKING:
    from manli.rte.evidence import Claim, Evidence, Quote

VERDICT_WORDS = {
    "contradiction": "contradicted",
    "neutral": "not supported",
    "entailment": "supported",
}
"""From the worst to the best."""

# A line break that only wraps a paragraph: after a full line, within a sentence, before no list.
_WRAPPING = re.compile(r"(?<=[^\r\n]{39}[^\s.!?:|])\r?\n(?=[ \t]*+(?![-*+•#|>]|\d+[.)]\s)\S)")


class _Mark(NamedTuple):
    quote: Quote
    role: Literal["claim", "conflict", "unsupported"]
    """``claim`` marks a claim's own words in the text, and its evidence in the source."""
    claim: int


def severity(judged: Claim | Evidence) -> tuple[int, float]:
    """Sorts the contradicted first, then the unsupported, each by how little support it has."""
    return list(VERDICT_WORDS).index(judged.verdict), judged.support


def check_card(evidence: Evidence, heading: str, position: int) -> str:
    numbered = list(enumerate(evidence.claims, 1))
    claims = "".join(
        _claim(evidence.hypothesis, claim, number, len(numbered))
        for number, claim in sorted(numbered, key=lambda item: severity(item[1]))
    )
    title = "Claims of the text, worst first" if len(numbered) > 1 else "Text"
    claims = claims or '<p class="note">The text makes no claim.</p>'
    return (
        f'<article data-position="{position}"><header>{heading}{_verdict(evidence, "")}</header>'
        f'<div class="panes"><section><h3>{title}</h3>{claims}{_whole_text(evidence)}</section>'
        '<section class="source"><h3>Source</h3>'
        f'<div class="scroller" role="region" aria-label="Source" tabindex="0">{_source(evidence)}'
        "</div></section></div></article>\n"
    )


def _verdict(judged: Claim | Evidence, place: str) -> str:
    return (
        f'<span class="badge verdict {judged.verdict}">{VERDICT_WORDS[judged.verdict]}</span>'
        '<span class="facts" title="The probability that the source backs all of it">'
        f"{place}support {judged.support:.0%}</span>"
    )


def _claim(hypothesis: str, claim: Claim, number: int, total: int) -> str:
    start, end = claim.sentence.start, claim.sentence.end
    words = _prose(hypothesis, (start, end), _findings(claim, number))
    lines = [
        f"<b>{escape(conflict.kind.capitalize())}:</b> {_quoted(conflict.hypothesis)},"
        f" but the source has {_quoted(conflict.premise)}"
        for conflict in claim.conflicts
    ]
    if claim.sentence in claim.unsupported:
        lines.append("<b>Not in the source:</b> the claim as a whole")
    elif claim.unsupported:
        lines.append(f"<b>Not in the source:</b> {', '.join(map(_quoted, claim.unsupported))}")
    findings = "".join(f'<p class="finding">{line}</p>' for line in lines)
    place = f"claim {number} of {total} · " if total > 1 else ""
    return (
        f'<div class="claim {claim.verdict}" data-claim="{number}">'
        f"{_verdict(claim, place)}{words}{findings}</div>"
    )


def _quoted(quote: Quote) -> str:
    return f"<q>{escape(quote.text)}</q>"


def _findings(claim: Claim, number: int) -> list[_Mark]:
    return [
        *(_Mark(conflict.hypothesis, "conflict", number) for conflict in claim.conflicts),
        *(_Mark(quote, "unsupported", number) for quote in claim.unsupported),
    ]


def _whole_text(evidence: Evidence) -> str:
    """The text in its own order, with what is in no claim, unless one claim is all of it."""
    text = evidence.hypothesis
    if not text.strip() or [claim.sentence.text for claim in evidence.claims] == [text.strip()]:
        return ""
    marks = [
        mark
        for number, claim in enumerate(evidence.claims, 1)
        for mark in (_Mark(claim.sentence, "claim", number), *_findings(claim, number))
    ]
    words = _prose(text, (0, len(text)), marks)
    return f'<details class="whole"><summary>The text as written</summary>{words}</details>'


def _source(evidence: Evidence) -> str:
    marks = []
    for number, claim in enumerate(evidence.claims, 1):
        marks += [_Mark(quote, "claim", number) for quote in claim.sources]
        for conflict in claim.conflicts:
            marks.append(_Mark(conflict.sentence, "claim", number))
            marks.append(_Mark(conflict.premise, "conflict", number))
    if not evidence.passages:
        return _prose(evidence.premise, (0, len(evidence.premise)), marks)
    starts = [start for start, _ in evidence.passages]
    by_passage = defaultdict(list)
    for mark in marks:
        by_passage[bisect_right(starts, mark.quote.start)].append(mark)
    return "".join(
        f"<h4>Passage {number}</h4>{_prose(evidence.premise, passage, by_passage[number])}"
        for number, passage in enumerate(evidence.passages, 1)
    )


def _prose(text: str, span: Span, marks: Iterable[_Mark]) -> str:
    """A range of a text as a paragraph, which the browser wraps anew."""
    offset = span[0]
    unwrapped = _WRAPPING.sub(lambda found: " " * len(found[0]), text[offset : span[1]])
    pieces = (
        _marked(escape(unwrapped[start - offset : end - offset]), covering)
        for (start, end), covering in _cut_at_marks(span, marks)
    )
    return f'<p class="prose searched" dir="auto">{"".join(pieces)}</p>'


def _cut_at_marks(span: Span, marks: Iterable[_Mark]) -> Iterator[tuple[Span, list[_Mark]]]:
    """Marks overlap and elements cannot, so each piece comes with all the marks that cover it."""
    starting, cuts = defaultdict(list), set(span)
    for mark in marks:
        start, end = max(mark.quote.start, span[0]), min(mark.quote.end, span[1])
        if start < end:
            starting[start].append(mark)
            cuts |= {start, end}
    covering: list[_Mark] = []
    for start, end in pairwise(sorted(cuts)):
        covering = [mark for mark in covering if mark.quote.end > start] + starting[start]
        yield (start, end), covering


def _marked(words: str, marks: list[_Mark]) -> str:
    if not marks:
        return words
    attributes = {"class": {str(mark.role) for mark in marks if mark.role != "claim"}}
    if sentences := [mark for mark in marks if mark.role == "claim"]:
        attributes["data-sentence"] = {str(sentences[0].quote.start)}
        attributes["data-claims"] = {str(mark.claim) for mark in sentences}
        attributes["data-disputes"] = {str(mark.claim) for mark in marks if mark.role == "conflict"}
    written = "".join(
        f' {name}="{" ".join(sorted(values))}"' for name, values in attributes.items() if values
    )
    return f"<mark{written}>{words}</mark>"
