"""For one pair: what the premise supports, what it does not, and what it contradicts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from manli.alignment import Alignment
from manli.parsing import TextLike
from manli.rte.conflicts import COUNTED_RULES, find_clashes
from manli.rte.correspondence import Correspondence
from manli.rte.inputs import AlignerChoice, aligner_of, sides_of
from manli.rte.sentences import Index, join_sentences, split_sentences
from manli.rte.statement import Statement
from manli.rte.support import displaced_names, supporting_tokens
from manli.text import Span, Text


@dataclass(frozen=True)
class Quote:
    """A piece of the premise or the hypothesis: ``string[start:end] == text``."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Support:
    """A span of the hypothesis, and the sentence of the premise that backs it."""

    hypothesis: Quote
    premise: Quote
    """From the first to the last of the matching words."""
    sentence: Quote


@dataclass(frozen=True)
class Conflict:
    """A span of the hypothesis, what the premise says instead, and in which sentence."""

    kind: str
    hypothesis: Quote
    premise: Quote
    sentence: Quote


@dataclass(frozen=True)
class Claim:
    """The findings for one sentence of the hypothesis."""

    sentence: Quote
    sources: tuple[Quote, ...]
    """The sentences of the premise that the findings rest on, in their own order."""
    supported: tuple[Support, ...]
    unsupported: tuple[Quote, ...]
    conflicts: tuple[Conflict, ...]
    alignment: Alignment | None = field(repr=False)
    """With the sentences that were consulted. None if no sentence came close."""

    def __str__(self) -> str:
        lines = [
            f"conflict ({c.kind}): {c.hypothesis.text!r}, but the premise has {c.premise.text!r}"
            for c in self.conflicts
        ]
        lines += [f"unsupported: {quote.text!r}" for quote in self.unsupported]
        lines += [f"source {quote.start}:{quote.end}: {quote.text!r}" for quote in self.sources]
        return "\n  ".join([repr(self.sentence.text), *lines])


@dataclass(frozen=True)
class Evidence:
    """One claim for each sentence of the hypothesis. The properties gather their findings."""

    claims: tuple[Claim, ...]

    @property
    def supported(self) -> list[Support]:
        return [support for claim in self.claims for support in claim.supported]

    @property
    def unsupported(self) -> list[Quote]:
        return [quote for claim in self.claims for quote in claim.unsupported]

    @property
    def conflicts(self) -> list[Conflict]:
        return [conflict for claim in self.claims for conflict in claim.conflicts]

    def __str__(self) -> str:
        return "\n".join(map(str, self.claims))


def find_evidence(
    premise: TextLike, hypothesis: TextLike = None, *, aligner: AlignerChoice = "precise"
) -> Evidence:
    """Check each sentence of the hypothesis against the sentences of the premise closest to it.

    Either text may be a whole article. One argument alone is a pair, such as NLTK's ``RTEPair``.
    `aligner` is an Aligner, or a model's name or path.
    """
    if hypothesis is None:
        premise, hypothesis = sides_of(premise, "the only argument")
    loaded = aligner_of(aligner)
    sentences = split_sentences(premise, loaded.parser)
    index, claims = Index(sentences), []
    for sentence in split_sentences(hypothesis, loaded.parser):
        chosen = [sentences[k] for k in sorted(index.sentences_for(Statement(sentence)))]
        if chosen:
            claims.append(_claim(loaded.align(join_sentences(chosen), sentence), chosen))
        else:
            worded = any(map(str.isalnum, "".join(sentence.tokens)))
            whole = _quote(sentence)
            claims.append(Claim(whole, (), (), (whole,) if worded else (), (), None))
    return Evidence(tuple(claims))


def _quote(text: Text, span: Span | None = None) -> Quote:
    start, end = text.chars(span or (0, len(text)))
    return Quote(text.string[start:end], start, end)


def _claim(alignment: Alignment, sentences: Sequence[Text]) -> Claim:
    pair, premise, hypothesis = Correspondence(alignment), alignment.source, alignment.target
    homes = [quote for sentence in sentences for quote in [_quote(sentence)] * len(sentence)]
    clashes = find_clashes(pair, COUNTED_RULES)
    conflicts = [
        Conflict(kind, _quote(hypothesis, claimed), _quote(premise, stated), homes[stated[0]])
        for kind, stated, claimed in clashes
    ]
    blamed = {j for clash in clashes for j in range(*clash.hypothesis)}
    backing = supporting_tokens(pair)
    backing.update((j, []) for j in displaced_names(pair))
    supported, unsupported = [], []
    for home, tokens in _runs(backing, blamed, homes):
        quote = _quote(hypothesis, (tokens[0], tokens[-1] + 1))
        if home is None:
            unsupported.append(quote)
        else:
            places = [i for j in tokens for i in backing[j] if homes[i] == home]
            supported.append(Support(quote, _quote(premise, (min(places), max(places) + 1)), home))
    cited = {support.sentence for support in supported} | {c.sentence for c in conflicts}
    sources = tuple(sorted(cited, key=lambda quote: quote.start))
    findings = tuple(supported), tuple(unsupported), tuple(conflicts)
    return Claim(_quote(hypothesis), sources, *findings, alignment)


def _runs(
    backing: dict[int, list[int]], blamed: set[int], homes: Sequence[Quote]
) -> Iterator[tuple[Quote | None, list[int]]]:
    """Stretches of words that one sentence backs, or none does. A conflict ends a stretch."""

    def standing(j: int) -> tuple[bool, Quote | None]:
        return j in blamed, homes[backing[j][0]] if backing.get(j) else None

    for (in_conflict, home), tokens in groupby(sorted(backing.keys() | blamed), standing):
        if not in_conflict:
            yield home, list(tokens)
