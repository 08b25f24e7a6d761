"""Whether the passages that a claim cites back the words that cite them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from manli.checking.aligning import AlignedClaim
from manli.checking.evidence import Claim, Conflict, Quote
from manli.checking.queries import query_of
from manli.checking.reply import Citation
from manli.checking.source import Source
from manli.checking.terms import is_content, stems
from manli.facts import digits_agree, read_facts
from manli.judges.protocol import Judge, closer_of, judgements
from manli.text import ROOT, Span

_MISCITED = 0.1
"""The most support that a claim with a wrong citation can have."""


def with_citations_checked(
    claim: Claim,
    aligned: AlignedClaim,
    source: Source,
    ids: Sequence[str | None],
    hypothesis: str,
    judge: Judge,
    threshold: float,
) -> Claim:
    """For a claim that the source as a whole supports."""
    wrong = list(_wrong_marks(aligned, source, ids, judge, threshold))
    if not wrong or not claim.sources:
        return claim
    backing = claim.sources[0]
    conflicts = tuple(
        Conflict("citation", Quote.of(hypothesis, mark.chars), backing, backing) for mark in wrong
    )
    support = min(claim.support, _MISCITED, threshold / 2)
    return replace(claim, conflicts=conflicts, verdict="neutral", support=support)


def _wrong_marks(
    aligned: AlignedClaim, source: Source, ids: Sequence[str | None], judge: Judge, threshold: float
) -> Iterator[Citation]:
    # Marks in a row, such as "[1][2]", back their words together.
    together: dict[Span, list[Citation]] = defaultdict(list)
    for mark in aligned.query.assertion.citations:
        together[mark.covers].append(mark)
    for covers, marks in together.items():
        cited = {passage for mark in marks for passage in mark.resolve(ids)}
        if None in cited:
            yield from (mark for mark in marks if None in mark.resolve(ids))
        elif not _is_backed(aligned, source, covers, cited, judge, threshold):
            yield from marks


def _is_backed(
    aligned: AlignedClaim,
    source: Source,
    covers: Span,
    cited: set[int | None],
    judge: Judge,
    threshold: float,
) -> bool:
    query = aligned.query
    if all(source[number].passage in cited for number in query.retrieved.matching):
        return True
    among = {number for number, each in enumerate(source.statements) if each.passage in cited}
    own = query.assertion.excerpt.string
    words = own[slice(*covers)]
    if not among:
        return False
    for fact in read_facts(words):
        is_given = fact.vague or fact.text in aligned.figures.derived
        if not is_given and not any(digits_agree(x, fact) for k in among for x in source.facts(k)):
            return False
    if not any(map(is_content, stems(words))):
        return True
    # A later clause is read with the sentence's subject.
    parse = aligned.alignment.target
    verb = parse.offsets[parse.heads.index(ROOT)][0]
    clause = words.lstrip(" ,;").removeprefix("and ").removeprefix("but ")
    is_predicate = covers[0] > verb and _opens_with_verb(aligned, covers[1] - len(clause))
    claim = (
        own[:verb] + clause if is_predicate else own[: covers[1]] if covers[0] <= verb else clause
    )
    excerpt = replace(query.assertion.excerpt, string=claim)
    asked = query_of(source, replace(query.assertion, excerpt=excerpt), among=among)
    claim = query.claim if query.assertion.is_short_answer else asked.claim
    return judgements(closer_of(judge), [(asked.evidence, claim)])[0].entailment >= threshold


def _opens_with_verb(aligned: AlignedClaim, start: int) -> bool:
    parse = aligned.alignment.target
    first = next((k for k, (at, _) in enumerate(parse.offsets) if at >= start), None)
    return first is not None and parse.classes[first] in ("VERB", "AUX", "ADV")
