"""Values that a reader could work out from two stated facts."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import permutations

from manli.facts.comparing import converted, digits_agree
from manli.facts.units import PERCENT, TIMES, named
from manli.facts.values import Amount, Fact, Moment, Value

_MOST_VALUES = 12
"""Among more numbers than this, some pair gives nearly any result."""


def derivable(claimed: Fact, stated_facts: Iterable[Fact]) -> bool:
    """Whether it is a sum, difference, product, share or change of two facts, or a span of time.

    A range is derivable when both its ends are stated. Give only the facts of the evidence: the
    more there are, the likelier a chance result.
    """
    stated = [end for fact in stated_facts for end in fact.ends or (fact,)]
    if claimed.ends:
        return all(any(digits_agree(fact, end) for fact in stated) for end in claimed.ends)
    claim = claimed.values[0]
    if (
        not isinstance(claim, Amount)
        or claimed.vague
        or claimed.bound not in ("", "about", "nearly")
    ):
        return False
    values = [f.values[0] for f in stated if f.kind != "literal" and not (f.vague or f.bound)]
    results = [(a, b, each) for a, b in _pairs(values) for each in _results(a, b, claim)]
    if len({operand for a, b, _ in results for operand in (a, b)}) > _MOST_VALUES:
        return False
    # Only a quotient needs rounding, and one digit is too little to tell it from chance.
    is_share = PERCENT in claim.units and (claim.number >= 10 or claim.step < 1)
    slack = min(claim.step, 1) / 2 if is_share else 0
    if claimed.bound:
        slack = max(slack, 0.02 * abs(float(claim.number)))
    return any(abs(result - abs(claim.number)) <= slack for *_, result in results)


def _pairs(values: list[Value]) -> Iterable[tuple[Value, Value]]:
    distinct = list(dict.fromkeys(values))
    return permutations(distinct, 2) if len(distinct) <= 4 * _MOST_VALUES else ()


def _results(a: Value, b: Value, claim: Amount) -> Iterator[Fraction]:
    """In the claim's unit."""
    if isinstance(a, Moment) and isinstance(b, Moment):
        yield from _elapsed(a, b, claim)
    if not (isinstance(a, Amount) and isinstance(b, Amount)) or min(a.number, b.number) <= 0:
        return
    x, y = _in_unit(a, claim), _in_unit(b, claim)
    if claim.units and claim.units[0].measures("point") and a.units == b.units == (PERCENT,):
        x, y = (each.number / claim.units[0].size for each in (a, b))
    if x and y and (claim.units or claim.number > 10):
        yield from (x + y, x - y)
    if x and claim.units and PERCENT not in claim.units:
        if b.units == (PERCENT,):
            yield from (x * b.number / 100, x + x * b.number / 100, x - x * b.number / 100)
        elif b.number.denominator == 1 and (not b.units or claim.units[0].is_money and not y):
            yield x * b.number
    if (
        claim.units in ((PERCENT,), (TIMES,))
        and PERCENT not in a.units
        and (part := _in_unit(a, b))
    ):
        share = part / b.number
        if claim.units == (TIMES,):
            yield share
        else:
            yield from [100 * abs(share - 1)] + ([100 * share] if share < 1 else [])


def _in_unit(amount: Amount, like: Amount) -> Fraction | None:
    return next((number for number, _, _ in converted(amount, like)), None)


def _elapsed(start: Moment, end: Moment, claim: Amount) -> Iterator[Fraction]:
    if start.year and end.year and start.year < end.year and claim.units in ((), named("year")):
        is_early = (
            start.month and end.month and (end.month, end.day or 31) < (start.month, start.day or 1)
        )
        yield Fraction(end.year - start.year - bool(is_early))
    elif start.hour is not None and end.hour is not None and claim.units:
        minutes = 60 * (end.hour - start.hour) + (end.minute or 0) - (start.minute or 0)
        if minutes > 0 and (span := _in_unit(Amount(Fraction(minutes), 1, named("minute")), claim)):
            yield span
