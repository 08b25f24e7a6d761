"""A judged claim as a result whose findings quote the user's own texts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from manli.accounting.entries import Entry
from manli.accounting.units import Unit, around
from manli.alignment import Alignment
from manli.checking.aligning import AlignedClaim
from manli.checking.asking import Answer
from manli.checking.blaming import OVERSTATEMENTS, Blame
from manli.checking.evidence import Claim, Conflict, Quote, Support, Verdict
from manli.checking.reply import Excerpt
from manli.checking.source import Source
from manli.text import Span, Text


def whole(excerpt: Excerpt, string: str) -> Quote:
    return Quote.of(string, excerpt.origin((0, len(excerpt.string))))


class Quoter:
    def __init__(self, source: Source, premise: str, hypothesis: str) -> None:
        self._source, self._premise, self._hypothesis = source, premise, hypothesis

    def claim(self, aligned: AlignedClaim, answer: Answer, blame: Blame | None) -> Claim:
        """`blame` is None for a claim that passes."""
        faults = blame or Blame([], [])
        conflicts = tuple(
            Conflict(item.reason, *self._both(aligned, item.old, item.new))
            for item in faults.conflicts
        )
        supported = tuple(
            Support(*self._both(aligned, old, new)) for old, new in _backed(aligned, faults.units)
        )
        cited = {each.sentence for each in supported} | {each.sentence for each in conflicts}
        if not cited:
            cited = {self._statement(aligned.query.retrieved.matching[0])}
        denies = any(conflict.kind not in OVERSTATEMENTS for conflict in conflicts)
        verdict: Verdict = "contradiction" if denies else "neutral" if blame else "entailment"
        return Claim(
            whole(aligned.query.assertion.excerpt, self._hypothesis),
            tuple(sorted(cited, key=lambda quote: quote.start)),
            supported,
            tuple(self._claimed(aligned, units) for units in faults.unsupported),
            conflicts,
            self._alignment(aligned),
            verdict,
            answer.support,
            answer.denial,
            tuple(_account(aligned, answer, faults)),
        )

    def _statement(self, number: int) -> Quote:
        return whole(self._source[number].excerpt, self._premise)

    def _claimed(self, aligned: AlignedClaim, units: Sequence[Unit]) -> Quote:
        return Quote.of(self._hypothesis, aligned.query.assertion.excerpt.origin(_chars(units)))

    def _both(
        self, aligned: AlignedClaim, old: Sequence[Unit], new: Sequence[Unit]
    ) -> tuple[Quote, Quote, Quote]:
        home = aligned.homes[old[0].last]
        stated = _chars([unit for unit in old if aligned.homes[unit.last] == home])
        premise = Quote.of(self._premise, aligned.premise.origin(stated))
        return self._claimed(aligned, new), premise, self._statement(home)

    def _alignment(self, aligned: AlignedClaim) -> Alignment:
        alignment = aligned.alignment
        premise = _in_place(alignment.source, aligned.premise, self._premise)
        claim = _in_place(alignment.target, aligned.query.assertion.excerpt, self._hypothesis)
        edits = tuple(
            replace(
                edit,
                source_chars=edit.source and premise.chars(edit.source),
                target_chars=edit.target and claim.chars(edit.target),
            )
            for edit in alignment.edits
        )
        return replace(alignment, source=premise, target=claim, edits=edits)


def _chars(units: Sequence[Unit]) -> Span:
    return around(units) or (0, 1)


def _in_place(text: Text, excerpt: Excerpt, string: str) -> Text:
    """The parse of an excerpt, with the tokens and the offsets of the text that it came from."""
    offsets = tuple(map(excerpt.origin, text.offsets))
    tokens = tuple(string[start:end] for start, end in offsets)
    return replace(text, string=string, tokens=tokens, offsets=offsets)


def _backed(aligned: AlignedClaim, faulty: set[Unit]) -> Iterator[tuple[list[Unit], list[Unit]]]:
    """Stretches of the claim that one statement backs, each after the units that do so."""
    pairing = aligned.edits.pairing
    old_at = {token: unit for unit in pairing.old for token in range(*unit.tokens)}
    linked = {j: old_at[i] for i, j in aligned.alignment.links}
    partners = pairing.partners
    backing = {
        unit: partners.get(unit) or linked.get(unit.last)
        for unit in pairing.new
        if unit.says_much or unit in faulty
    }

    def home_of(unit: Unit) -> int | None:
        old = None if unit in faulty else backing[unit]
        return aligned.homes[old.last] if old else None

    for home, run in groupby(backing, home_of):
        if home is not None:
            units = list(run)
            yield [old for unit in units if (old := backing[unit])], units


def _account(aligned: AlignedClaim, answer: Answer, blame: Blame) -> Iterator[Entry]:
    alone, faulty = {id(item): chance for item, chance in answer.alone}, blame.units
    reasons = {unit: item.reason for item in blame.conflicts for unit in item.new}
    for item in sorted(aligned.edits.items, key=lambda item: _chars(item.new)):
        if item.standing == "likely" and item.reason != "content" and item not in blame.conflicts:
            item = item._replace(new=[], reason="content")
        if not item.is_open and item.standing != "finding" and faulty.issuperset(item.new):
            item = item._replace(standing="doubtful")
        if item.is_open and item.new:
            item = item._replace(reason=reasons.get(item.new[0], item.reason))
        entry = item.entry(faulty.isdisjoint(item.new), alone.get(id(item), answer.judged))
        yield replace(
            entry,
            source_chars=entry.source_chars and aligned.premise.origin(entry.source_chars),
            target_chars=entry.target_chars
            and aligned.query.assertion.excerpt.origin(entry.target_chars),
        )
