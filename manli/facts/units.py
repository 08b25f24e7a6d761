"""Reading a unit or a currency, simple or compound."""

import re
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from manli.english.words import word_set
from manli.facts.unit_table import PREFIXES, TEMPERATURES, UNITS


class Unit(NamedTuple):
    dimension: tuple[tuple[str, int], ...]
    size: Fraction = Fraction(1)
    zero: Fraction = Fraction(0)

    def measures(self, name: str) -> bool:
        return self.dimension == ((name, 1),)

    @property
    def is_money(self) -> bool:
        return self.dimension[0][0].isupper()

    @property
    def is_frequency(self) -> bool:
        return self.dimension == (("time", -1), ("times", 1))

    def times(self, other: "Unit", power: int) -> "Unit":
        powers = Counter(dict(self.dimension))
        powers.update({name: own * power for name, own in other.dimension})
        # A dose in mg/kg is no pure number, so what cancels is kept.
        return Unit(tuple(sorted(powers.items())), self.size * other.size**power)


Units = tuple[Unit, ...]
PERCENT, ORDINAL, TIMES = (Unit(((name, 1),)) for name in ("percent", "ordinal", "times"))

_LETTERS = r"[^\W\d_²³½¼¾]"
_WORD = re.compile(rf"(?:[A-Z]{{1,2}})?\$|° ?[CFKcf]\b|U\.S\.|{_LETTERS}+(?:·m)?|[%‰°℃℉€£¥₹₽₩₿¢×]")
_GAP = re.compile(r" - |\. |[ -]")
_POWER_BEFORE = re.compile(r"(?i)(?:(square|sq\.?)|cubic|cu\.?)[ -]")
_POWER_AFTER = re.compile(r"\^?([23])(?![\w.,]\d|\w)|([²³])| (squared|cubed)\b")
_PER = re.compile(r" ?/ ?| per | (an?) (?=hour|minute|second)")
_DAY = 86400
# Words and abbreviations that must not be taken for a symbol in the wrong case.
_WORDS = word_set("pa ah va us ev rs rub mo pp mi ha gal bar")


@cache
def _spellings() -> tuple[dict[str, list[Unit]], dict[str, list[Unit]], dict[str, list[Unit]]]:
    """Names in lower case, symbols, and symbols in lower case."""
    names: dict[str, list[Unit]] = {}
    symbols: dict[str, list[Unit]] = {}

    def add(unit: Unit, words: Iterable[str], signs: Iterable[str]) -> None:
        for word in words:
            for form in (word, word + "s"):
                names.setdefault(form, []).append(unit)
        for sign in signs:
            for form in {sign, sign.replace("µ", "u")} - {"us"}:
                symbols.setdefault(form, []).append(unit)

    for written, rows in UNITS.items():
        parts = [part.partition("^") for part in written.split()]
        dimension = tuple(sorted((name, int(power or 1)) for name, _, power in parts))
        for row in rows:
            size, *cells, prefixes = (cell.strip() for cell in (row + "|||").split("|")[:4])
            words, signs = ([each for each in cell.split(", ") if each] for cell in cells)
            add(Unit(dimension, Fraction(size)), words, signs)
            for prefix in prefixes.split():
                name, power = PREFIXES[prefix]
                unit = Unit(dimension, Fraction(size) * Fraction(10) ** power)
                add(unit, (name + word for word in words), (prefix + sign for sign in signs))
    for size, zero, scale_names, letters in TEMPERATURES:
        letter = letters[0]
        words = scale_names.split(", ")
        words += [
            f"{d} {w}" for d in ("degree", "degrees", "deg") for w in (*words, letter.lower())
        ]
        unit = Unit((("temperature", 1),), Fraction(size), Fraction(zero))
        add(unit, words, ("°" + letter, *letters))
        if letter != "K":
            add(unit, ["degree"], ["°", "deg"])
    lowered: dict[str, list[Unit]] = {}
    for sign, units in symbols.items():
        if len(sign) > 1:
            lowered.setdefault(sign.lower(), []).extend(units)
    return names, symbols, lowered


def named(spelling: str) -> Units:
    """A symbol's case matters. One in no symbol's case, like "kw" or "KG", may be any of them."""
    names, symbols, lowered = _spellings()
    lower = spelling.lower()
    if units := symbols.get(spelling) or names.get(lower):
        return tuple(units)
    if lower not in lowered or lower in _WORDS or spelling == "Ms":
        return ()
    is_prefixed = spelling[0] in PREFIXES and spelling[1:] in symbols and not spelling.islower()
    if is_prefixed or (spelling[0].islower() and not spelling.islower()):
        # "MA" or "mS" is a unit that the table lacks, which equals only itself.
        return (Unit((("?" + spelling, 1),)),)
    return tuple(lowered[lower])


def simple_unit(text: str, at: int) -> tuple[Units, int]:
    """The longest spelling at this place, and its end."""
    best: tuple[Units, int] = (), at
    words: list[str] = []
    while len(words) < 3 and (word := _WORD.match(text, at)):
        words.append(word[0].replace(" ", "").replace(".", ""))
        if units := named(" ".join(words)):
            best = units, word.end()
        if not (gap := _GAP.match(text, word.end())) or (gap[0] == ". " and word[0] != "fl"):
            break
        at = gap.end()
    return best


def read_unit(text: str, at: int) -> tuple[Units, int]:
    """With its powers and what it is divided by: "square feet", "mg/dL", "m/s²"."""
    units, end = _raised(text, at)
    return divided(units, text, end) if units else ((), at)


def divided(units: Units, text: str, end: int) -> tuple[Units, int]:
    """ "Per day", or a price "per hour", is left to be a fact of its own, as "daily" is."""
    for _ in range(3):
        per = _PER.match(text, end)
        below, after = _raised(text, per.end()) if per else ((), end)
        if not below or below[0].is_money:
            break
        if below[0].measures("time") and (
            below[0].size >= _DAY or units[0].is_money or units[0] == TIMES
        ):
            break
        units = tuple(a.times(b, -1) for a in units for b in below if not b.is_money)
        end = after
    return units, end


def _raised(text: str, at: int) -> tuple[Units, int]:
    before = _POWER_BEFORE.match(text, at)
    units, end = simple_unit(text, before.end() if before else at)
    power = (2 if before[1] else 3) if before else 1
    if units and (after := _POWER_AFTER.match(text, end)):
        power, end = 2 if after[after.lastindex or 0] in ("2", "²", "squared") else 3, after.end()
    return (units if power == 1 else tuple(Unit(()).times(unit, power) for unit in units)), end
