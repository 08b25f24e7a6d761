"""Whether two facts are the same, and whether one follows from the other."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from manli.facts.rounding import SIDES, amount_follows, amounts_equal
from manli.facts.units import ORDINAL
from manli.facts.values import Amount, Fact, Moment, Ratio, Value

_TABLE_SCALES = (10**3, 10**6, 10**9)
_SCHEME = re.compile(r"^(?:https?://)?(?:www\.)?")
_DATE_IN_DIGITS = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d+")
_DIGITS = re.compile(r"\d+")


def same(a: Fact, b: Fact) -> bool:
    """Whether both can be read as one value."""
    if a.bound != b.bound:
        return False
    if a.ends and b.ends:
        return all(map(same, a.ends, b.ends))
    if a.ends or b.ends:
        return _is_ratio(a, b) or _is_ratio(b, a)
    return any(_equal(x, y) or _equal(y, x) for x, y in _readings(a, b))


def follows(stated: Fact, claimed: Fact) -> bool:
    """Also a rounding, a bound that holds, a date with parts left out, or an end of a range."""
    if stated.ends and claimed.ends:
        is_kept = claimed.bound in (stated.bound, "about") or stated.bound == "about"
        return is_kept and all(map(follows, stated.ends, claimed.ends))
    if stated.ends and not same(stated, claimed):
        low, high = stated.ends
        ends = {1: [low], -1: [high]}.get(SIDES.get(claimed.bound, 0), [low, high])
        return any(follows(end, claimed) for end in ends) or _is_weekday_in(claimed, low, high)
    if stated.ends or claimed.ends:
        return same(stated, claimed)
    return any(_value_follows(stated, x, claimed, y) for x, y in _readings(stated, claimed))


def digits_agree(stated: Fact, claimed: Fact) -> bool:
    """Whether the claim follows, or would but for a unit, scale or hedge that one side lacks.

    The rest may be in a table's heading or a record's key, so this is for a judge to decide.
    """
    if follows(stated, claimed):
        return True
    if claimed.ends:
        return bool(stated.ends) and all(map(digits_agree, stated.ends, claimed.ends))
    if stated.ends:
        return not claimed.bound and any(digits_agree(end, claimed) for end in stated.ends)
    return any(_value_agrees(stated, x, claimed, y) for x, y in _readings(stated, claimed))


def comparable(a: Fact, b: Fact) -> bool:
    """Whether they are of one sort, so that the one could stand in the other's place."""
    return not _sorts(a).isdisjoint(_sorts(b))


def difference(stated: Fact, claimed: Fact) -> str:
    """What differs: ``number``, ``unit``, ``date``, ``literal``, or ``hedge`` for a lost bound."""
    if bool(stated.bound) != bool(claimed.bound) and same(
        stated, replace(claimed, bound=stated.bound)
    ):
        return "hedge"
    if stated.ends and claimed.ends:
        pairs = zip(stated.ends, claimed.ends, strict=True)
        return next((difference(a, b) for a, b in pairs if not same(a, b)), stated.kind)
    kinds = {stated.kind, claimed.kind}
    if "literal" in kinds:
        frames = {_DIGITS.sub("0", fact.text) for fact in (stated, claimed)}
        return "number" if len(frames) == 1 else "literal"
    for x, y in product(stated.values, claimed.values):
        are_amounts = isinstance(x, Amount) and isinstance(y, Amount)
        if are_amounts and x.number == y.number and x.units != y.units:  # type: ignore[union-attr]
            return "unit"
    # Four digits alone need not be a year.
    is_dated = any(f.kind == "date" and not f.text.isdecimal() for f in (stated, claimed))
    return "date" if is_dated else "number"


def _sorts(fact: Fact) -> set[str]:
    sorts = set()
    for value in (value for each in fact.ends or (fact,) for value in each.values):
        match value:
            case Moment(hour=None, weekday=weekday):
                sorts.add("weekday" if weekday else "date")
            case Moment():
                sorts.add("time")
            case str():
                sorts.add("code" if any(map(str.isalnum, value)) else "sign")
                sorts.update(["amount"] if value[0].isdigit() else [])
            case Amount(units=units) if units and (units[0] == ORDINAL or units[0].is_frequency):
                sorts.add("ordinal" if units[0] == ORDINAL else "frequency")
            case _:
                sorts.add("amount")
    return sorts - {"date"} if "ordinal" in sorts and fact.vague else sorts


def _readings(a: Fact, b: Fact) -> Iterable[tuple[Value, Value]]:
    """Two dates such as 03/04/2031 are taken to put the day and the month in the same order."""
    if len(a.values) == len(b.values) > 1 and all(_DATE_IN_DIGITS.match(f.text) for f in (a, b)):
        return zip(a.values, b.values, strict=True)
    return product(a.values, b.values)


def _equal(a: Value, b: Value) -> bool:
    if isinstance(a, Amount) and isinstance(b, Amount):
        return amounts_equal(a, b)
    return type(a) is type(b) and a == b


def _is_ratio(pair: Fact, ratio: Fact) -> bool:
    """ "3 to 1" and "3:1"."""
    numbers = [v.number for end in pair.ends for v in end.values if isinstance(v, Amount)]
    return ":" in ratio.text and len(numbers) == 2 and Ratio(*numbers) in ratio.values


def _value_follows(stated: Fact, fact: Value, claimed: Fact, claim: Value) -> bool:
    if isinstance(fact, Amount) and isinstance(claim, Amount):
        are_other_years = stated.kind == claimed.kind == "date" and fact.number != claim.number
        return not are_other_years and amount_follows(fact, stated.bound, claim, claimed.bound)
    if isinstance(fact, str) and isinstance(claim, str) and claim != fact:
        return claim in (_SCHEME.sub("", fact), fact.partition("://")[2])
    if claimed.bound not in (stated.bound, "about") and stated.bound != "about":
        return False
    if isinstance(fact, Moment) and isinstance(claim, Moment):
        return _is_within(fact, claim)
    return _equal(fact, claim)


def _is_within(fact: Moment, claim: Moment) -> bool:
    if year := fact.year or fact.decade:
        fact = fact._replace(century=year // 100 + 1, decade=year // 10 * 10)
    if claim.quarter and fact.month:
        fact = fact._replace(quarter=(fact.month + 2) // 3)
    return all(part in (None, other) for part, other in zip(claim, fact, strict=True))


def _is_weekday_in(claimed: Fact, low: Fact, high: Fact) -> bool:
    day, first, last = (getattr(each.values[0], "weekday", None) for each in (claimed, low, high))
    return bool(day and first and last and (day - first) % 7 <= (last - first) % 7)


def _value_agrees(stated: Fact, fact: Value, claimed: Fact, claim: Value) -> bool:
    match fact, claim:
        case Moment() as fact, Moment() as claim:
            return _moments_agree(stated, fact, claimed, claim)
        case (Ratio(part), Amount(number, _, ())) | (Amount(number, _, ()), Ratio(part)):
            return part == number > 1  # A rating, with or without its "out of 5".
        case Amount() as fact, Amount() as claim if not stated.kind == claimed.kind == "date":
            return any(
                amount_follows(x, bound, y, other)
                for x, y in _completed(fact, claim)
                for bound, other in _loosened(stated, claimed, fact)
            )
    return False


def _moments_agree(stated: Fact, fact: Moment, claimed: Fact, claim: Moment) -> bool:
    """ "5:30" may be "5:30 pm", and a time or a day may be given its zone or its year."""
    if fact.hour is None or claim.hour is None:
        return bool(fact.month and fact.day or fact.quarter) and _is_within(claim, fact)
    if fact.minute != claim.minute or (fact.zone and claim.zone and fact.zone != claim.zone):
        return False
    early, written = min((fact.hour, stated.text), (claim.hour, claimed.text))
    is_open = written[0] != "0" and written[-1].isdigit() and early > 0
    is_same_hour = fact.hour == claim.hour or (abs(fact.hour - claim.hour) == 12 and is_open)
    return is_same_hour and claim.second in (None, fact.second)


def _loosened(stated: Fact, claimed: Fact, fact: Amount) -> Iterator[tuple[str, str]]:
    """The bounds as prose uses them. A ceiling is kept, and an operator means what it says."""
    yield stated.bound, claimed.bound
    if stated.text[0] in "<>≥⩾":
        return
    if stated.bound in ("above", "at least", "nearly") and claimed.bound in ("", "about"):
        yield "", claimed.bound
    elif SIDES.get(stated.bound) == SIDES.get(claimed.bound) == 1 and fact.number >= 100:
        yield claimed.bound, claimed.bound
    elif not stated.bound and claimed.text.lower().startswith("over") and fact.number < 100:
        yield "", ""  # "Spread over two years"


def _completed(fact: Amount, claim: Amount) -> Iterator[tuple[Amount, Amount]]:
    """The two amounts, with what one lacks taken from the other."""
    is_bare = not claim.units
    if bool(fact.units) != bool(claim.units):
        units = fact.units or claim.units
        fact, claim = (each._replace(units=units, decimals="") for each in (fact, claim))
    yield fact, claim
    if fact.scale == 1 and claim.scale in _TABLE_SCALES:
        yield from ((fact.scaled(scale), claim) for scale in _TABLE_SCALES if scale <= claim.scale)
    elif is_bare and claim.scale == 1 and fact.scale in _TABLE_SCALES:
        yield fact, claim.scaled(fact.scale)
