"""Numbers as a reader takes them: "forty-two", "$1.5 million", "more than 400"."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from manli.features.words import SCALES, number_value
from manli.text import Span, Text

_HEDGES = {
    "above": (
        "more than", "over", "at least", "above", "exceeding", "no less than", "no fewer than",
    ),
    "below": ("less than", "fewer than", "under", "at most", "up to", "below", "no more than"),
    "about": (
        "about", "around", "nearly", "almost", "roughly", "approximately", "some", "estimated",
        "close to",
    ),
}  # fmt: skip
HEDGE_OF = {phrase: hedge for hedge, phrases in _HEDGES.items() for phrase in phrases}
_CURRENCIES = frozenset({"$", "us$", "£", "€", "¥", "dollar", "dollars", "euro", "euros"})
_SHORT_SCALES = SCALES | {"m": 1e6, "bn": 1e9}
_TIME_OR_CODE = re.compile(r"\d[\d:/.,-]*s?")
_ROUGHLY = 0.1


class Quantity(NamedTuple):
    span: Span
    value: float | str
    """A string for a time, a score or a decade, which is compared by its spelling."""
    unit: str
    """``year``, ``money``, ``percent``, or empty."""
    hedge: str

    def allows(self, stated: "Quantity") -> bool:
        """Whether this claim can stand, given what the premise states."""
        claim, fact = self.value, stated.value
        if isinstance(claim, str) or isinstance(fact, str):
            return claim == fact
        if claim == fact:
            return {self.hedge, stated.hedge} != {"above", "below"}
        if self.hedge == "above":
            return fact > claim
        if self.hedge == "below":
            return fact < claim
        if self.hedge == "about" and self.unit != "year":
            return math.isclose(claim, fact, rel_tol=_ROUGHLY)
        return False


def quantities(text: Text, forms: Sequence[str]) -> list[Quantity]:
    found, end = [], 0
    for start, form in enumerate(forms):
        if start < end or (form == "one" and text.relations[start] != "nummod"):
            continue
        if form == "second" and text.classes[start] == "NOUN":
            continue
        value: float | str
        if (first := number_value(form)) is not None:
            value, end = spelled_out(forms, start, first)
        elif _TIME_OR_CODE.fullmatch(form):
            value, end = form, start + 1
        else:
            continue
        found.append(Quantity((start, end), value, _unit(forms, start, end), _hedge(forms, start)))
    return found


def spelled_out(forms: Sequence[str], start: int, value: float) -> tuple[float, int]:
    """The value and the end of a number of several words, such as "two hundred and five"."""
    total, end = 0.0, start + 1
    while end < len(forms):
        if scale := _SHORT_SCALES.get(forms[end]):
            total, value = (
                (total, value * scale) if scale == 100 else (total + (value or 1) * scale, 0)
            )
            end += 1
            continue
        at = end + (forms[end] == "-" or (forms[end] == "and" and forms[end - 1] in SCALES))
        part = number_value(forms[at]) if at < len(forms) and forms[at].isalpha() else None
        room = 100 if forms[end - 1] in SCALES else 10 if value >= 20 and value % 10 == 0 else 0
        if not (part and part < room and forms[start].isalpha()):
            break
        value, end = value + part, at + 1
    return round(total + value, 6), end


def _unit(forms: Sequence[str], start: int, end: int) -> str:
    before, after = forms[max(start - 1, 0) : start], forms[end : end + 2]
    if _CURRENCIES.intersection([*before, *after[:1], forms[start][0]]):
        return "money"
    if "%" in (*after[:1], forms[start][-1]) or list(after) == ["per", "cent"]:
        return "percent"
    return "year" if end == start + 1 and re.fullmatch(r"1[4-9]\d\d|20\d\d", forms[start]) else ""


def _hedge(forms: Sequence[str], start: int) -> str:
    if start and forms[start - 1] in _CURRENCIES:
        start -= 1
    phrases = (" ".join(forms[max(start - size, 0) : start]) for size in (3, 2, 1))
    return next((HEDGE_OF[phrase] for phrase in phrases if phrase in HEDGE_OF), "")
