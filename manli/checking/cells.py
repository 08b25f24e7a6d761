"""A figure that is in the source, but in another row, column or record than the claim names."""

from collections.abc import Iterator, Sequence

from manli.accounting.entries import Item
from manli.accounting.pairing import Pairing
from manli.checking.queries import Query
from manli.checking.source import Source
from manli.checking.statements import Statement
from manli.checking.terms import stems
from manli.facts import comparable, difference, digits_agree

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
    figures = [unit for unit in pairing.new if unit.fact and not unit.fact.vague]
    for unit in figures:
        assert unit.fact
        holders = [
            number
            for number in query.retrieved.evidence
            if any(digits_agree(fact, unit.fact) for fact in source.facts(number))
        ]
        # A figure of a heading, such as a year, says which value is meant and is none itself.
        is_value = holders and all(
            source[k].is_field
            and any(
                o.fact and homes[o.last] == k and digits_agree(o.fact, unit.fact)
                for o in pairing.old
            )
            or source[k].is_field
            and k not in homes
            for k in holders
        )
        rivals = [_rival(source, number, said) for number in holders] if is_value else []
        if not rivals or None in rivals:
            continue
        for old in pairing.old:
            if old.fact and homes[old.last] in rivals and comparable(old.fact, unit.fact):
                if not any(each.fact and digits_agree(old.fact, each.fact) for each in figures):
                    yield Item([old], [unit], "finding", difference(old.fact, unit.fact))
                    break


def _rival(source: Source, number: int, said: set[str]) -> int | None:
    field = source[number]
    for other in source.fields_in_line(number):
        if source[other].keys == field.keys:
            if _is_named_instead(source[other].subject, field.subject, said):
                return other
        elif _is_named_instead(_key(source[other]), _key(field), said):
            # Of two columns, only those of one sort can be mistaken, such as two years.
            if not set(stems(_key(source[other]))).isdisjoint(stems(_key(field))) or all(
                any(map(str.isdigit, _key(each))) for each in (source[other], field)
            ):
                return other
    return None


def _key(field: Statement) -> str:
    return " ".join(field.keys)


def _is_named_instead(name: str, own: str, said: set[str]) -> bool:
    theirs, mine = set(stems(name)), set(stems(own))
    return (
        bool(theirs - mine)
        and theirs <= said
        and said.isdisjoint(mine - theirs)
        and not mine <= said
    )
