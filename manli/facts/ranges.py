"""Two facts that make one: a range, a score, "1 hour 30 minutes", "ten percent (10%)"."""

import re
from dataclasses import replace
from fractions import Fraction

from manli.facts.comparing import same
from manli.facts.context import tells_of_change
from manli.facts.units import TIMES
from manli.facts.values import Amount, Fact, Moment, Value

Ends = tuple[Fact, Fact]

_DASH = re.compile(r" ?(?:--?|[–—]) ?")
_THROUGH = re.compile(r"(?i) (?:to|through|thru|until|till) |-to-")
_OPENING = re.compile(r"(?i)\b(from|between) $")
_LONGEST_LINK = 9
_PARTS = {60, 12, 16, 14, 24}
"""How many of the smaller unit make the larger, in "5 ft 10 in" and the like."""


def joined(first: Fact, last: Fact, text: str, free: int) -> list[Fact]:
    """The two as one fact, or else as two. A range may reach back to `free` for its "from"."""
    (start, link_start), (link_end, end) = first.chars, last.chars
    if link_end - link_start > _LONGEST_LINK or "literal" in (first.kind, last.kind):
        return [first, last]
    link = text[link_start:link_end].lower()
    if first.ends:
        dated = _in_year(first.ends, last) if link in (", ", " ") else ()
        return [replace(first.spanning(text, start, end), ends=dated)] if dated else [first, last]
    is_echo = link.strip() == "(" and text[end : end + 1] == ")" and first.text[0].isalpha()
    if is_echo and same(first, last):
        return [last.spanning(text, start, end + 1)]
    if total := _compound(first.values[0], link, last.values[0]):
        return [_as(first.spanning(text, start, end), total)]
    opening = _OPENING.search(text[max(free, start - _LONGEST_LINK) : start])
    word, is_dashed = opening[1].lower() if opening else "", bool(_DASH.fullmatch(link))
    is_range = is_dashed or _THROUGH.fullmatch(link) or (word, link) == ("between", " and ")
    ends = _shared(first, last, is_dashed) if is_range or link in (" or ", " and ") else None
    if not ends:
        return [first, last]
    if not is_range:
        # "5 or 10 mg" shares its unit and "aged 5 and 10 kg" does not, so both readings stay.
        values = tuple(dict.fromkeys((*ends[0].values, *first.values)))
        return [first if first.kind == "date" else replace(first, values=values), last]
    if word == "from" and tells_of_change(text, start):
        return list(ends)
    start -= len(opening[0]) if opening else 0
    return [Fact(ends[1].kind, (start, end), text[start:end], ends=ends)]


def _as(fact: Fact, *values: Value) -> Fact:
    kind = "date" if isinstance(values[0], Moment) else "number"
    return replace(fact, kind=kind, values=values, vague=False)


def _in_year(ends: tuple[Fact, ...], year: Fact) -> tuple[Fact, ...]:
    """The two days of "May 3-5, 2020"."""
    days = [(end, day) for end in ends if isinstance(day := end.values[0], Moment) and day.day]
    if len(days) < 2 or days[1][1].year or year.kind != "date" or not year.text.isdecimal():
        return ()
    return tuple(_as(end, day._replace(year=int(year.text))) for end, day in days)


def _compound(large: Value, link: str, small: Value) -> Amount | None:
    if not (
        isinstance(large, Amount) and isinstance(small, Amount) and large.units and small.units
    ):
        return None
    a, b = large.units[0], small.units[0]
    if link in (" ", "") and a == TIMES and b.is_frequency and small.number == 1:
        return small._replace(number=large.number)  # "three times" "a day"
    is_linked = link in ("", " ", " and ") or (link == ", " and a.measures("time"))
    parts = a.size / b.size
    if is_linked and a.dimension == b.dimension and parts in _PARTS and 0 < small.number < parts:
        return small._replace(number=large.number * parts + small.number)
    return None


def _shared(first: Fact, last: Fact, is_dashed: bool) -> Ends | None:
    """Each end with what only the other says: "5 to 10 million", "2007-11", "3-5 May"."""
    low, high = first.values[0], last.values[0]
    # "500-1500" and "1000-1200 mg" hold no year.
    if isinstance(low, Amount) and last.text.isdecimal():
        high = last.values[-1] if last.kind == "date" else high
    elif first.text.isdecimal() and isinstance(high, Amount) and (high.units or high.number > 99):
        low = first.values[-1] if first.kind == "date" else low
    match low, high:
        case Amount() as low, Amount() as high:
            return _amounts(first, low, last, high)
        case Moment() as low, Moment() as high:
            return _moments(first, low, last, high)
        case Amount() as low, Moment() as high if _is_plain(low):
            filled = _earlier(low.number, high)
            return (_as(first, filled), last) if filled else None
        case Moment() as low, Amount() as high if _is_plain(high):
            filled = _later(low, int(high.number), is_dashed and len(last.text) == 2)
            return (first, _as(last, filled)) if filled else None
    return None


def _is_plain(amount: Amount) -> bool:
    return amount.number.denominator == 1 and all(u.measures("ordinal") for u in amount.units)


def _amounts(first: Fact, low: Amount, last: Fact, high: Amount) -> Ends | None:
    if low.units and high.units and low.units[0].dimension != high.units[0].dimension:
        return None
    if low.scale == 1 and abs(low.number * high.scale) <= abs(high.number):
        low = low.scaled(high.scale)
    if not low.units and high.units:
        low = low._replace(units=high.units, is_change=high.is_change, decimals="")
    elif low.units and low.units[0].is_money and not high.units:
        high = high._replace(units=low.units, decimals="")
    return _as(first, low), _as(last, high)


def _moments(first: Fact, low: Moment, last: Fact, high: Moment) -> Ends | None:
    if (low.hour is None, low.weekday is None) != (high.hour is None, high.weekday is None):
        return None
    if low.month and high.month and not low.year and low.month <= high.month:
        return _as(first, low._replace(year=high.year)), last
    shares_pm = first.text[-1].isdigit() and last.text[-1] in "mM."
    if shares_pm and low.hour and high.hour and low.hour + 12 <= high.hour:
        return _as(first, low._replace(hour=low.hour + 12)), last
    return first, last


def _earlier(number: Fraction, later: Moment) -> Moment | None:
    if later.day and 0 < number < later.day:
        return later._replace(day=int(number))
    if later.hour is not None and 0 < number <= 12:
        hour = int(number) % 12
        return later._replace(hour=hour + 12 if hour + 12 <= later.hour else hour, minute=0)
    return None


def _later(earlier: Moment, number: int, may_be_year: bool) -> Moment | None:
    if earlier.day and earlier.day < number <= 31:
        return earlier._replace(day=number)
    if may_be_year and earlier.year and not earlier.month:
        year = earlier.year // 100 * 100 + number
        return Moment(year=year if year > earlier.year else year + 100)
    return None
