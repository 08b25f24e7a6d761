"""Amounts, dates and times in a string, whatever their form, and whether two of them agree."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from manli.features.words import SCALES, number_value
from manli.rte.quantities import HEDGE_OF, spelled_out
from manli.rte.units import CURRENCY_PATTERN, UNIT_PATTERN, convert, unit_names
from manli.text import Span

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY, _YEAR = r"[0-3]?\d(?:st|nd|rd|th)?\b(?![.,:]\d)", r"(?:1[4-9]|20)\d\d\b"
_DATE = "|".join([
    rf"{_YEAR}[-/.]\d\d?[-/.]\d\d?\b", rf"\d\d?[-/.]\d\d?[-/.]{_YEAR}", r"\d\d?/\d\d?/\d\d\b",
    rf"{_MONTH}\.? (?:the )?{_DAY}(?:,? {_YEAR})?", rf"{_MONTH}\.?,? (?:of )?{_YEAR}",
    rf"(?:the (?=\w+ of ))?{_DAY}[ -](?:of )?{_MONTH}(?! (?:be|have|not)\b)(?:\.?[, -] ?{_YEAR})?",
])  # fmt: skip
_TIME = r"\d\d?(?:[:.]\d\d)? ?[ap](?:m\b|\.m\b)|[0-2]?\d:[0-5]\d\b(?!:)|noon\b|midday\b|midnight\b"
_CARDINAL = (
    r"(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b"
)
_SCALE = r"(?:hundred|thousand|[mb]illion|trillion|dozen)\b"
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_ORDINAL = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
_BOUNDS = HEDGE_OF | {"just over": "above", "just under": "below", "an estimated": "about"}
_FIGURE = re.compile(
    rf"(?<![\w.])(?:(?P<date>{_DATE})|(?P<time>{_TIME})"
    rf"|(?:(?P<bound>{'|'.join(_BOUNDS)}) )?(?P<amount>"
    rf"(?P<minus>(?<![^ (])[-−](?=\S)|minus )?(?:(?P<currency>{CURRENCY_PATTERN}) ?)?"
    r"(?:(?P<over>\d\d?)/(?P<under>[1-9]\d?)\b(?!/)"
    r"|(?P<digits>(?:\d{1,3}(?:[, ]\d{3}(?!\d)){1,6}|\d{1,18})(?:\.\d{1,18})?|\.\d{1,18})(?!\.?\d)"
    rf"(?:(?P<ordinal>st|nd|rd|th)\b|[ -]?(?P<scale>{_SCALE}|(?:k|mn?|bn?|tn)\b))?"
    rf"|(?P<share>(?:(?:a|one|two|three)[ -](?:{'|'.join(_PARTS)})s?|half)(?= of\b| the\b))"
    rf"|(?P<words>(?:{_CARDINAL}|(?:half )?a {_SCALE})"
    rf"(?:[ -](?:{_SCALE}|(?:and )?{_CARDINAL})){{0,12}})"
    rf"|(?P<few>once\b|twice\b|(?:half )?an?(?= (?:minute|hour|day|week|month|year|decade)\b))"
    rf"|(?P<place>{_ORDINAL})\b)"
    rf"(?:[ -]?(?P<unit>{UNIT_PATTERN})(?![\w$£€]))?))",
    re.IGNORECASE,
)
_SCALES = SCALES | {"dozen": 12, "k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
_RANGE = re.compile(r" ?[-–/] ?| to | and | or ")
_NAMED_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "0:00"}
_VAGUE = frozenset({"one", "first", "second"})
_ROUGHLY, _ROUNDED, _CONVERTED = 0.1, 0.05, 0.02


class Amount(NamedTuple):
    number: float
    step: float
    """What its last written digit is worth: 0.01 for "7.48", 100,000 for "1.5 million"."""
    unit: str = ""


class Moment(NamedTuple):
    """A date or a time of day. What the text leaves open is None."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    hour: int | None = None
    minute: int | None = None


@dataclass(frozen=True)
class Figure:
    span: Span
    """In characters, with its unit or currency."""
    start: int
    """Where it starts with a word such as "about"."""
    meanings: tuple[Amount | Moment, ...]
    """Several for "5m", "ten pounds", "2011" or "03/04/2031"."""
    bound: str = ""
    """``above``, ``below``, ``about``, or empty."""
    vague: bool = False
    """Whether it is a word such as "one", which often counts nothing."""

    @property
    def is_date(self) -> bool:
        return all(isinstance(meaning, Moment) for meaning in self.meanings)

    def follows_from(self, stated: "Figure") -> bool:
        """Whether this claim can stand, given what the premise states."""
        if {self.bound, stated.bound} == {"above", "below"}:
            return False
        pairs = product(self.meanings, stated.meanings)
        if self.is_date and stated.is_date and len(self.meanings) == len(stated.meanings):
            # Two texts are taken to put the day and the month in the same order.
            pairs = zip(self.meanings, stated.meanings, strict=True)  # type: ignore[assignment]
        is_year = isinstance(self.meanings[0], Moment)
        return any(
            _amount_follows(mine, "" if is_year else self.bound, theirs, stated.bound)
            if isinstance(mine, Amount) and isinstance(theirs, Amount)
            else type(mine) is type(theirs)
            and all(part in (None, other) for part, other in zip(mine, theirs, strict=True))
            for mine, theirs in pairs
        )

    def is_like(self, other: "Figure") -> bool:
        """Whether the one could have been written in place of the other."""
        mine, theirs = self.meanings[0], other.meanings[0]
        if isinstance(mine, Amount) and isinstance(theirs, Amount):
            return (mine.unit == "ordinal") == (theirs.unit == "ordinal")
        if isinstance(mine, Moment) and isinstance(theirs, Moment):
            return any(None not in (a, b) and a != b for a, b in zip(mine, theirs, strict=True))
        return False


def _amount_follows(claim: Amount, bound: str, fact: Amount, fact_bound: str) -> bool:
    if not claim.unit or not fact.unit:
        # "Aged 84" is "84 years old".
        stated: float | None = fact.number
    else:
        stated = convert(fact.number, fact.unit, claim.unit)
    if stated is None:
        return False
    error = abs(stated - claim.number)
    if error <= 1e-9 * abs(stated):
        return True
    if bound in ("above", "below"):
        return fact_bound in ("", "about", bound) and (stated > claim.number) == (bound == "above")
    if bound == "about":
        return error <= _ROUGHLY * abs(stated)
    if stated != fact.number and error <= _CONVERTED * abs(stated):
        return True
    is_coarser = claim.step > fact.step or stated != fact.number
    return is_coarser and error <= min(claim.step * 0.500001, _ROUNDED * abs(stated))


def find_figures(string: str, start: int = 0, end: int | None = None) -> list[Figure]:
    """In order. Ranges of characters index the whole string."""
    matches = _FIGURE.finditer(string, start, len(string) if end is None else end)
    found = [figure for match in matches if (figure := _figure(match)).meanings]
    for k in range(len(found) - 1):
        if _RANGE.fullmatch(string, found[k].span[1], found[k + 1].span[0]):
            found[k : k + 2] = _as_range(found[k], found[k + 1])
    return found


def _as_range(first: Figure, last: Figure) -> tuple[Figure, Figure]:
    """Each end may leave out what the other says: "5 to 10 million", "2007-11"."""
    low, high = first.meanings[0], last.meanings[0]
    if isinstance(high, Amount) and isinstance(low, Moment):
        if low.year and not first.is_date and low.year % 100 < high.number < 100:
            year = Moment(low.year // 100 * 100 + int(high.number))
            return first, replace(last, meanings=(*last.meanings, year))
    elif isinstance(high, Amount) and isinstance(low, Amount):
        scale = max((s for s in (1, 1e3, 1e6, 1e9) if 0 < low.number * s < high.number), default=1)
        shared = Amount(low.number * scale, low.step * scale, low.unit or high.unit)
        if high.step >= 100:
            return replace(first, meanings=(*first.meanings, shared)), last
    return first, last


def _figure(match: re.Match[str]) -> Figure:
    if written := match["date"] or match["time"]:
        return Figure(match.span(), match.start(), _moments(written.lower(), bool(match["time"])))
    bound = _BOUNDS.get((match["bound"] or "").lower(), "")
    vague = match["amount"].lower() in _VAGUE or bool(match["few"])
    return Figure(match.span("amount"), match.start(), tuple(_amounts(match)), bound, vague)


def _amounts(match: re.Match[str]) -> Iterator[Amount | Moment]:
    spelling = match["currency"] or match["unit"]
    units = unit_names(spelling) if spelling else ("",)
    sign = -1 if match["minus"] else 1
    if digits := match["digits"]:
        plain = re.sub("[, ]", "", digits)
        number, step = sign * float(plain), _step(plain)
        if re.fullmatch(_YEAR, match["amount"]):
            yield Moment(int(plain))
        scale = _SCALES.get((match["scale"] or "").casefold(), 1)
        for unit in ("ordinal",) if match["ordinal"] else units:
            yield Amount(number * scale, step * scale, unit)
        if match["scale"] == "m" and not spelling:
            yield Amount(number, step, "m")
    elif match["over"]:
        yield Amount(int(match["over"]) / int(match["under"]), 0, units[0])
    elif few := (match["few"] or "").lower():
        yield Amount(2 if few == "twice" else 0.5 if few.startswith("half") else 1, 0, units[0])
    elif match["place"]:
        yield Amount(number_value(match["place"].casefold()) or 0, 0, "ordinal")
    elif match["share"]:
        *count, part = re.split("[ -]", match["share"].casefold().removesuffix("s"))
        yield Amount(100 * (number_value("".join(count)) or 1) / _PARTS.get(part, 1), 1, "percent")
    else:
        number = sign * _spelled(match["words"].casefold())
        yield from (Amount(number, _step(f"{number:.0f}"), unit) for unit in units)


def _step(digits: str) -> float:
    """Zeros count as rounding only in a large number: "16,000", but not "400"."""
    whole, _, decimals = digits.partition(".")
    significant = max(len(whole.rstrip("0")), 2)
    return 10.0 ** (-len(decimals) if decimals or len(whole) < 5 else len(whole) - significant)


def _spelled(phrase: str) -> float:
    words = re.split("[ -]", re.sub(r"^(half )?a ", "one ", phrase))
    dozens = 12 if "dozen" in words else 1
    number, _ = spelled_out(words, 0, number_value(words[0]) or 0)
    return number * dozens * (0.5 if phrase.startswith("half") else 1)


@lru_cache(maxsize=4096)
def _moments(written: str, is_time: bool) -> tuple[Moment, ...]:
    from dateutil.parser import parse

    written = _NAMED_TIMES.get(written, written.replace("the ", ""))
    if is_time:
        written = re.sub(r"(?<=\d)\.", ":", written)
    either_order = bool(re.fullmatch(r"\d\d?[-/.]\d\d?[-/.]\d+", written))
    found = []
    for day_first in (False, True) if either_order else (False,):
        try:
            # A part that the text gives is the same under both defaults.
            one, other = (
                parse(written, default=default, dayfirst=day_first).timetuple()[:5]
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
            )
        except (ValueError, OverflowError):
            return ()
        date = [a if a == b else None for a, b in zip(one[:3], other[:3], strict=True)]
        found.append(Moment(None, None, None, *one[3:]) if is_time else Moment(*date))
    return tuple(found)
