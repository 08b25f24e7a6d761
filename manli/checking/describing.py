"""Findings in words, as the terminal, the page and a failed assertion give them."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from manli.documents.document import Document
from manli.documents.source import source_document
from manli.text import Span

if TYPE_CHECKING:
    from manli.checking import Claim, Conflict, Evidence, Quote

VERDICT_WORDS = {
    "contradiction": "contradicted",
    "neutral": "not supported",
    "entailment": "supported",
}
"""From the worst to the best."""
NOTHING_TO_CHECK = "nothing to check"
ACCOUNT_WORDS = {"letters": "its letters", "fact": "a fact", "judge": "the judge", None: "nothing"}


class Line(NamedTuple):
    style: str
    """A verdict, ``title``, ``source`` or nothing."""
    indent: int
    text: str


class Located:
    """A document that starts at `offset` in the string that findings count in."""

    def __init__(self, offset: int, document: Document) -> None:
        self.offset, self.document = offset, document

    def in_prose(self, span: Span) -> Span:
        start, end = (min(max(at - self.offset, 0), len(self.document.text)) for at in span)
        if self.document.origins is None:
            return start, end
        starts, ends = self.document.origins
        first = bisect_right(ends, start)
        return first, max(bisect_left(starts, end), first)

    def place(self, span: Span) -> str:
        """The row and column, the record and keys or the speaker, if some words have any."""
        start, end = self.in_prose(span)
        k = bisect_right(self._leaf_ends, start)
        if k == len(self._leaf_ends) or end > self._leaf_ends[k] + 1:
            return ""
        place = self.document.leaves[k].place
        parts = (place.speaker, place.record, ".".join(place.path), place.row, place.column)
        return ", ".join(part for part in parts if part)

    @cached_property
    def _leaf_ends(self) -> list[int]:
        return [leaf.span[1] for leaf in self.document.leaves]


class Described:
    """One pair's evidence, with the structure of its two texts."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        spans = evidence.passages or [(0, len(evidence.premise))]
        documents: Sequence[tuple[int, Document]] = evidence.documents or [
            (start, source_document(evidence.premise[start:end])) for start, end in spans
        ]
        self.sources = [Located(*each) for each in documents]
        self.reply = Located(0, source_document(evidence.hypothesis))

    def source_of(self, quote: Quote) -> int:
        return max(bisect_right(self.sources, quote.start, key=lambda each: each.offset) - 1, 0)

    def source_place(self, quote: Quote) -> str:
        return self.sources[self.source_of(quote)].place((quote.start, quote.end))

    def source_words(self, quote: Quote) -> str:
        """A quote without the markup in it."""
        source = self.sources[self.source_of(quote)]
        words = source.document.prose[slice(*source.in_prose((quote.start, quote.end)))]
        return words if words.strip() else quote.text

    def passage_name(self, k: int) -> str:
        ids = self.evidence.passage_ids
        return f"{k + 1} ({ids[k]})" if ids and ids[k] not in (None, str(k + 1)) else str(k + 1)

    def objection(self, conflict: Conflict) -> tuple[str, str]:
        """What to say after a conflict's own words, and the source's words to quote then."""
        if conflict.kind != "citation":
            return "but the source has", self.source_words(conflict.premise)
        return "but what it cites does not back the claim", ""

    def lines(self, claim: Claim, explain: bool = False) -> Iterator[Line]:
        place = _line(self.evidence.hypothesis, (0, len(self.evidence.hypothesis)), claim.sentence)
        place += _aside(self.reply.place(claim.chars))
        head = f"{VERDICT_WORDS[claim.verdict]} ({share(claim.support):.2f}){place}"
        yield Line(claim.verdict, 0, f"{head}: {_marked(claim)}")
        for conflict in claim.conflicts:
            objection, stated = self.objection(conflict)
            stated = stated and f' "{stated}"'
            yield Line("", 4, f'{conflict.kind}: "{conflict.hypothesis.text}", {objection}{stated}')
        for quote in claim.unsupported:
            yield Line("", 4, f'unsupported: "{quote.text}"')
        for quote in claim.sources:
            yield Line("source", 4, f"{self._source_name(quote)}: {self.source_words(quote)}")
        for claimed, stated, by, reason in self.account(claim) if explain else ():
            edit = (
                f'"{claimed}" from "{stated}"' if claimed and stated else f'"{claimed or stated}"'
            )
            edit += "" if claimed else " left out"
            yield Line("", 4, f"edit {edit}: accounted for by {by}{_aside(reason)}")

    def account(self, claim: Claim) -> Iterator[tuple[str, str, str, str]]:
        """For each edit: the claim's words, the source's, what accounted for it, and why."""
        hypothesis, premise = self.evidence.hypothesis, self.evidence.premise
        for entry in claim.account:
            claimed = hypothesis[slice(*entry.target_chars)] if entry.target_chars else ""
            stated = premise[slice(*entry.source_chars)] if entry.source_chars else ""
            yield claimed, stated, ACCOUNT_WORDS[entry.by], entry.reason or ""

    def skipped_lines(self) -> Iterator[Line]:
        for skipped in self.evidence.skipped:
            words = self.evidence.hypothesis[slice(*skipped.chars)]
            yield Line("source", 0, f"not checked ({skipped.kind}): {words}")

    def summary(self) -> str:
        evidence, total = self.evidence, len(self.evidence.claims)
        if not total:
            return f"{NOTHING_TO_CHECK}: the text makes no claim"
        flagged = sum(claim.verdict != "entailment" for claim in evidence.claims)
        count = f"{flagged:,} of {total:,} claim{'s' * (total != 1)}"
        return f"{evidence.verdict}: support {share(evidence.support):.2f}, {count} flagged"

    def _source_name(self, quote: Quote) -> str:
        premise, passages, k = self.evidence.premise, self.evidence.passages, self.source_of(quote)
        name = f"passage {self.passage_name(k)}" if passages else "source"
        line = _line(premise, passages[k] if passages else (0, len(premise)), quote)
        return name + line + _aside(self.source_place(quote))


def share(probability: float) -> float:
    """Rounded down, so that a flagged claim never shows the threshold, nor a doubt 100%."""
    return math.floor(probability * 100 + 1e-9) / 100


def _aside(words: str) -> str:
    return f" ({words})" if words else ""


def _line(string: str, within: Span, quote: Quote) -> str:
    """Where a quote starts, in a text of several lines."""
    start, end = within
    has_lines = string.find("\n", start, end - 1) >= 0
    return f", line {string.count(chr(10), start, quote.start) + 1}" if has_lines else ""


def _marked(claim: Claim) -> str:
    """The sentence, with the words at fault in double brackets."""
    faults = [*claim.unsupported, *(conflict.hypothesis for conflict in claim.conflicts)]
    text, offset = claim.sentence.text, claim.sentence.start
    spans = ((max(q.start - offset, 0), min(q.end - offset, len(text))) for q in faults)
    for start, end in reversed(_merged(span for span in spans if span[0] < span[1])):
        text = f"{text[:start]}[[{text[start:end]}]]{text[end:]}"
    return text


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            start, end = merged[-1][0], max(merged.pop()[1], end)
        merged.append((start, end))
    return merged
