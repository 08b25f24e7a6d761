"""Values that a reader could work out from two stated facts."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import permutations

from manli.facts.comparing import digits_agree
from manli.facts.rounding import amount_follows, converted
from manli.facts.units import PERCENT, TIMES, named
from manli.facts.values import Amount, Fact, Moment, Value

_MOST_OPERANDS, _MOST_OPERANDS_OF_A_SHARE = 8, 4
"""Among more numbers than this, some pair gives nearly any result."""
_MOST_VALUES = 50


def derivable(claimed: Fact, stated_facts: Iterable[Fact]) -> bool:
    """Whether it is a sum, difference, product, share or change of two facts, or a span of time.

    A range is derivable when both its ends are stated. Give only the facts of the evidence: the
    more there are, the likelier a chance result.
    """
    stated = [end for fact in stated_facts for end in fact.ends or (fact,)]
    if claimed.ends:
        return all(any(digits_agree(fact, end) for fact in stated) for end in claimed.ends)
    claim = claimed.values[0]
    if not isinstance(claim, Amount) or claimed.vague or not (claim.step or claim.units):
        return False  # A number with no step names something, as in "Form 1040".
    exact = (fact for fact in stated if not (fact.kind == "literal" or fact.vague or fact.bound))
    values = list(dict.fromkeys(fact.values[0] for fact in exact))
    weekdays = sum(isinstance(value, Moment) and bool(value.weekday) for value in values)
    if weekdays > 4 and claim.number == weekdays and claim.units == named("days"):
        return True
    pairs = permutations(values, 2) if len(values) <= _MOST_VALUES else ()
    results = [(a, b, result) for a, b in pairs for result in _results(a, b, claim)]
    most = _MOST_OPERANDS_OF_A_SHARE if PERCENT in claim.units or claimed.bound else _MOST_OPERANDS
    if len({operand for a, b, _ in results for operand in (a, b)}) > most:
        return False
    return any(_gives(result, claim, claimed.bound) for *_, result in results)


def _gives(result: Fraction, claim: Amount, bound: str) -> bool:
    """Only a quotient or a number in millions may be rounded without saying so."""
    if claim.units == (PERCENT,):
        claim = claim._replace(number=abs(claim.number))
    if bound or claim.units in ((PERCENT,), (TIMES,)) or claim.scale > 1:
        return amount_follows(claim._replace(number=result, step=0, decimals=""), "", claim, bound)
    return result == claim.number


def _results(a: Value, b: Value, claim: Amount) -> Iterator[Fraction]:
    """In the claim's unit."""
    if isinstance(a, Moment) and isinstance(b, Moment):
        yield from _elapsed(a, b, claim)
    if not (isinstance(a, Amount) and isinstance(b, Amount)) or min(a.number, b.number) <= 0:
        return
    x, y = _in_unit(a, claim), _in_unit(b, claim)
    points = [unit for unit in claim.units if unit.measures("point")]
    if points and a.units == b.units == (PERCENT,):
        x, y = a.number / points[0].size, b.number / points[0].size
    # Small counts add up to each other too easily.
    if x and y and (claim.units or claim.number > 10):
        yield from (x + y, x - y)
    if x and claim.units and PERCENT not in claim.units:
        if b.units == (PERCENT,):
            yield from (x * b.number / 100, x + x * b.number / 100, x - x * b.number / 100)
        elif b.number.denominator == 1 and (not b.units or (claim.units[0].is_money and not y)):
            yield x * b.number
    if PERCENT not in a.units and (part := _in_unit(a, b)):
        share = part / b.number
        if claim.units == (TIMES,):
            yield share
        elif claim.units == (PERCENT,):
            yield from [100 * abs(share - 1)] + ([100 * share] if share < 1 else [])


def _in_unit(amount: Amount, like: Amount) -> Fraction | None:
    return next((each.number for each in converted(amount, like)), None)


def _elapsed(start: Moment, end: Moment, claim: Amount) -> Iterator[Fraction]:
    spans: list[tuple[int, str]] = []
    if start.year and end.year and start.month and end.month:
        is_early = bool(start.day and end.day and end.day < start.day)
        months = 12 * (end.year - start.year) + end.month - start.month - is_early
        spans = [(months, "month"), (months // 12, "year")]
    elif start.year and end.year:
        spans = [(end.year - start.year, "year")]
    elif start.hour is not None and end.hour is not None and claim.units:
        minutes = 60 * (end.hour - start.hour) + (end.minute or 0) - (start.minute or 0)
        spans = [(minutes, "minute")]
    for length, unit in spans:
        span = Amount(Fraction(length), 1, named(unit) if claim.units or unit != "year" else ())
        if length > 0 and (number := _in_unit(span, claim)):
            yield number
