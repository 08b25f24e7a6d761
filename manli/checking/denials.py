"""Sources that say no without a "not" beside the words: a false field, and a refused proposal."""

from collections.abc import Iterator, Sequence

from manli.accounting.entries import Item
from manli.accounting.pairing import Pairing
from manli.checking.queries import Query
from manli.checking.source import Source
from manli.checking.statements import Statement
from manli.checking.terms import WORD, is_content, stem, stems
from manli.english import DENIALS, is_negation
from manli.english.grammar import EXPECTING, LIMITING

_SHARED_WITH_A_PROPOSAL = 2


def denying_statements(source: Source, query: Query) -> list[int]:
    """Those of the evidence that deny what a claim plainly affirms."""
    words = [word.lower() for word in query.claim.replace("-", " ").split()]
    said = set(stems(query.claim))
    if any(is_negation(w.strip(".,;:")) or w.strip(".,;:") in LIMITING for w in words):
        return []
    if query.is_quoted or not said.isdisjoint(map(stem, DENIALS)):
        return []
    evidence = query.retrieved.evidence
    subjects = {source[number].subject for number in evidence} - {""}
    found = [k for k in evidence if _is_false_flag(source[k], said, len(subjects) > 1)]
    best = query.retrieved.matching[0]
    is_reported = not said.isdisjoint(map(stem, EXPECTING))
    if _is_refused(source, best) and not is_reported and not query.assertion.is_short_answer:
        shared = said & {key for key in source.stems[best] if is_content(key)}
        found += [best + 1] * (len(shared) >= _SHARED_WITH_A_PROPOSAL)
    return found


def denied_words(
    source: Source, denying: Sequence[int], pairing: Pairing, homes: Sequence[int]
) -> Iterator[Item]:
    for number in denying:
        field = source[number]
        about = stems(field.keys[-1]) if field.is_field else source.stems[number - 1]
        old = [unit for unit in pairing.old if homes[unit.last] == number][:1]
        new = [u for u in pairing.new if u.says_much and not set(stems(u.text)).isdisjoint(about)]
        yield Item(old, new or pairing.new, "finding", "negation")


def _is_false_flag(field: Statement, said: set[str], has_rivals: bool) -> bool:
    if not (field.is_field and field.keys and field.excerpt.string.lower() == "no"):
        return False
    *parents, key = (set(filter(is_content, stems(each))) for each in field.keys)
    # One word under a parent, such as "street" under "parking", may be meant in another sense.
    is_meant = len(key) > 1 or all(parent & said for parent in parents)
    subject = set(filter(is_content, stems(field.subject)))
    return bool(key) and key <= said and is_meant and (subject <= said or not has_rivals)


def _is_refused(source: Source, number: int) -> bool:
    """Whether it is a question that another speaker answers with no."""
    if not source[number].words.endswith("?") or number + 1 == len(source.statements):
        return False
    asked, answer = source[number], source[number + 1]
    opening = WORD.findall(answer.words)[:1]
    is_other = answer.leaf.place.speaker not in ("", asked.leaf.place.speaker)
    return is_other and any(map(is_negation, opening))
