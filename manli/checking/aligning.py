"""A claim aligned with the statements that match it, and the edits between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from manli.accounting.claims import ClaimEdits, edits_of_claim
from manli.aligner import Aligner
from manli.alignment import Alignment
from manli.checking.cells import misplaced_values
from manli.checking.denials import denied_words, denying_statements
from manli.checking.figures import Figures
from manli.checking.queries import Query
from manli.checking.reply import Excerpt
from manli.checking.source import Source
from manli.checking.speakers import misplaced_speakers
from manli.checking.wording import written_out
from manli.judges.parses import joined_text

_MOST_STATEMENTS = 4


@dataclass(frozen=True)
class AlignedClaim:
    query: Query
    premise: Excerpt
    """The statements that it is aligned with."""
    homes: tuple[int, ...]
    """For each token of that premise, the number of its statement."""
    alignment: Alignment
    edits: ClaimEdits
    figures: Figures


def aligned_claims(
    source: Source, queries: Sequence[Query], aligner: Aligner
) -> Iterator[AlignedClaim]:
    figures = [Figures(source, query) for query in queries]
    denying = [denying_statements(source, query) for query in queries]
    chosen = [
        sorted({*query.retrieved.matching[:_MOST_STATEMENTS], *each.holders, *denials})
        for query, each, denials in zip(queries, figures, denying, strict=True)
    ]
    # Statement by statement and all at once, so that each is parsed only once.
    excerpts = [source[number].excerpt for numbers in chosen for number in numbers]
    strings = list({e.string: None for e in (*excerpts, *(q.assertion.excerpt for q in queries))})
    parses = dict(zip(strings, aligner.parser.parse_many(strings), strict=True))
    for query, numbers, facts, denials in zip(queries, chosen, figures, denying, strict=True):
        if not set(facts.holders) <= set(query.retrieved.evidence):
            evidence = sorted({*query.retrieved.evidence, *facts.holders})
            retrieved = query.retrieved._replace(evidence=evidence)
            words = written_out([source[number] for number in evidence])
            query = replace(query, retrieved=retrieved, evidence=words)
        texts = [parses[source[number].excerpt.string] for number in numbers]
        alignment = aligner.align(joined_text(texts), parses[query.assertion.excerpt.string])
        homes = tuple(k for k, text in zip(numbers, texts, strict=True) for _ in text.tokens)
        edits = edits_of_claim(alignment, homes, facts.is_stated)
        if query.is_quoted:
            edits = replace(
                edits, items=[item._replace(standing="letters") for item in edits.items]
            )
        elif misplaced := [
            *misplaced_values(source, query, edits.pairing, homes),
            *misplaced_speakers(source, edits, homes),
            *denied_words(source, denials, edits.pairing, homes),
        ]:
            blamed = {unit for item in misplaced for unit in item.new}
            others = [item for item in edits.items if blamed.isdisjoint(item.new)]
            edits = replace(edits, items=[*misplaced, *others])
        premise = Excerpt.join([source[number].excerpt for number in numbers])
        yield AlignedClaim(query, premise, homes, alignment, edits, facts)
