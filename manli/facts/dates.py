"""Dates, parts of dates and times of day. None of them depends on today's date."""

import re
from calendar import monthrange
from collections.abc import Iterator

from manli.english.numbers import MONTHS, ORDINALS, WEEKDAYS
from manli.english.words import PREPOSITIONS, word_set
from manli.facts.context import word_before
from manli.facts.numerals import read_numeral
from manli.facts.units import simple_unit
from manli.facts.values import Fact, Moment, found

MONTH_NAMES = MONTHS | {name[:3]: k for name, k in MONTHS.items()} | {"sept": 9}
WEEKDAY_NAMES = (
    WEEKDAYS
    | {name + "s": k for name, k in WEEKDAYS.items()}
    | {name[:3]: k for name, k in WEEKDAYS.items()}
    | {"tues": 2, "thur": 4, "thurs": 4}
)
NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}

_MONTH = rf"(?P<month>{'|'.join(MONTH_NAMES)})\b"
_NTH = rf"(?:(?:twenty|thirty)[ -])?(?:{'|'.join(list(ORDINALS)[:21])})"
_DAY = rf"(?P<day>[0-3]?\d(?:st|nd|rd|th)?|{_NTH})\b(?![.,:]\d\d?\d?\b| ?%)"
_YEAR = r"(?P<year>1\d{3}|2[01]\d\d)(?!\d|[.,]\d)"
_THEN_YEAR = rf"(?:\.?(?: ?, ?| of |[ -]){_YEAR})?"
_WITH_MONTH_NAME = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_MONTH}(?: ?\.)? (?:the )?{_DAY}{_THEN_YEAR}",
        rf"{_MONTH}\.?(?: ?, | of |[ -]){_YEAR}",
        rf"(?P<day>\d\d?)-{_MONTH}-(?P<year>\d\d)\b",
        rf"(?:the (?=\S+ (?:day )?of ))?{_DAY}(?: (?:day )?of |[ -]){_MONTH}{_THEN_YEAR}",
    )
]
_YEAR_FIRST = re.compile(r"([12]\d{3})( ?[-/.] ?)(\d\d?)\2(\d\d?)(?![\d_]|[-/.]\d|[^\WT])")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2([12]\d{3}|(?<=/)\d\d)(?!\w|[-/.]\d)")
_QUARTER = re.compile(
    rf"(?i)(?:q([1-4])\b|(first|second|third|fourth|1st|2nd|3rd|4th)[ -]quarter\b){_THEN_YEAR}"
)
_CENTURY = re.compile(rf"(?i)([12]?\d(?:st|nd|rd|th)|{_NTH})[ -]century\b")
_DECADE = re.compile(r"(1\d\d0|20\d0)'?s\b|'?([2-9]0)'?s\b")
_ZONE = r"(?: ?(?P<zone>(?:UTC|GMT)(?:[-+]\d\d?(?::\d\d)?)?|[ECMP][SD]?T|[BIJ]ST|CES?T|Z)\b)?"
_HOUR_WORDS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_TIME = re.compile(
    rf"(?i:(?P<hour>\d\d?|{_HOUR_WORDS})(?:(?:[:.]| : |: )(?P<minute>\d\d))?(?::(?P<second>\d\d))?"
    r" ?(?:(?P<half>[ap])(?:m\b|\. ?m\b(?:\.(?= ?(?-i:[^A-Z\s])| (?-i:[A-Z]{2})))?)"
    rf"|(?P<clock>o'clock|noon|midnight)\b)){_ZONE}"
)
_CLOCK = re.compile(
    r"T?(?P<hour>[0-2]?\d):(?P<minute>[0-5]\d|0)(?::(?P<second>[0-5]\d(?:\.\d{1,9})?))?"
    rf"(?!\d|[:.]\d){_ZONE}(?!\w)"
)
_WORD = re.compile(r"[A-Za-z]+\b")
_BEFORE_A_MONTH = PREPOSITIONS | word_set("last next this early late mid every each and or")
_BEFORE_A_VERB = word_set("to and or this each as that")
_ALSO_WORDS = word_set("sun mon wed sat")
_LIKE_A_DAY = re.compile(r"\.?(?:,? \d| ?[-–:] ?\w| to | through )")


def read_date(text: str, start: int) -> Fact | None:
    for reader in (_named_month, _in_digits, _time, _period, _single_word):
        if fact := reader(text, start):
            return fact
    return None


def _moment(year: int | None, month: int, day: int | None) -> Iterator[Moment]:
    """Nothing, if there is no such day."""
    if 1 <= month <= 12 and (day is None or 1 <= day <= monthrange(year or 2000, month)[1]):
        yield Moment(year=year, month=month, day=day)


def _years(digits: str | None) -> list[int | None]:
    if not digits:
        return [None]
    return [int(digits)] if len(digits) == 4 else [1900 + int(digits), 2000 + int(digits)]


def _named_month(text: str, start: int) -> Fact | None:
    for pattern in _WITH_MONTH_NAME:
        if not (match := pattern.match(text, start)):
            continue
        month, day, year = map(match.groupdict().get, ("month", "day", "year"))
        end = match.end()
        if not year and day and _is_no_date(text, match):
            continue
        numeral = read_numeral(day.lstrip("0"), 0) if day else None
        number = int(numeral.number) if numeral else 0 if day else None
        named = MONTH_NAMES[str(month).lower()]
        if moments := [each for y in _years(year) for each in _moment(y, named, number)]:
            return found("date", text, start, end, *moments)
    return None


def _is_no_date(text: str, match: re.Match[str]) -> bool:
    """ "Clause 5 may apply", "you may first ask", "in June 20 tons"."""
    goes_on = bool(re.match(r" [A-Za-z]", text[match.end() : match.end() + 2]))
    if match.start("month") < match.start("day"):
        if match["day"].isalpha() and not match["month"].istitle():
            return True
        return bool(simple_unit(text, match.end() + 1)[0]) and goes_on
    is_verb = match["month"] in ("may", "MAY", "march", "mar") and " of " not in match[0]
    return is_verb and goes_on and word_before(text, match.start()).lower() not in PREPOSITIONS


def _in_digits(text: str, start: int) -> Fact | None:
    if match := _YEAR_FIRST.match(text, start):
        moments = list(_moment(int(match[1]), int(match[3]), int(match[4])))
    elif match := _YEAR_LAST.match(text, start):
        a, b = int(match[1]), int(match[3])
        orders = dict.fromkeys([(a, b), (b, a)])
        moments = [each for o in orders for y in _years(match[4]) for each in _moment(y, *o)]
    else:
        return None
    return found("date", text, start, match.end(), *moments) if moments else None


def _time(text: str, start: int) -> Fact | None:
    if not (match := _TIME.match(text, start) or _CLOCK.match(text, start)):
        return None
    parts = match.groupdict()
    numeral = read_numeral(parts["hour"].lstrip("0") or "0", 0)
    hour, minute = int(numeral.number) if numeral else 0, int(parts["minute"] or 0)
    half, word = (parts.get("half") or "").lower(), (parts.get("clock") or "").lower()
    if hour > 24 or minute > 59 or (half == "a" and hour > 12):
        return None
    hours = [NAMED_HOURS.get(word, hour % 12 + 12 * (half == "p") if half else hour % 24)]
    if word == "o'clock" and hour < 12:
        hours.append(hour + 12)
    second = float(parts["second"] or 0) or None
    zone = {"Z": "UTC", "GMT": "UTC"}.get(parts["zone"], parts["zone"])
    moments = (Moment(hour=h, minute=minute, second=second, zone=zone) for h in hours)
    return found("date", text, start, match.end(), *moments)


def _period(text: str, start: int) -> Fact | None:
    if match := _QUARTER.match(text, start):
        nth = match[1] or match[2].lower()
        year = int(match["year"]) if match["year"] else None
        quarter = Moment(year=year, quarter=ORDINALS.get(nth) or int(nth[0]))
        return found("date", text, start, match.end(), quarter)
    if (match := _DECADE.match(text, start)) and (
        match[1] or word_before(text, start).lower() in ("the", "early", "late", "mid")
    ):
        decade = int(match[1] or "19" + match[2])
        century = [Moment(century=decade // 100 + 1)] if decade % 100 == 0 else []
        return found("date", text, start, match.end(), Moment(decade=decade), *century)
    if (match := _CENTURY.match(text, start)) and (nth := read_numeral(match[1], 0)):
        return found("date", text, start, match.end(), Moment(century=int(nth.number)))
    return None


def _single_word(text: str, start: int) -> Fact | None:
    if not (match := _WORD.match(text, start)):
        return None
    word, end, previous = match[0].lower(), match.end(), word_before(text, start).lower()
    if word in NAMED_HOURS:
        return found("date", text, start, end, Moment(hour=NAMED_HOURS[word], minute=0))
    if word in WEEKDAY_NAMES:
        in_range = text[max(start - 1, 0) : start] in ("-", "–") or previous in ("to", "through")
        is_day = word not in _ALSO_WORDS or in_range or _LIKE_A_DAY.match(text, end)
        if "day" in word or (match[0].istitle() and is_day):
            return found("date", text, start, end, Moment(weekday=WEEKDAY_NAMES[word]))
    elif word in MONTH_NAMES:
        is_placed = previous in _BEFORE_A_MONTH or text[max(start - 1, 0) : start] in ("-", "–")
        if word in ("may", "march") and not match[0].istitle():
            is_month = is_placed and previous not in _BEFORE_A_VERB
        elif word == "may" or word not in MONTHS:
            is_month = match[0].istitle() and (
                is_placed or not text[end : end + 2].strip().isalpha()
            )
        else:
            is_month = True
        if is_month:
            month = Moment(month=MONTH_NAMES[word])
            return found("date", text, start, end, month, vague=not is_placed)
    return None
