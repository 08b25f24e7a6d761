"""The claims of a text, each aligned with the sentences of the source that bear on it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from manli.aligner import Aligner
from manli.core.pair import Pair
from manli.documents.sentences import sentence_spans
from manli.features.lexical import lexical_tables
from manli.rte.cleaning import clean_claim
from manli.rte.conflicts import Clash
from manli.rte.correspondence import Correspondence
from manli.rte.excerpts import Excerpt
from manli.rte.facts import changed_facts, is_reliable
from manli.rte.mutual import is_mirrored
from manli.rte.restating import restate
from manli.rte.retrieval import LONGEST_SENTENCE, Retrieved, Source
from manli.rte.support import displaced_names, supporting_tokens
from manli.text import ROOT, Text

_CLAIMS_AT_ONCE = 16
_SHORT_NOT = re.compile(r"(?<=\bcan)(?:not|'t)\b|n't\b")
_WORD_OR_SIGN = re.compile(r"\d+(?:[.,]\d+)*|\w+|[^\w\s.,;:!\"'()]")


@dataclass(frozen=True)
class AlignedClaim:
    claim: Excerpt
    source: Source
    with_context: Pair
    """All the retrieved sentences and the claim, which is what the network reads."""
    premise: Excerpt
    """Those of them that share words with the claim, which is what the claim is aligned with."""
    homes: tuple[int, ...]
    """For each token of that premise, the number of its sentence in the source."""
    pair: Correspondence
    is_quoted: bool
    """Whether the claim is a sentence of the source, but for its form."""

    @cached_property
    def clashes(self) -> list[Clash]:
        return [] if self.is_quoted else changed_facts(self.pair)

    @cached_property
    def reliable_clashes(self) -> list[Clash]:
        return [clash for clash in self.clashes if is_reliable(self.pair, clash, self.clashes)]

    @cached_property
    def backing(self) -> dict[int, list[int]]:
        """For each token of the claim that asserts something: the premise tokens that back it."""
        backing = supporting_tokens(self.pair)
        if self.is_quoted:
            return {j: tokens for j, tokens in backing.items() if tokens}
        return backing | {j: [] for j in displaced_names(self.pair)}


class _Lookup(NamedTuple):
    claim: Excerpt
    retrieved: Retrieved
    is_quoted: bool


def aligned_claims(source: Source, text: str, aligner: Aligner) -> Iterator[AlignedClaim | Excerpt]:
    """A claim for each sentence that asserts something. Without any source, it comes unaligned."""
    lookups = _lookups(source, text)
    while batch := list(islice(lookups, _CLAIMS_AT_ONCE)):
        # Sentence by sentence and all at once, so that each is parsed only once.
        sentences = [source.sentence(k) for each in batch for k in each.retrieved.sentences]
        strings = list({each.string: None for each in (*sentences, *(b.claim for b in batch))})
        parses = dict(zip(strings, aligner.parser.parse_many(strings), strict=True))
        for lookup in batch:
            has_source = bool(lookup.retrieved.sentences)
            yield _aligned(lookup, source, parses, aligner) if has_source else lookup.claim


def _lookups(source: Source, text: str) -> Iterator[_Lookup]:
    for start, end in sentence_spans(text, LONGEST_SENTENCE):
        if (claim := clean_claim(text, (start, end))) is None:
            continue
        if (quoted := source.find(text[start:end])) is None:
            retrieved = source.retrieve(claim.string)
            sentences = {k: source.sentence(k) for k in retrieved.sentences}
            claim = restate(claim, " ".join(each.string for each in sentences.values()))
            quoted = next((k for k in sentences if _is_same(sentences[k], claim)), None)
        if quoted is not None:
            retrieved = Retrieved([quoted], [quoted])
        yield _Lookup(claim, retrieved, quoted is not None)


def _is_same(sentence: Excerpt, claim: Excerpt) -> bool:
    stated, claimed = _wording(sentence), _wording(claim)
    return stated == claimed or is_mirrored(stated, claimed)


def _wording(sentence: Excerpt) -> list[str]:
    return _WORD_OR_SIGN.findall(_SHORT_NOT.sub(" not", sentence.string.lower()))


def _aligned(
    lookup: _Lookup, source: Source, parses: dict[str, Text], aligner: Aligner
) -> AlignedClaim:
    claim, (retrieved, matching), is_quoted = lookup
    parsed = {k: parses[source.sentence(k).string] for k in retrieved}
    numbers = matching or retrieved[:1]
    alignment = aligner.align(_joined([parsed[k] for k in numbers]), parses[claim.string])
    with_context = Pair(_joined(list(parsed.values())), alignment.target)
    rows = np.array([k in numbers for k in retrieved for _ in parsed[k].tokens], dtype=bool)
    tables = {name: table[rows] for name, table in with_context.once(lexical_tables).items()}
    return AlignedClaim(
        claim,
        source,
        with_context,
        premise=Excerpt.join([source.sentence(k) for k in numbers]),
        homes=tuple(k for k in numbers for _ in parsed[k].tokens),
        pair=Correspondence(alignment, tables),
        is_quoted=is_quoted,
    )


def _joined(texts: Sequence[Text]) -> Text:
    """One text, with a space between the sentences."""
    offsets: list[tuple[int, int]] = []
    heads: list[int] = []
    shift = 0
    for text in texts:
        heads += [ROOT if head == ROOT else head + len(offsets) for head in text.heads]
        offsets += [(start + shift, end + shift) for start, end in text.offsets]
        shift += len(text.string) + 1
    columns = {
        name: tuple(value for text in texts for value in getattr(text, name))
        for name in ("tokens", "lemmas", "tags", "classes", "relations")
    }
    string = " ".join(text.string for text in texts)
    return Text(string, offsets=tuple(offsets), heads=tuple(heads), **columns)
