"""A fact, and the values that it may be read as."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from manli.facts.units import Unit
from manli.text import Span


class Amount(NamedTuple):
    number: Fraction
    step: float = 0
    """What its last digit is worth: 100,000 for "1.5 million", 0 if it is never a rounding."""
    units: tuple[Unit, ...] = ()
    """The ordinary meanings of its unit: a pint has two."""
    scale: int = 1
    """The part of the number that is written as a word or a letter, such as "million"."""
    decimals: str = ""
    """The digits after the point, if it might be a version: 3.1 is not 3.10."""
    is_change: bool = False
    """Whether it is a difference, which matters for a temperature."""

    def scaled(self, scale: int) -> "Amount":
        number, step = self.number * scale, self.step * scale
        return self._replace(
            number=number, step=step, scale=scale, decimals=self.decimals * (scale == 1)
        )


class Moment(NamedTuple):
    """A date or a time of day. What the text leaves open is None."""

    century: int | None = None
    decade: int | None = None
    year: int | None = None
    quarter: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    hour: int | None = None
    minute: int | None = None
    second: float | None = None
    zone: str | None = None


class Ratio(NamedTuple):
    """ "4 out of 5", "4/5" or "4:5"."""

    part: Fraction
    whole: Fraction


Value = Amount | Moment | Ratio | str
"""A string is opaque, and equals only itself."""


@dataclass(frozen=True)
class Fact:
    kind: str
    """``number``, ``date`` (also a time of day) or ``literal``."""
    chars: Span
    text: str
    values: tuple[Value, ...] = ()
    """Several for "5m", "2011" or "03/04/2031", and none for a range."""
    bound: str = ""
    """A key of ``english.numbers.BOUNDS_BEFORE``, ``several`` for "thousands", or empty."""
    ends: tuple["Fact", ...] = ()
    """The two ends of a range or a score, each with the unit that they share."""
    vague: bool = False
    """Whether it is a word that often counts nothing, such as "one", "first" or "daily"."""

    def spanning(self, text: str, start: int, end: int) -> "Fact":
        return replace(self, chars=(start, end), text=text[start:end])


def found(
    kind: str, text: str, start: int, end: int, *values: Value, bound: str = "", vague: bool = False
) -> Fact:
    return Fact(kind, (start, end), text[start:end], values, bound, (), vague)
