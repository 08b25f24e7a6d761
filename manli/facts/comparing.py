"""Whether two facts are the same, and whether one follows from the other."""

import math
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import product

from manli.facts.units import ORDINAL
from manli.facts.values import Amount, Fact, Moment, Ratio, Value

_ROUGHLY, _ROUNDED, _CONVERTED, _FARTHEST_BOUND = 0.1, 0.05, 0.01, 0.3
_SIDES = {"above": 1, "at least": 1, "below": -1, "at most": -1}
_TABLE_SCALES = (10**3, 10**6, 10**9)
_SCHEME = re.compile(r"^(?:https?://)?(?:www\.)?")


def same(a: Fact, b: Fact) -> bool:
    """Whether both can be read as one value."""
    if a.bound != b.bound:
        return False
    if a.ends or b.ends:
        return len(a.ends) == len(b.ends) and all(map(same, a.ends, b.ends))
    return any(_same_value(x, y) or _same_value(y, x) for x, y in _readings(a, b))


def follows(stated: Fact, claimed: Fact) -> bool:
    """Also a rounding, a bound that holds, a date with parts left out, or an end of a range."""
    if claimed.ends:
        is_kept = claimed.bound in (stated.bound, "about") or stated.bound == "about"
        return is_kept and bool(stated.ends) and all(map(follows, stated.ends, claimed.ends))
    if stated.ends:
        low, high = stated.ends
        ends = {1: [low], -1: [high]}.get(_SIDES.get(claimed.bound, 0), [low, high])
        return any(follows(end, claimed) for end in ends) or _is_weekday_in(claimed, low, high)
    are_years = stated.kind == claimed.kind == "date"
    for fact, claim in _readings(stated, claimed):
        if isinstance(fact, Amount) and isinstance(claim, Amount):
            if are_years and fact.number != claim.number:
                continue
            if _amount_follows(fact, stated.bound, claim, claimed.bound):
                return True
        elif isinstance(fact, Moment) and isinstance(claim, Moment):
            if _is_within(fact, claim) and claimed.bound in (stated.bound, "", "about"):
                return True
        elif isinstance(fact, str) and isinstance(claim, str):
            if claim in (fact, _SCHEME.sub("", fact), fact.partition("://")[2]):
                return True
        elif _same_value(fact, claim) and claimed.bound in (stated.bound, "about"):
            return True
    return False


def digits_agree(stated: Fact, claimed: Fact) -> bool:
    """Whether the claim would follow, but for a unit, scale or hedge that one side lacks.

    The rest may be in a table's heading or a record's key, so this is for a judge to decide.
    """
    if follows(stated, claimed):
        return True
    if claimed.ends:
        return bool(stated.ends) and all(map(digits_agree, stated.ends, claimed.ends))
    if stated.ends:
        return any(digits_agree(end, claimed) for end in stated.ends)
    # "Over 400" is often retold as "400". A ceiling is not, and an operator means what it says.
    is_loose = stated.bound in ("above", "at least", "nearly") and stated.text[0].isalnum()
    bound = "" if is_loose and claimed.bound in ("", "about") else stated.bound
    for fact, claim in product(stated.values, claimed.values):
        if isinstance(fact, Moment) and isinstance(claim, Moment):
            if _clocks_agree(stated, fact, claimed, claim):
                return True
        elif isinstance(fact, Ratio) != isinstance(claim, Ratio):
            ratio, other = (fact, claim) if isinstance(fact, Ratio) else (claim, fact)
            if isinstance(ratio, Ratio) and isinstance(other, Amount) and not other.units:
                if ratio.part == other.number > 1:
                    return True
        elif isinstance(fact, Amount) and isinstance(claim, Amount):
            if stated.kind == claimed.kind == "date":
                continue
            if any(_amount_follows(f, bound, c, claimed.bound) for f, c in _completed(fact, claim)):
                return True
    return False


def comparable(a: Fact, b: Fact) -> bool:
    """Whether they are of one sort, so that the one could stand in the other's place."""
    return not _sorts(a).isdisjoint(_sorts(b))


def difference(stated: Fact, claimed: Fact) -> str:
    """What differs: ``number``, ``unit``, ``date`` or ``literal``."""
    if stated.ends and claimed.ends:
        pairs = zip(stated.ends, claimed.ends, strict=True)
        return next((difference(a, b) for a, b in pairs if not same(a, b)), stated.kind)
    if "literal" in (stated.kind, claimed.kind):
        words = {re.sub(r"[\d.,]+", "0", fact.text.lower()) for fact in (stated, claimed)}
        return (
            "number"
            if len(words) == 1 and "0" in words.pop() and _digits_differ(stated, claimed)
            else "literal"
        )
    for x, y in product(stated.values, claimed.values):
        if isinstance(x, Amount) and isinstance(y, Amount):
            if x.number == y.number and x.units != y.units:
                return "unit"
    return "date" if "date" in (stated.kind, claimed.kind) else "number"


def _digits_differ(a: Fact, b: Fact) -> bool:
    return re.findall(r"\d+", a.text) != re.findall(r"\d+", b.text)


def _sorts(fact: Fact) -> set[str]:
    sorts = set()
    for value in (value for each in fact.ends or (fact,) for value in each.values):
        if isinstance(value, Moment):
            sorts.add("time" if value.hour is not None else "weekday" if value.weekday else "date")
        elif isinstance(value, str):
            sorts.add("code" if any(map(str.isalnum, value)) else "sign")
            sorts.update(["amount"] if value[0].isdigit() else [])
        else:
            sorts.add(
                "ordinal" if isinstance(value, Amount) and ORDINAL in value.units else "amount"
            )
    return sorts - {"date"} if "ordinal" in sorts and fact.vague else sorts


def _readings(a: Fact, b: Fact) -> Iterable[tuple[Value, Value]]:
    if a.kind == b.kind == "date" and len(a.values) > 1 and len(b.values) > 1:
        if not any(c.isalpha() for c in a.text + b.text) and min(len(a.text), len(b.text)) > 5:
            # Two dates in digits are taken to put the day and the month in the same order.
            first = a.values[0], b.values[0]
            return [
                (x, y)
                for x, y in product(a.values, b.values)
                if (x[3:5] == first[0][3:5]) == (y[3:5] == first[1][3:5])
            ]
    return product(a.values, b.values)


def _same_value(a: Value, b: Value) -> bool:
    if not (isinstance(a, Amount) and isinstance(b, Amount)):
        return type(a) is type(b) and a == b
    if a.units == b.units:
        return a.number == b.number and not _are_versions(a, b)
    return any(
        number == b.number or (is_rough and _is_conversion(number, b))
        for number, _, is_rough in converted(a, b)
    )


def _are_versions(a: Amount, b: Amount) -> bool:
    """3.1 and 3.10."""
    return bool(a.decimals and b.decimals) and a.decimals != b.decimals and a.number == b.number


def _is_conversion(number: Fraction, written: Amount) -> bool:
    """Miles are never a round number of kilometres, so the digits that are written must do."""
    return abs(number - written.number) <= min(written.step / 2, _CONVERTED * abs(number))


def converted(amount: Amount, like: Amount) -> Iterator[tuple[Fraction, Fraction, bool]]:
    """The number in the other's unit, the factor, and whether it leads to another system."""
    if amount.units == like.units:
        yield amount.number, Fraction(1), False
        return
    for mine, theirs in product(amount.units, like.units):
        if mine.dimension == theirs.dimension:
            ratio = mine.size / theirs.size
            shift = 0 if amount.is_change or like.is_change else mine.zero - theirs.zero
            is_whole = 1 in (ratio.numerator, ratio.denominator) and not shift
            is_rough = not (is_whole or mine.measures("time") or mine.measures("data"))
            yield amount.number * ratio + shift / theirs.size, ratio, is_rough


def _amount_follows(fact: Amount, stated: str, claim: Amount, claimed: str) -> bool:
    if _are_versions(fact, claim):
        return False
    for number, ratio, is_rough in converted(fact, claim):
        error, size = float(abs(number - claim.number)), float(abs(number))
        is_equal = number == claim.number or (is_rough and _is_conversion(number, claim))
        if is_equal:
            if claimed == stated or (stated, claimed) in _WEAKER:
                return True
        elif claimed == "several":
            if stated in ("", "about", "nearly", "above", "at least"):
                if 2 * claim.number <= number < 100 * claim.number:
                    return True
        elif not claim.step or "several" in stated:
            continue
        elif not claimed or claimed == stated == "plus or minus":
            is_coarser = claim.step > fact.step * ratio or ratio != 1
            is_exact = not fact.step and bool(fact.decimals)
            if is_coarser and not is_exact and stated in ("", "about"):
                if error <= min(claim.step * 0.500001, _ROUNDED * size):
                    return True
        elif _bound_holds(float(number), stated, claim, claimed, ratio != 1):
            return True
    return False


_WEAKER = {
    ("", "about"), ("", "at least"), ("", "at most"), ("about", ""), ("nearly", "about"),
    ("about", "nearly"), ("nearly", "below"),
}  # fmt: skip


def _bound_holds(
    number: float, stated: str, claim: Amount, claimed: str, is_converted: bool
) -> bool:
    """The claim must round the number. "At most 8" does not retell "at most 6"."""
    gap, grain = number - float(claim.number), _grain(claim)
    if claim.number.denominator > 1 and claim.step == 2:
        grain = 10
    is_rounder = is_converted or not math.isclose(number / grain, round(number / grain))
    if claimed in ("about", "nearly"):
        is_near = abs(gap) <= min(_ROUGHLY * abs(number), grain * (0.5 if stated else 1))
        is_short = claimed == "about" or gap < 0
        return is_rounder and is_near and is_short and stated not in ("below", "at most")
    side = _SIDES.get(claimed, 0)
    if stated and (stated in ("at most", "below") or side < 0 or _SIDES.get(stated, 1) != side):
        return False
    return is_rounder and 0 < gap * side < min(grain, _FARTHEST_BOUND * abs(number))


def _grain(amount: Amount) -> float:
    """The roundest step that the number lies on: 100 for 400, 50 for 150, 0.1 for 7.4."""
    number, grain = abs(float(amount.number)), amount.step
    power = 10.0 ** math.floor(math.log10(grain) + 1e-9)
    while power <= number:
        for step in (power, 5 * power):
            if step < number * 0.75 or step == power:
                grain = (
                    max(grain, step) if math.isclose(number / step, round(number / step)) else grain
                )
        power *= 10
    return grain


def _is_within(fact: Moment, claim: Moment) -> bool:
    if claim.decade and fact.year:
        fact = fact._replace(decade=fact.year // 10 * 10)
    if claim.quarter and fact.month:
        fact = fact._replace(quarter=(fact.month + 2) // 3)
    return all(part in (None, other) for part, other in zip(claim, fact, strict=True))


def _is_weekday_in(claimed: Fact, low: Fact, high: Fact) -> bool:
    day, first, last = (getattr(each.values[0], "weekday", None) for each in (claimed, low, high))
    return bool(day and first and last and (day - first) % 7 <= (last - first) % 7)


def _clocks_agree(stated: Fact, fact: Moment, claimed: Fact, claim: Moment) -> bool:
    """ "5:30" may be "5:30 pm", and a time or a day may be given its zone or its year."""
    if fact.hour is None or claim.hour is None:
        return bool(fact.day and fact.month) and not fact.year and _is_within(claim, fact)
    if fact.minute != claim.minute or (fact.zone and claim.zone and fact.zone != claim.zone):
        return False
    early, written = min((fact.hour, stated.text), (claim.hour, claimed.text))
    is_open = written[0] != "0" and written[-1].isdigit() and early > 0
    return fact.hour == claim.hour or (abs(fact.hour - claim.hour) == 12 and is_open)


def _completed(fact: Amount, claim: Amount) -> Iterator[tuple[Amount, Amount]]:
    """The two amounts, with what one lacks taken from the other."""
    if not fact.units or not claim.units:
        units = fact.units or claim.units
        if units:
            fact, claim = (each._replace(units=units, decimals="") for each in (fact, claim))
    yield fact, claim
    if fact.scale == 1 and claim.scale in _TABLE_SCALES:
        for scale in (each for each in _TABLE_SCALES if each <= claim.scale):
            yield fact._replace(number=fact.number * scale, step=fact.step * scale), claim
    elif claim.scale == 1 and fact.scale in _TABLE_SCALES:
        yield fact, claim._replace(number=claim.number * fact.scale, step=claim.step * fact.scale)
