"""Facts that take in their neighbours: bounds, brackets, ranges and "1 hour 30 minutes"."""

import re
from dataclasses import replace
from fractions import Fraction

from manli.english.numbers import BOUNDS_AFTER, BOUNDS_BEFORE
from manli.english.words import BE, PREPOSITIONS
from manli.facts.comparing import same
from manli.facts.context import before, tells_of_change, word_before
from manli.facts.units import TIMES
from manli.facts.values import Amount, Fact, Moment, Value

_BEFORE, _AFTER = (
    {phrase: bound for bound, phrases in table.items() for phrase in phrases.split(", ")}
    for table in (BOUNDS_BEFORE, BOUNDS_AFTER)
)
_BOUND_BEFORE = re.compile(
    "(?i)("
    + "|".join((r"\b" if p[0].isalpha() else "(?<![<>=-])") + re.escape(p) for p in _BEFORE)
    + ") ?$"
)
_BOUND_ENDINGS = tuple({phrase[-2:] for phrase in _BEFORE})
_BOUND_AFTER = re.compile(rf"(?i) ({'|'.join(_AFTER)})\b(?! than| \$?\d)|(?:\+|-plus\b)(?![\w+])")
_DASH = re.compile(r"--?|[–—]| (?:--?|[–—]) ")
_THROUGH = re.compile(r"(?i) (?:to|through|thru|until|till) |-to-")
_OPENING = re.compile(r"(?i)\b(from|between) $")
_PARTS = {60, 12, 16, 14, 24}
"""How many of the smaller unit make the larger, in "5 ft 10 in" and the like."""


def spanning(fact: Fact, text: str, start: int, end: int) -> Fact:
    return replace(fact, chars=(start, end), text=text[start:end])


def with_bound(fact: Fact, text: str, free: int, limit: int) -> Fact:
    """It may reach back to `free` and on to `limit`."""
    first = (fact.ends or (fact,))[0]
    if fact.bound or not any(isinstance(value, Amount) for value in first.values):
        return fact
    start, end = fact.chars
    window = text[max(free, start - 32) : start]
    if window.rstrip().lower().endswith(_BOUND_ENDINGS) and (match := _BOUND_BEFORE.search(window)):
        bound = _BEFORE[match[1].lower()]
        is_year = fact.kind == "date" and not text[end : end + 2].strip().isalpha()
        if bound == "about" or not (is_year and match[1][0].isalpha()):
            return replace(spanning(fact, text, start - len(match[0]), end), bound=bound)
    if fact.kind == "number" and (match := _BOUND_AFTER.match(text, end, limit + 2)):
        bound = _AFTER[match[1].lower()] if match[1] else "at least"
        if match.end() <= limit:
            return replace(spanning(fact, text, start, match.end()), bound=bound, vague=False)
    return fact


def with_brackets(fact: Fact, text: str, follows_number: bool) -> Fact:
    """An accountant's "($500)" is negative. After a noun it may as well be an aside."""
    start, end = fact.chars
    amount = fact.values[0] if fact.values else None
    if (
        before(text, start, 1) != "("
        or text[end : end + 1] != ")"
        or not isinstance(amount, Amount)
    ):
        return fact
    is_money = bool(amount.units) and amount.units[0].is_money
    is_cell = before(text, start - 1, 3).strip()[-1:] in ("", "|", ":", "=")
    previous = word_before(text, start - 1).lower()
    negative = amount._replace(number=-amount.number)
    if not fact.text[-1].isalpha() and amount.number > 0 or is_money:
        is_item = len(fact.text) <= 2 and fact.text.isdecimal() and len(text) > len(fact.text) + 3
        if (is_cell or previous in BE or previous in PREPOSITIONS) and not is_item:
            return replace(spanning(fact, text, start - 1, end + 1), values=(negative,))
    if is_money and not follows_number:
        return replace(fact, values=(amount, negative))
    return fact


def joined(first: Fact, last: Fact, text: str, free: int) -> list[Fact]:
    """The two as one fact, or else as two, each with what the other says for it."""
    start, end = first.chars[0], last.chars[1]
    link = text[first.chars[1] : last.chars[0]]
    if first.ends and link in (", ", " ") and (dated := _in_year(first.ends, last)):
        return [replace(spanning(first, text, first.chars[0], end), ends=dated)]
    if len(link) > 9 or first.ends or "literal" in (first.kind, last.kind):
        return [first, last]
    if link.strip() == "(" and text[end : end + 1] == ")" and first.text[0].isalpha():
        if same(first, last):
            return [spanning(last, text, start, end + 1)]
    if total := _compound(first.values[0], link, last.values[0]):
        return [replace(spanning(first, text, start, end), values=(total,), vague=False)]
    opening = _OPENING.search(text[max(free, start - 9) : start])
    word = opening[1].lower() if opening else ""
    is_range = bool(_DASH.fullmatch(link) or _THROUGH.fullmatch(link))
    is_range |= (word, link.lower()) == ("between", " and ")
    if not is_range and link.lower() not in (" or ", " and "):
        return [first, last]
    shared = _shared(first, last, is_dashed=bool(_DASH.fullmatch(link)))
    if not shared:
        return [first, last]
    if not is_range:
        # In "aged 5 and 10 kg" nothing is shared, so the plain reading stays.
        values = tuple(dict.fromkeys((*shared[0].values, *first.values)))
        return [first if first.kind == "date" else replace(first, values=values), last]
    if word == "from" and tells_of_change(text, start):
        return list(shared)
    start -= len(opening[0]) if opening else 0
    return [Fact(shared[1].kind, (start, end), text[start:end], ends=shared)]


def _in_year(ends: tuple[Fact, ...], year: Fact) -> tuple[Fact, ...]:
    """The two days of "May 3-5, 2020"."""
    days = [(end, day) for end in ends if isinstance(day := end.values[0], Moment) and day.day]
    if len(days) < 2 or year.kind != "date" or not year.text.isdecimal():
        return ()
    return tuple(_as(end, day._replace(year=int(year.text))) for end, day in days)


def _compound(large: Value, link: str, small: Value) -> Amount | None:
    if not (isinstance(large, Amount) and isinstance(small, Amount) and small.units):
        return None
    if link in (" ", "") and large.units == (TIMES,) and small.units[0].dimension[-1][0] == "times":
        return small._replace(number=large.number)  # "three times" "a day"
    if link in ("", " ", " and ", ", ") and large.units:
        a, b = large.units[0], small.units[0]
        if a.dimension == b.dimension and (parts := a.size / b.size) in _PARTS:
            if 0 < small.number < parts and (link != ", " or a.measures("time")):
                return small._replace(number=large.number * parts + small.number)
    return None


def _shared(first: Fact, last: Fact, is_dashed: bool) -> tuple[Fact, Fact] | None:
    """Each end with what only the other says: "5 to 10 million", "2007-11", "3-5 May"."""
    low, high = first.values[0], last.values[0]
    if first.kind != last.kind and isinstance(last.values[-1], Amount):
        if isinstance(high, Moment) or (
            isinstance(high, Amount) and (high.units or high.number > 99)
        ):
            # "500-1500" and "1000-1200 mg" hold no year.
            low, high = (
                next((v for v in f.values if isinstance(v, Amount)), f.values[0])
                for f in (first, last)
            )
    if isinstance(low, Amount) and isinstance(high, Amount):
        if low.units and high.units and low.units[0].dimension != high.units[0].dimension:
            return None
        if low.scale == 1 and abs(low.number * high.scale) <= abs(high.number):
            low = low._replace(
                number=low.number * high.scale, step=low.step * high.scale, scale=high.scale
            )
        low = low._replace(units=low.units or high.units, is_change=high.is_change)
        if low.units and low.units[0].is_money and not high.units:
            high = high._replace(units=low.units)
        rest = last.values[1:] if last.kind == "number" else ()
        return _as(first, low), _as(last, high, *rest)
    if isinstance(low, Amount) and isinstance(high, Moment):
        filled = _filled(low.number, high) if not low.units or low.step == 0 else None
        return (_as(first, filled), last) if filled else None
    if isinstance(low, Moment) and isinstance(high, Amount):
        if low.day and high.number.denominator == 1 and low.day < high.number <= 31:
            return (
                None
                if high.units and high.step
                else (first, _as(last, low._replace(day=int(high.number))))
            )
        if is_dashed and low.year and not low.month and not high.units and len(last.text) == 2:
            year = low.year // 100 * 100 + int(high.number)
            return first, _as(last, Moment(year=year if year > low.year else year + 100))
        return None
    if isinstance(low, Moment) and isinstance(high, Moment):
        if (low.hour is None, low.weekday is None) != (high.hour is None, high.weekday is None):
            return None
        if low.month and high.month and not low.year and low.month <= high.month:
            first = _as(first, low._replace(year=high.year))
        elif low.hour is not None and high.hour is not None and first.text[-1].isdigit():
            if last.text[-1] in "mM." and low.hour < 12 and low.hour + 12 <= high.hour:
                first = _as(first, low._replace(hour=low.hour + 12))
        return first, last
    return None


def _filled(number: Fraction, later: Moment) -> Moment | None:
    if number.denominator == 1 and later.day and 0 < number < later.day:
        return later._replace(day=int(number))
    if number.denominator == 1 and later.hour is not None and 0 < number <= 12:
        hour = int(number) % 12
        return later._replace(hour=hour + 12 if hour + 12 <= later.hour else hour, minute=0)
    return None


def _as(fact: Fact, *values: Value) -> Fact:
    kind = "date" if isinstance(values[0], Moment) else "number"
    return replace(fact, kind=kind, values=values, vague=False)
