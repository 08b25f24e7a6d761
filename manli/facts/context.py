"""What the words around a number tell about it."""

import re

from manli.english.words import BE, FUNCTION_WORDS, PREPOSITIONS, word_set
from manli.facts.units import Units

_LABELS = word_set(
    "version release build section subsection clause article paragraph chapter part schedule "
    "exhibit annex appendix attachment figure fig table page step item rule title volume phase "
    "stage type class grade tier level category group series option plan form model room gate zone "
    "vitamin hepatitis factor party"
)
"""Nouns after which a number or a letter is a name."""

_CHANGE = (
    r"(?:ris(?:e|es|en|ing)|rose|f[ae]ll(?:s|en|ing)?|gr[eo]w(?:s|n|th|ing)?|jump\w*|climb\w*"
    r"|(?:in|de)creas\w+|drop\w*|rais\w+|lower(?:s|ed|ing)|reduc\w+|cuts?|chang\w+|declin\w+"
    r"|warm(?:s|ed|ing)|cool(?:s|ed|ing)|gain\w*|mov\w+|went|improv\w+|extend\w+|up|down"
    r"|differen\w+|var(?:y|ies|ied|iation)|swing|margin|tolerance)"
)
_CHANGE_BEFORE = re.compile(
    rf"(?i)(?:\b(?:by|within|{_CHANGE}(?: of| is| was)?) |±|\+/-) ?"
    r"(?:(?:about|around|nearly|almost|roughly|approximately|over|up to|\w+ than|at \w+st) )?"
    r"(?:[\d.]+(?: to |[-–]))?$"
)
_CHANGE_AFTER = re.compile(
    r"(?i) (?:of )?(?:warmer|cooler|hotter|colder|higher|lower|rise|increase|decrease|drop|warming"
    r"|cooling|difference|change|(?:above|below)(?! zero| freezing))\b"
)
_CHANGE_NEARBY = re.compile(rf"(?i)\b{_CHANGE}\b[^.;]*$")
_WEIGHT = re.compile(r"(?i)\b(?:weigh|heav|light|mass\b|load|lift|overweight)")
_PRICE = re.compile(r"(?i)\b(?:cost|pric|pa(?:y|id)|fees?\b|fine[ds]?\b|worth|salar|spen[dt])")
_RESULT = re.compile(
    r"income|loss|profit|earnings|balance|flow|total|net|variance|equity|margin|eps|ebitda|\w+ed"
)
_MEASURED = re.compile(r"(?:\b(?:of|by) |[^=<>]= ?)$")
_LAST_WORD = re.compile(r"([^\W\d_]+)\.? $")
_OR_LATER = re.compile(r" (?:or|and) (?:later|newer|earlier)\b")


def before(text: str, at: int, length: int) -> str:
    return text[max(at - length, 0) : at]


def word_before(text: str, at: int) -> str:
    word = _LAST_WORD.search(before(text, at, 20))
    return word[1] if word else ""


def is_labelling(word: str) -> bool:
    return word.lower() in _LABELS or word.lower().removesuffix("s") in _LABELS


def may_be_version(text: str, start: int) -> bool:
    """Not after the words that bring in a measurement, as in "a ratio of 1.50"."""
    return not _MEASURED.search(before(text, start, 4)) or "version" in before(text, start, 40)


def expects_a_figure(text: str, at: int) -> bool:
    """Whether a bracket here holds the sentence's or the cell's own figure, and no aside."""
    word = word_before(text, at).lower()
    starts_cell = before(text, at, 3).strip()[-1:] in ("", "|", ":", "=")
    return starts_cell or word in BE or word in PREPOSITIONS or bool(_RESULT.fullmatch(word))


def is_label(text: str, start: int, end: int) -> bool:
    """Whether a number names something, as in "clause 4.2" and "Python 3.11"."""
    word = word_before(text, start)
    if is_labelling(word) or _OR_LATER.match(text, end):
        return True
    is_name = word != word.lower() and word.lower() not in FUNCTION_WORDS
    return is_name and text[start - 2] != "."


def is_change(text: str, start: int, end: int) -> bool:
    """Whether an amount is a difference: "warmed by 2 °C", "2 °C colder"."""
    return bool(_CHANGE_BEFORE.search(before(text, start, 45)) or _CHANGE_AFTER.match(text, end))


def tells_of_change(text: str, start: int) -> bool:
    """Whether a "from ... to" here is an old and a new value, and no range."""
    return bool(_CHANGE_NEARBY.search(before(text, start, 45)))


def narrowed(units: Units, text: str, start: int, end: int) -> Units:
    """Pounds are a weight or a price, where the words nearby say which."""
    money = tuple(unit for unit in units if unit.is_money)
    if not money or len(money) == len(units):
        return units
    near = before(text, start, 40) + text[end : end + 20]
    is_weight, is_price = bool(_WEIGHT.search(near)), bool(_PRICE.search(near))
    if is_weight == is_price:
        return units
    return money if is_price else tuple(unit for unit in units if not unit.is_money)
