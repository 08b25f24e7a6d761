"""A figure that is in the source, but in another row, column or record than the claim names."""

from collections.abc import Iterator, Sequence

from manli.accounting.entries import Item
from manli.accounting.pairing import Pairing
from manli.checking.queries import Query
from manli.checking.source import Source
from manli.checking.statements import Statement
from manli.checking.terms import stems
from manli.facts import Fact, comparable, difference, digits_agree, read_facts

_MOST_NAMED = 3


def named_fields(source: Source, query: Query, holders: Sequence[int]) -> list[int]:
    """Those that the claim names in full, or in the place of one that holds its figure."""
    said = set(stems(query.claim))
    rivals = (_rival(source, number, said) for number in holders if source[number].is_field)
    named = [
        number
        for number in query.retrieved.evidence
        if (field := source[number]).is_field and field.subject and field.words != field.subject
        if said.issuperset(stems(field.subject)) and not said.isdisjoint(stems(_key(field)))
    ]
    return [number for number in rivals if number is not None] + named[:_MOST_NAMED]


def misplaced_values(
    source: Source, query: Query, pairing: Pairing, homes: Sequence[int]
) -> Iterator[Item]:
    """The named field's own value must be missing from the claim, which may compare the two."""
    said = set(stems(query.claim))
    figures = {unit: unit.fact for unit in pairing.new if unit.fact and not unit.fact.vague}
    for unit, fact in figures.items():
        holders = [k for k in query.retrieved.evidence if _agrees(source.facts(k), fact)]
        # A figure of a heading, such as a year, says which value is meant and is none itself.
        if not all(
            source[k].is_field and _agrees(read_facts(source[k].words), fact) for k in holders
        ):
            continue
        rivals = [_rival(source, number, said) for number in holders]
        for old in () if None in rivals else pairing.old:
            if not (old.fact and homes[old.last] in rivals and comparable(old.fact, fact)):
                continue
            if not any(digits_agree(old.fact, each) for each in figures.values()):
                yield Item([old], [unit], "finding", difference(old.fact, fact))
                break


def _agrees(stated: Sequence[Fact], claimed: Fact) -> bool:
    return any(digits_agree(fact, claimed) for fact in stated)


def _rival(source: Source, number: int, said: set[str]) -> int | None:
    field = source[number]
    for other in source.fields_in_line(number):
        if source[other].keys == field.keys:
            names = source[other].subject, field.subject
        else:
            names = _key(source[other]), _key(field)
        is_in_column = source[other].keys == field.keys
        if (is_in_column or _are_of_one_sort(*names)) and _is_named_instead(*names, said):
            return other
    return None


def _key(field: Statement) -> str:
    return " ".join(field.keys)


def _are_of_one_sort(key: str, other: str) -> bool:
    """Only such columns can be mistaken for each other, as two years can."""
    are_numbered = all(any(map(str.isdigit, each)) for each in (key, other))
    return are_numbered or not set(stems(key)).isdisjoint(stems(other))


def _is_named_instead(name: str, own: str, said: set[str]) -> bool:
    theirs, mine = set(stems(name)), set(stems(own))
    is_own_named = mine <= said or not said.isdisjoint(mine - theirs)
    return bool(theirs - mine) and theirs <= said and not is_own_named
