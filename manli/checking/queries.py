"""What a judge is asked about each assertion of a reply: the claim in full, and its evidence."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from manli.checking.reply import Assertion, as_statement
from manli.checking.retrieval import Retrieved, retrieve
from manli.checking.source import Source
from manli.checking.statements import Statement
from manli.checking.terms import WORD, stems
from manli.checking.twins import twin_after, twin_asked_for
from manli.checking.wording import written_out
from manli.english.grammar import PERSONAL


@dataclass(frozen=True)
class Query:
    assertion: Assertion
    claim: str
    """The assertion, with what it needs to be understood."""
    start: int | None
    """Where the assertion's own words start in `claim`, unless they were rewritten."""
    retrieved: Retrieved
    evidence: str
    question: str = ""
    is_quoted: bool = False
    """Whether it is a sentence of the source word for word, and means here what it does there."""
    is_pinned: bool = False
    """Whether its context has decided which statement it is about."""
    includes_previous: bool = False
    """Whether `claim` opens with the claim before it."""


def queries_of(
    source: Source, assertions: Sequence[Assertion], question: str, is_copy: bool = False
) -> Iterator[Query]:
    """`is_copy` says that the text is the whole source, so that each claim is in its context."""
    previous = None
    for assertion in assertions:
        previous = query_of(source, assertion, question, previous)
        yield replace(previous, is_quoted=True) if is_copy else previous


def query_of(
    source: Source,
    assertion: Assertion,
    question: str = "",
    previous: Query | None = None,
    among: Collection[int] | None = None,
) -> Query:
    own = assertion.excerpt.string
    if assertion.is_short_answer:
        claim = as_statement(question, own)
    else:
        claim = f"{assertion.lead_in} {own}".lstrip()
    leans = previous is not None and assertion.needs_previous and not assertion.lead_in
    anchor = previous.retrieved.matching[:1] if previous and leans else []
    copies = [] if assertion.is_short_answer or among is not None else source.copies(own)
    copies = [k for k in copies if not anchor or 0 < k - anchor[0] <= 2]
    copies = [k for k in copies if _has_same_lead_in(assertion, source[k])][:1]
    retrieved = (
        Retrieved(copies, copies)
        if copies
        else retrieve(source, claim, question=question, among=among)
    )
    twin = None
    if anchor:
        twin = twin_after(source, retrieved.matching[0], anchor[0])
    elif question and not assertion.is_short_answer and among is None:
        twin = twin_asked_for(source, retrieved.matching[0], claim, question)
    if twin is not None:
        retrieved = Retrieved(sorted({*anchor, twin}), [twin])
    elif copies:
        return Query(assertion, claim, claim.rfind(own), retrieved, own, is_quoted=True)
    includes_previous = bool(
        previous
        and leans
        and not previous.includes_previous
        and _has_strayed(own, retrieved, anchor)
    )
    if previous and includes_previous:
        claim = f"{previous.claim} {claim}"
        evidence = sorted({*retrieved.evidence, *previous.retrieved.matching[:3]})
        retrieved = Retrieved(evidence, retrieved.matching)
    start = claim.rfind(own)
    return Query(
        assertion,
        claim,
        None if start < 0 else start,
        retrieved,
        written_out([source[number] for number in retrieved.evidence]),
        question,
        is_pinned=twin is not None,
        includes_previous=includes_previous,
    )


def _has_same_lead_in(assertion: Assertion, statement: Statement) -> bool:
    """An item or a value says little without what it stands under."""
    over = " ".join((*statement.scope, statement.subject, *statement.keys))
    if assertion.lead_in:
        return set(stems(assertion.lead_in)) <= set(stems(over))
    place = statement.leaf.place
    return not (
        statement.is_field or place.speaker or statement.leaf.node.kind == "item" and over.strip()
    )


def _has_strayed(claim: str, retrieved: Retrieved, anchor: list[int]) -> bool:
    """Whether it opens with a pronoun, and matches a place away from the claim before it."""
    opens_with_pronoun = not PERSONAL.isdisjoint(WORD.findall(claim.lower())[:4])
    is_close = bool(anchor) and 0 <= retrieved.matching[0] - anchor[0] <= 1
    return opens_with_pronoun and not is_close
