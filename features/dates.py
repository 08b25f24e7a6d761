"""One date in two spellings, such as "2024-03-15" and "March 15, 2024"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from manli.core.geometry import PhrasePair
from manli.core.pair import Pair
from manli.english.numbers import MONTHS
from manli.text import Span, Text

_IN_DIGITS = re.compile(
    r"(?<![\d/.-])(?:\d{4} ?([/.-]) ?\d\d? ?\1 ?\d\d?|\d\d? ?([/.-]) ?\d\d? ?\2 ?\d{4})\b"
)
_YEAR = re.compile(r"\d{4}")
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_MONTH = rf"(?:{'|'.join(month[:3] for month in MONTHS)})[a-z]*\.?"
_IN_WORDS = re.compile(rf"(?i)\b(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?: ?,)? \d{{4}}\b")


def equal_dates(pair: Pair) -> Iterator[PhrasePair]:
    """Whole dates in digits, each with the same date in words. Two in words align word by word."""
    if not (_YEAR.search(pair.source.string) and _YEAR.search(pair.target.string)):
        return
    for step in (1, -1):
        one, other = (pair.source, pair.target)[::step]
        if in_digits := list(_dates(_IN_DIGITS, one)):
            for words, readings in _dates(_IN_WORDS, other):
                for digits, days in in_digits:
                    if days & readings:
                        yield ((digits,), (words,)) if step == 1 else ((words,), (digits,))


def _dates(pattern: re.Pattern[str], text: Text) -> Iterator[tuple[Span, set[datetime]]]:
    """Each date's tokens, and the days that it may mean: 3/4/2024 has two."""
    for found in pattern.finditer(text.string):
        from dateutil.parser import parse

        written, days = re.sub(r" ?([/-]) ?", r"\1", found[0]), set()
        for day_first in {False, not written[:4].isdecimal()}:
            with suppress(ValueError, OverflowError):
                days.add(parse(written, dayfirst=day_first))
        tokens = [
            k for k, (a, b) in enumerate(text.offsets) if a < found.end() and found.start() < b
        ]
        if tokens:
            yield (tokens[0], tokens[-1] + 1), days
