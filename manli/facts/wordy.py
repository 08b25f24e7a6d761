"""Amounts that have no numeral: "twice a day", "monthly", "an hour", "thousands"."""

import re
from fractions import Fraction

from manli.english.numbers import CARDINALS, PERIODS
from manli.facts.numerals import MULTIPLES
from manli.facts.units import TIMES, Unit, Units, named
from manli.facts.values import Amount, Fact, Value, found

_SPAN_OF_TIME = "second|minute|hour|day|night|week|fortnight|month|quarter|year|annum"
_RATE = re.compile(
    rf"(?i)(?:(once|twice|thrice)[ -])?(?:({'|'.join(PERIODS)})"
    rf"|(per[ -]|/ ?|each |every |an? )({_SPAN_OF_TIME}|mo|yr|hr|wk|min|h|d))\b(?!-|')"
)
_HALF_YEARLY = re.compile(r"(?i)(?:semi|half)-?(?:annual(?:ly)?|yearly)\b")
_PER_ANNUM = re.compile(r"p\.a\b")
_FOLD = re.compile(rf"(?i)({'|'.join(CARDINALS)})fold\b")
_ONE_UNIT = re.compile(
    r"(?i)an? (minute|hour|day|week|fortnight|month|year|decade|century|mile|kilomet(?:er|re)|inch)"
    r"\b( and a half\b)?"
)
_SEVERAL = re.compile(rf"(?i)(?:(tens|hundreds) of )?({'|'.join(MULTIPLES)})s\b")
_COUNTS = {"once": 1, "twice": 2, "thrice": 3}
_OF_MANY = {"tens": 10, "hundreds": 100}
_PERIOD_NAMES = {"night": "day", "d": "day"}


def _per(period: str) -> Units:
    """The unit of "three times a day"."""
    period = PERIODS.get(period, period)
    period = _PERIOD_NAMES.get(period, period)
    (span,) = named("month" if period == "quarter" else period)
    return (TIMES.times(Unit(span.dimension, span.size * (3 if period == "quarter" else 1)), -1),)


def read_wordy_amount(text: str, start: int, follows_number: bool) -> Fact | None:
    """After a number, as in "$5 a day", "a day" is first of all a rate."""
    rate, one = _RATE.match(text, start), _ONE_UNIT.match(text, start)
    values: list[Value] = []
    if one:
        values.append(Amount(Fraction(3, 2) if one[2] else Fraction(1), 1, named(one[1])))
        if one[2] or not rate:
            return found("number", text, start, one.end(), *values, vague=not one[2])
    if rate and (one or rate[1] or (rate[3] or "").lower() not in ("a ", "an ")):
        count = Fraction(_COUNTS[(rate[1] or "once").lower()])
        frequency = Amount(count, 0, _per((rate[2] or rate[4]).lower()))
        values.insert(0 if follows_number else 1, frequency)
        return found("number", text, start, rate.end(), *values, vague=not rate[1])
    if (word := text[start : start + 6].lower().rstrip(" .,;:!?)")) in ("twice", "thrice"):
        times = Amount(Fraction(_COUNTS[word]), 0, (TIMES,))
        return found("number", text, start, start + len(word), times)
    if yearly := _HALF_YEARLY.match(text, start) or _PER_ANNUM.match(text, start):
        frequency = Amount(Fraction(2 if yearly.re is _HALF_YEARLY else 1), 0, _per("year"))
        return found("number", text, start, yearly.end(), frequency, vague=True)
    if fold := _FOLD.match(text, start):
        times = Amount(Fraction(CARDINALS[fold[1].lower()]), 1, (TIMES,))
        return found("number", text, start, fold.end(), times)
    if several := _SEVERAL.match(text, start):
        least = MULTIPLES[several[2].lower()] * _OF_MANY.get((several[1] or "").lower(), 1)
        amount = Amount(Fraction(least))
        return found("number", text, start, several.end(), amount, bound="several", vague=True)
    return None
