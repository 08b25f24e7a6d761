"""A ruling in tokens, as a claim whose findings quote the user's own texts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from manli.rte.claims import AlignedClaim
from manli.rte.evidence import Claim, Conflict, Quote, Support
from manli.rte.excerpts import Excerpt
from manli.rte.judging import Ruling
from manli.text import Span, Text


def whole(excerpt: Excerpt, string: str) -> Quote:
    return Quote.of(string, excerpt.origin((0, len(excerpt.string))))


def quoted_claim(aligned: AlignedClaim, ruling: Ruling, text: str) -> Claim:
    source, alignment = aligned.source, aligned.pair.alignment
    premise = _in_place(alignment.source, aligned.premise, source.text)
    hypothesis = _in_place(alignment.target, aligned.claim, text)
    sentences = {k: whole(source.sentence(k), source.text) for k in sorted(set(aligned.homes))}
    homes = [sentences[number] for number in aligned.homes]
    conflicts = tuple(
        Conflict(kind, _quote(hypothesis, claimed), _quote(premise, stated), homes[stated[0]])
        for kind, stated, claimed in ruling.clashes
    )
    supported = tuple(
        Support(_quote(hypothesis, claimed), _quote(premise, stated), homes[stated[0]])
        for stated, claimed in _supported(aligned, ruling)
    )
    unsupported = tuple(_quote(hypothesis, span) for span in _unsupported(aligned, ruling))
    cited = {each.sentence for each in (*supported, *conflicts)}  # type: ignore[attr-defined]
    sources = tuple(quote for quote in sentences.values() if quote in cited)
    if not sources and ruling.verdict == "entailment":
        sources = tuple(sentences.values())
    edits = tuple(
        replace(
            edit,
            source_chars=edit.source and premise.chars(edit.source),
            target_chars=edit.target and hypothesis.chars(edit.target),
        )
        for edit in alignment.edits
    )
    alignment = replace(alignment, source=premise, target=hypothesis, edits=edits)
    findings = supported, unsupported, conflicts
    return Claim(
        whole(aligned.claim, text),
        sources,
        *findings,
        alignment,
        ruling.verdict,
        ruling.support,
        ruling.denial,
    )


def _in_place(text: Text, excerpt: Excerpt, string: str) -> Text:
    """The parse of an excerpt, with the tokens and the offsets of the text that it came from."""
    offsets = tuple(map(excerpt.origin, text.offsets))
    tokens = tuple(string[start:end] for start, end in offsets)
    return replace(text, string=string, tokens=tokens, offsets=offsets)


def _quote(text: Text, span: Span) -> Quote:
    return Quote.of(text.string, text.chars(span))


def _unsupported(aligned: AlignedClaim, ruling: Ruling) -> Iterator[Span]:
    """Stretches from one word that asserts something to another, over the small words between."""
    blamed = {j for clash in ruling.clashes for j in range(*clash.hypothesis)}
    asserting = aligned.backing.keys() | blamed
    if not blamed and ruling.unsupported.isdisjoint(asserting):
        asserting |= ruling.unsupported
    for is_unsupported, run in groupby(sorted(asserting), ruling.unsupported.__contains__):
        if is_unsupported:
            tokens = list(run)
            yield tokens[0], tokens[-1] + 1


def _supported(aligned: AlignedClaim, ruling: Ruling) -> Iterator[tuple[Span, Span]]:
    """Stretches of words that one sentence backs, each after the premise's words that do so."""
    backing, homes = aligned.backing, aligned.homes
    faulty = ruling.unsupported.union(*(range(*clash.hypothesis) for clash in ruling.clashes))

    def home_of(j: int) -> int | None:
        return homes[backing[j][0]] if backing.get(j) and j not in faulty else None

    for home, run in groupby(sorted(backing.keys() | faulty), home_of):
        if home is not None:
            tokens = list(run)
            places = [i for j in tokens for i in backing[j] if homes[i] == home]
            yield (min(places), max(places) + 1), (tokens[0], tokens[-1] + 1)
