"""When one amount is another in other units, rounded, or within a bound."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from manli.facts.values import Amount

SIDES = {"above": 1, "at least": 1, "below": -1, "at most": -1}
# The bounds that may be claimed of the very number that is stated under another.
_WEAKER = {
    ("", "about"), ("", "at least"), ("", "at most"), ("about", ""), ("nearly", "about"),
    ("about", "nearly"), ("nearly", "below"),
}  # fmt: skip
# The largest errors, as shares of the stated number.
_ROUGHLY, _ROUNDED, _ROUNDED_TO_ONE_DIGIT, _CONVERTED, _BOUNDED = 0.1, 0.05, 0.02, 0.01, 0.5


class Conversion(NamedTuple):
    number: Fraction
    factor: Fraction
    is_rough: bool
    """Whether it leads to another system, in which a round number does not stay round."""


def converted(amount: Amount, like: Amount) -> Iterator[Conversion]:
    """Into the other's unit, once for each pair of meanings that measure the same thing."""
    if amount.units == like.units:
        # One word has one meaning in both texts: 20 degrees are not 68 degrees.
        yield Conversion(amount.number, Fraction(1), False)
        return
    for mine, theirs in product(amount.units, like.units):
        if mine.dimension == theirs.dimension:
            factor = mine.size / theirs.size
            shift = 0 if amount.is_change or like.is_change else mine.zero - theirs.zero
            is_whole = 1 in (factor.numerator, factor.denominator) and not shift
            is_rough = not (is_whole or mine.measures("time") or mine.measures("data"))
            yield Conversion(amount.number * factor + shift / theirs.size, factor, is_rough)


def amounts_equal(a: Amount, b: Amount) -> bool:
    return not _are_versions(a, b) and any(_is_equal(each, b) for each in converted(a, b))


def _are_versions(a: Amount, b: Amount) -> bool:
    """3.1 and 3.10."""
    return bool(a.decimals and b.decimals) and a.decimals != b.decimals and a.number == b.number


def _is_equal(stated: Conversion, written: Amount) -> bool:
    if not stated.is_rough:
        return stated.number == written.number
    error = abs(stated.number - written.number)
    return error <= min(written.step / 2, _CONVERTED * abs(stated.number))


def amount_follows(fact: Amount, stated: str, claim: Amount, claimed: str) -> bool:
    """`stated` and `claimed` are the bounds of the two amounts."""
    if _are_versions(fact, claim):
        return False
    for each in converted(fact, claim):
        if _is_equal(each, claim):
            holds = claimed == stated or (stated, claimed) in _WEAKER
        elif claimed == "several":
            is_ceiling = stated == "several" or SIDES.get(stated) == -1
            holds = not is_ceiling and 2 * claim.number <= each.number < 100 * claim.number
        elif not claim.step or stated == "several":
            holds = False
        elif claimed:
            holds = _bound_holds(each, stated, claim, claimed)
        else:
            holds = stated in ("", "about") and _is_rounding(fact, each, claim)
        if holds:
            return True
    return False


def _is_rounding(fact: Amount, stated: Conversion, claim: Amount) -> bool:
    error, size = float(abs(stated.number - claim.number)), float(abs(stated.number))
    if stated.is_rough:
        # An oven at 350 °F is at 175 °C.
        is_near = error <= min(_grain(claim) / 2, _ROUNDED_TO_ONE_DIGIT * size)
        return is_near or error <= min(claim.step / 2, _ROUNDED * size)
    is_version = not fact.step and bool(fact.decimals)
    if is_version or (stated.factor == 1 and claim.step <= fact.step):
        return False
    share = _ROUNDED if abs(claim.number) >= 10 * claim.step else _ROUNDED_TO_ONE_DIGIT
    return error <= min(claim.step * 0.500001, share * size)


def _bound_holds(fact: Conversion, stated: str, claim: Amount, claimed: str) -> bool:
    """The claim must round the number. "At most 8" does not retell "at most 6"."""
    number, grain = float(fact.number), _grain(claim)
    gap = number - float(claim.number)
    if SIDES.get(stated) == -1 or (fact.factor == 1 and _lies_on(number, grain)):
        return False
    if claimed in ("about", "nearly"):
        # A figure that is rough already leaves less room.
        is_near = abs(gap) <= min(_ROUGHLY * abs(number), grain) / (2 if stated else 1)
        return is_near and (claimed == "about" or gap < 0)
    side = SIDES.get(claimed, 0)
    return (not stated or side > 0) and 0 < gap * side < min(grain, _BOUNDED * abs(number))


def _grain(amount: Amount) -> float:
    """The roundest step that the number lies on: 100 for 400, 50 for 150, 0.1 for 7.4."""
    number, grain = abs(float(amount.number)), amount.step
    power = 10.0 ** math.floor(math.log10(grain) + 1e-9)
    while power <= number:
        steps = (power, 5 * power) if 10 * power <= number else (power,)
        grain = max([grain, *(step for step in steps if _lies_on(number, step))])
        power *= 10
    return grain


def _lies_on(number: float, step: float) -> bool:
    return math.isclose(number / step, round(number / step))
