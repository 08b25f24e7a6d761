"""A number without its unit, in digits or in words."""

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from manli.english.numbers import CARDINALS, ORDINALS, SCALES


class Numeral(NamedTuple):
    number: Fraction
    step: float
    end: int
    form: str = "digits"
    """Or ``words``, ``fraction``, ``ordinal``, or ``comma`` for a decimal comma."""
    scale: int = 1

    def scaled(self, scale: int, end: int) -> "Numeral":
        form = "words" if self.form == "fraction" else self.form
        return Numeral(self.number * scale, self.step * scale, end, form, self.scale * scale)


VULGAR = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺"
LOWERED = str.maketrans(SUPERSCRIPTS + "−–", "0123456789-+--")
STARTS_A_SIGN = r"(?<![\w)%.+-])(?<!\b[12]\d{3} )(?<!:\d\d )(?<![ap]m )"
"""Where a dash is a minus, and does not join two years or times."""
MULTIPLES = SCALES | {"dozen": 12, "lakh": 10**5, "crore": 10**7}
_PARTS = {"half": 2, "halve": 2, "quarter": 4} | {w: n for w, n in ORDINALS.items() if n > 2}

_WHOLE = (
    r"[1-9]\d{0,2}(?:(?:,\d{3}){1,6}|(?:,\d\d){1,3},\d{3}|(?:'\d{3}){1,6}"
    r"|(?: , \d{3}){1,6}|(?:, \d{3}){0,2}, 0\d\d"  # as tokenizers leave it
    r"|(?: \d{3}){1,6}(?! ?[mµ]?[gl]\b|-))(?!\d)"  # but not "2 500 mg tablets"
    r"|[1-9]\d{0,17}|0"
)
_DIGITS = re.compile(rf"(?:({_WHOLE})(?:\.(\d{{1,18}}))?|\.(\d{{1,18}}))(?!\d)")
_COMMA = re.compile(r"([1-9]\d{0,2}(?:\.\d{3}){1,5}|\d{1,9}),(\d\d?)(?![\d]|[,.]\d)")
_SPLIT_DECIMALS = re.compile(r" ?\. (\d{1,2})(?!\d|[.,]\d)")
_FRACTION = re.compile(
    rf"(?:(\d{{1,4}})(?: and |[ -])?)?([{VULGAR}])"
    r"|(?:(\d{1,4})(?: and |[ -]))?([1-9]\d?)[/⁄]([2-9]|1[026]|32|64|100)(?![\d/]|[.,]\d)"
)
_EXPONENT = rf"(?: ?(?:\^|\*\*) ?[({{]?([-+−–]?\d\d?)(?!\d)[)}}]?|([{SUPERSCRIPTS}]{{1,3}}))"
_TIMES_TEN = re.compile(rf" ?[×x*·] ?10{_EXPONENT}|[eE]([-+−]?\d\d?)\b")
_POWER = re.compile(_EXPONENT)
_ORDINAL_ENDING = re.compile(r"(?i)(?:st|nd|rd|th)\b")
_MULTIPLE = re.compile(rf"(?i)(?: - |[ -])?({'|'.join(MULTIPLES)})(?:s(?! of))?\b")
_AND_A_HALF = re.compile(r"(?i)[ -]and[ -](?:a|one)[ -](half|quarter)\b")
_NEXT_WORD = re.compile(r"(?i)(?: - |[ -])?([a-z]+)\b")
_SHARE = re.compile(
    rf"(?i)(?:(an?|{'|'.join(list(CARDINALS)[1:10])})(?: - |[ -]))?({'|'.join(_PARTS)})(s?)\b"
    r"( (?:of )?an?\b(?= ))?"
)
_POINT = re.compile(rf"(?i) point((?: (?:{'|'.join(list(CARDINALS)[:10])})\b){{1,6}})")


def read_numeral(text: str, at: int, is_tokenised: bool = False) -> Numeral | None:
    if text[at : at + 1].isalpha():
        numeral = _share(text, at) or _in_words(text, at)
    else:
        numeral = _fraction(text, at) or _in_digits(text, at, is_tokenised)
    if numeral is None or numeral.form == "ordinal":
        return numeral
    if half := _AND_A_HALF.match(text, numeral.end):
        number = numeral.number + Fraction(numeral.scale, _PARTS[half[1].lower()])
        numeral = numeral._replace(number=number, step=0, end=half.end())
    return with_multiples(text, numeral)


def with_multiples(text: str, numeral: Numeral) -> Numeral:
    while numeral.scale < 10**6 and (multiple := _MULTIPLE.match(text, numeral.end)):
        numeral = numeral.scaled(MULTIPLES[multiple[1].lower()], multiple.end())
    return numeral


def _in_digits(text: str, at: int, is_tokenised: bool) -> Numeral | None:
    if not (match := _COMMA.match(text, at) or _DIGITS.match(text, at)):
        return None
    whole, decimals, end = re.sub(r"\D", "", match[1] or "0"), match[match.re.groups], match.end()
    decimals = decimals or match[2] or ""
    may_go_on = is_tokenised and len(whole) < 4 and not decimals
    if may_go_on and (split := _SPLIT_DECIMALS.match(text, end)):
        decimals, end = split[1], split.end()
    number, step = Fraction(int(whole + decimals), 10 ** len(decimals)), _step(whole, decimals)
    if not decimals and (ending := _ORDINAL_ENDING.match(text, end)):
        return Numeral(number, 0, ending.end(), "ordinal")
    if power := _TIMES_TEN.match(text, end) or (not decimals and _POWER.match(text, end)):
        exponent = power[power.lastindex or 0].translate(LOWERED)
        if not re.fullmatch(r"[-+]?\d\d?", exponent) or not 0 < number < 1000:
            return None
        if power.re is _POWER:
            return Numeral(number ** int(exponent), 0, power.end()) if number <= 16 else None
        factor = Fraction(10) ** int(exponent)
        return Numeral(number * factor, step * float(factor), power.end())
    return Numeral(number, step, end, "comma" if match.re is _COMMA else "digits")


def _step(whole: str, decimals: str = "") -> float:
    """Zeros count as rounding only in a large number: "16,000", but not "400"."""
    if decimals or len(whole) < 5:
        return 10.0 ** -len(decimals)
    return 10.0 ** (len(whole) - max(len(whole.rstrip("0")), 2))


def _fraction(text: str, at: int) -> Numeral | None:
    if not (match := _FRACTION.match(text, at)):
        return None
    if match[2]:
        part = Fraction(unicodedata.numeric(match[2])).limit_denominator(10)
    elif (part := Fraction(int(match[4]), int(match[5]))) >= 1:
        return None
    return Numeral(int(match[1] or match[3] or 0) + part, 0, match.end(), "fraction")


def _share(text: str, at: int) -> Numeral | None:
    """ "Two thirds" and "half a", but not the "a third" of "a third attempt"."""
    if not (match := _SHARE.match(text, at)):
        return None
    count, part = CARDINALS.get((match[1] or "").lower(), 1), match[2].lower()
    if part != "half":
        is_plain = (match[1] or "a").lower() in ("a", "an")
        goes_on = re.match(r"[ -](?!of\b|the\b|an?\b)\w", text[match.end(3) : match.end(3) + 6])
        if not match[1] or (is_plain and goes_on) or (count > 1 and not match[3]):
            return None
    if count >= _PARTS[part]:
        return None
    return Numeral(Fraction(count, _PARTS[part]), 0, match.end(), "fraction")


def _in_words(text: str, at: int) -> Numeral | None:
    total = group = 0
    room, largest, end, scale = 100, 10**15, at, 1
    place = at
    while word := _NEXT_WORD.match(text, place):
        name, place = word[1].lower(), word.end()
        if name in ("a", "an") if end == at else name == "and" and scale > 1:
            if end == at and not _MULTIPLE.match(text, place):
                break
            continue
        value = CARDINALS.get(name, ORDINALS.get(name))
        if value is not None and value < room:
            if name in ORDINALS:
                # "A thirty-second delay" lasts 30 seconds, and "two hundred and first" is rare.
                if end > at and (name == "second" and not _is_definite(text, at) or scale > 1):
                    break
                return Numeral(Fraction(total + group + value), 0, place, "ordinal")
            group, room, scale = group + value, 10 if value >= 20 else 0, 1
        elif name == "hundred" and group < 100:
            group, room, scale = (group or 1) * 100, 100, 100
        elif name in MULTIPLES and name != "hundred" and MULTIPLES[name] < largest:
            if not group and not re.match(r"(?i)an? ", text[at : at + 3]):
                break
            largest = scale = MULTIPLES[name]
            total, group, room = total + (group or 1) * scale, 0, 100 if scale > 100 else 0
        else:
            break
        end = place
    if end == at:
        return None
    number = Fraction(total + group)
    if point := _POINT.match(text, end):
        digits = "".join(str(CARDINALS[word]) for word in point[1].lower().split())
        return Numeral(number + Fraction(f"0.{digits}"), _step("", digits), point.end(), "words")
    return Numeral(number, _step(str(number)), end, "words", scale if scale > 100 else 1)


def _is_definite(text: str, at: int) -> bool:
    return text[max(at - 4, 0) : at].lower() in ("the ", "his ", "her ", "its ")
