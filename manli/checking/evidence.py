"""What a check finds: what the premise supports, what it does not, and what it contradicts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from manli.accounting import Entry
from manli.alignment import Alignment
from manli.checking.reply import Skipped
from manli.documents.document import Document
from manli.text import Span

Verdict = Literal["entailment", "neutral", "contradiction"]
_WORST_FIRST: tuple[Verdict, ...] = ("contradiction", "neutral", "entailment")
_DECIMALS = 6


@dataclass(frozen=True)
class Quote:
    """A piece of the premise or the hypothesis: ``string[start:end] == text``."""

    text: str
    start: int
    end: int

    @staticmethod
    def of(string: str, span: Span) -> "Quote":
        return Quote(string[slice(*span)], *span)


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
    """The findings for one sentence of the hypothesis. It has some unless it is entailed."""

    sentence: Quote
    sources: tuple[Quote, ...]
    """The sentences of the premise that the verdict rests on, in their own order."""
    supported: tuple[Support, ...]
    unsupported: tuple[Quote, ...]
    conflicts: tuple[Conflict, ...]
    alignment: Alignment | None = field(repr=False)
    """With the sentences that share its words. None if the premise is empty."""
    verdict: Verdict = "entailment"
    support: float = 1.0
    """The probability that the premise backs all of this sentence."""
    denial: float = field(default=0.0, repr=False)
    """The probability that the premise contradicts it, if it does not back it."""
    account: tuple[Entry, ...] = field(default=(), repr=False)
    """Its edits, each with what accounts for it. Their ranges count in the whole texts."""

    @property
    def chars(self) -> Span:
        return self.sentence.start, self.sentence.end

    def to_dict(self, explain: bool = False) -> dict[str, Any]:
        account = {"account": [entry.to_dict() for entry in self.account]} if explain else {}
        return {
            "chars": list(self.chars),
            "verdict": self.verdict,
            "support": round(self.support, _DECIMALS),
            "sources": [_range(quote) for quote in self.sources],
            "unsupported": [_range(quote) for quote in self.unsupported],
            "conflicts": [
                {"kind": c.kind, "hypothesis": _range(c.hypothesis), "premise": _range(c.premise)}
                for c in self.conflicts
            ],
            **account,
        }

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
    """A claim for each sentence of the hypothesis that asserts something."""

    claims: tuple[Claim, ...]
    support: float = 1.0
    """The probability that the premise backs all of the hypothesis."""
    premise: str = field(default="", repr=False)
    """The string that the ranges index. Passages are joined by blank lines."""
    hypothesis: str = field(default="", repr=False)
    passages: tuple[Span, ...] = field(default=(), repr=False)
    """Where each passage lies in `premise`, if it was given as a list of passages."""
    question: str | None = field(default=None, repr=False)
    skipped: tuple[Skipped, ...] = ()
    """The words that assert nothing: courtesies, refusals, questions and headings."""
    documents: tuple[tuple[int, Document], ...] = field(default=(), repr=False, compare=False)
    """The tree of each passage, after its offset in `premise`."""
    passage_ids: tuple[str | None, ...] = field(default=(), repr=False)

    @property
    def answered(self) -> bool:
        """False if the text makes no claim. Its verdict is then ``entailment`` all the same."""
        return bool(self.claims)

    @property
    def verdict(self) -> Verdict:
        """That of the worst claim."""
        verdicts = (claim.verdict for claim in self.claims)
        return min(verdicts, key=_WORST_FIRST.index, default="entailment")

    @property
    def supported(self) -> list[Support]:
        return [support for claim in self.claims for support in claim.supported]

    @property
    def unsupported(self) -> list[Quote]:
        return [quote for claim in self.claims for quote in claim.unsupported]

    @property
    def conflicts(self) -> list[Conflict]:
        return [conflict for claim in self.claims for conflict in claim.conflicts]

    def to_dict(self, explain: bool = False) -> dict[str, Any]:
        """What ``manli check --format jsonl`` writes for a pair, without its id."""
        passages = {"passages": list(map(list, self.passages))} if self.passages else {}
        return {
            "verdict": self.verdict,
            "support": round(self.support, _DECIMALS),
            "claims": [claim.to_dict(explain) for claim in self.claims],
            "answered": self.answered,
            "skipped": [{"chars": list(each.chars), "kind": each.kind} for each in self.skipped],
            **passages,
        }

    def to_records(self) -> list[dict[str, Any]]:
        """A flat dict for each finding, as ``pandas.DataFrame`` takes them."""
        return [
            {
                "claim": number,
                "claim_text": claim.sentence.text,
                "verdict": claim.verdict,
                "support": claim.support,
                "kind": kind,
                **_columns("hypothesis", claimed),
                **_columns("premise", stated),
            }
            for number, claim in enumerate(self.claims)
            for kind, claimed, stated in _findings(claim)
        ]

    def __str__(self) -> str:
        return "\n".join(map(str, self.claims))


def _range(quote: Quote) -> list[int]:
    return [quote.start, quote.end]


def _findings(claim: Claim) -> Iterator[tuple[str, Quote, Quote | None]]:
    yield from ((c.kind, c.hypothesis, c.premise) for c in claim.conflicts)
    yield from (("unsupported", quote, None) for quote in claim.unsupported)


def _columns(side: str, quote: Quote | None) -> dict[str, Any]:
    return {f"{side}_{name}": getattr(quote, name, None) for name in ("text", "start", "end")}
