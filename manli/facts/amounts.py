"""A number with its sign, currency, scale and unit."""

import re
from fractions import Fraction

from manli.facts.context import before, is_change, is_label, narrowed
from manli.facts.numerals import MULTIPLES, Numeral, read_numeral
from manli.facts.units import (
    ORDINAL,
    PERCENT,
    TIMES,
    Units,
    divided,
    named,
    read_unit,
    simple_unit,
)
from manli.facts.values import Amount, Fact, Moment, Ratio, Value, found

_SIGN = re.compile(r"(?i)(?<![\w)%.+-])(?:[-−–+](?=[^\s-])|(?:minus|negative) )")
_NUMBER_SIGN = re.compile(r"(?:#|§§?|№|[Nn]o\.) ?(?=\d)")
_CURRENCY = re.compile(r"((?:[A-Z]{1,2}|us)?\$|[€£¥₹₽₩₿]|[A-Z]{3}|Rs)\.? ?\$?(?:([-−–])|(\())?")
_SHORT_SCALE = re.compile(r"( ?)(k|K|mn|mln|MM|m|M|bn|bln|b|B|tn|trn|T)\b(?![/²³^])")
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}
_GAP = re.compile(r" - (?=[a-z]{3})|[ -]?")
_INCHES = re.compile(r""" ?in\b(?=\.? ?[x×)]|\.? (?:long|wide|tall|high|thick|deep)\b|[.,;]|$)|″""")
_ENDS = re.compile(r"(?!(?<=\w)\w|[.,:/^_@\\]\d|\(\w{1,4}\)|[_@]\w)|(?=/[a-z])|(?<!\d)(?=[,:])")
_OUT_OF = re.compile(r"(?i) out of (?:every |a possible )?| in (?:every )?|/|:")
_ECHO = re.compile(r" ?\( ?")
_YEAR = re.compile(r"1\d{3}|2[01]\d\d")
_MAX_PLAIN_DIGITS = 4


def read_amount(text: str, start: int, is_tokenised: bool = False) -> Fact | None:
    at, sign, currency, is_bracketed = start, 1, named(""), False
    if prefix := _NUMBER_SIGN.match(text, at):
        at = prefix.end()
    elif signed := _SIGN.match(text, at):
        at, sign = signed.end(), 1 if signed[0] == "+" else -1
    if (money := _CURRENCY.match(text, at)) and (units := named(money[1])) and units[0].is_money:
        at, currency, is_bracketed = money.end(), units, bool(money[3])
        sign = -1 if money[2] or money[3] else sign
    if not (numeral := read_numeral(text, at, is_tokenised)):
        return None
    if at > start and numeral.form in ("words", "ordinal") and not text[start].isalpha():
        return None
    numeral = _past_echo(text, numeral)
    if is_bracketed and text.startswith(")", numeral.end):
        numeral = read_scale(text, numeral._replace(end=numeral.end + 1))
    if numeral.form == "ordinal":
        return _ordinal(text, start, numeral)
    numeral = numeral._replace(number=sign * numeral.number)
    amounts, end = _measured(text, start, numeral, currency)
    if not amounts[0].units and at == start and (ratio := _ratio(text, start, numeral)):
        return ratio
    if not _ENDS.match(text, end) or (numeral.form == "comma" and not amounts[0].units):
        return None
    if amounts[0].units or end > numeral.end:
        return found("number", text, start, end, *amounts)
    return _bare(text, start, at, numeral)


def read_scale(text: str, numeral: Numeral) -> Numeral:
    """For the "million" that follows a bracket."""
    word = text[numeral.end : numeral.end + 10].lower().split(" ")[1:2]
    if word and (scale := MULTIPLES.get(name := word[0].rstrip(".,;"))):
        return _scaled(numeral, scale, numeral.end + 1 + len(name))
    return numeral


def _scaled(numeral: Numeral, scale: int, end: int) -> Numeral:
    return Numeral(numeral.number * scale, numeral.step * scale, end, numeral.form, scale)


def _past_echo(text: str, numeral: Numeral) -> Numeral:
    """ "Thirty (30)" is one number."""
    opened = _ECHO.match(text, numeral.end)
    echo = read_numeral(text, opened.end()) if opened else None
    if echo and echo.number == numeral.number and text[echo.end : echo.end + 2].strip()[:1] == ")":
        if (
            text[numeral.end - 1].isalpha() != text[echo.end - 1].isalpha()
            or echo.form == "ordinal"
        ):
            return echo._replace(end=text.index(")", echo.end) + 1)
    return numeral


def _ordinal(text: str, start: int, numeral: Numeral) -> Fact:
    day = [Moment(day=int(numeral.number))] if 1 <= numeral.number <= 31 else []
    place = Amount(numeral.number, 0, (ORDINAL,))
    vague = text[start].isalpha() and numeral.number <= 3
    return found("number", text, start, numeral.end, place, *day, vague=vague)


def _measured(text: str, start: int, numeral: Numeral, currency: Units) -> tuple[list[Amount], int]:
    """ "5m" may be millions or metres."""
    readings = [numeral]
    short = _SHORT_SCALE.match(text, numeral.end) if numeral.scale == 1 else None
    if short and (currency or not short[1] or len(short[2]) > 1 and short[2] != "MM"):
        readings.insert(0, _scaled(numeral, _SHORT_SCALES[short[2][0].lower()], short.end()))
    amounts, ends = [], []
    for each in readings:
        units, end = _unit_after(text, each, currency)
        units = narrowed(units, text, start, end)
        change = any(unit.zero for unit in units) and is_change(text, start, end)
        amounts.append(Amount(each.number, each.step, units, each.scale, "", change))
        ends.append(end)
    kept = [amount for amount, end in zip(amounts, ends, strict=True) if end == max(ends)]
    return kept[:1] if currency else kept, max(ends)


def _unit_after(text: str, numeral: Numeral, currency: Units) -> tuple[Units, int]:
    end = numeral.end
    gap = _GAP.match(text, end)
    units, after = read_unit(text, gap.end() if gap else end)
    if currency:
        # In "$5 CAD" and "$5 million dollars" the word has the last say.
        return (units, after) if units and units[0].is_money else divided(currency, text, end)
    if units and after - end <= 2 and not text[end - 1].isdigit() and text[after - 1].isalpha():
        units = ()  # A single letter follows digits, not words.
    if units and (units[0].is_money or units == (TIMES,)) and not text[after - 1].isalpha():
        units = () if text[after : after + 2].strip()[:1].isdigit() else units  # "3 × 4", "2 $5"
    if units:
        return units, after
    if inches := _INCHES.match(text, end):
        return named("inch"), inches.end()
    mark = text[end : end + 1]
    if mark in ('"', "'", "′") and text[end - 1].isdigit() and mark not in before(text, end, 300):
        if not text[end + 1 : end + 2].isalpha() and not _YEAR.fullmatch(text, end - 4, end):
            return named("inch" if mark == '"' else "foot"), end + 1
    if mark == "x" and not text[end + 1 : end + 2].isalnum():
        return (TIMES,), end + 1
    return (), end


def _ratio(text: str, start: int, part: Numeral) -> Fact | None:
    link = _OUT_OF.match(text, part.end)
    whole = read_numeral(text, link.end()) if link else None
    if not link or not whole or not whole.number or not _ENDS.match(text, whole.end):
        return None
    ratio = Ratio(part.number, whole.number)
    if len(link[0]) > 1 and (
        part.number > whole.number
        or whole.form == "ordinal"
        or (_YEAR.fullmatch(text, link.end(), whole.end) and whole.number != 1000)
        or simple_unit(text, whole.end + 1)[0]
        or (link[0].lower() == " in " and part.number > 9)
    ):
        return None
    shares = [] if link[0] == ":" else [_share(part.number / whole.number)]
    return found("number", text, start, whole.end, ratio, *shares)


def _share(fraction: Fraction) -> Amount:
    return Amount(100 * fraction, 2, (PERCENT,))


def _bare(text: str, start: int, at: int, numeral: Numeral) -> Fact:
    """A number with no unit may also be a year, a share, an age, a version or a code."""
    written, number, end = text[at : numeral.end], numeral.number, numeral.end
    decimals = written.partition(".")[2]
    is_code = written.isdecimal() and len(written) > _MAX_PLAIN_DIGITS
    labelled = numeral.scale == 1 and is_label(text, at, end)
    if not decimals.isdecimal() or not (labelled or (abs(number) > 1 and number.denominator > 1)):
        decimals = ""
    step = 0 if is_code or labelled else numeral.step
    values: list[Value] = [
        Amount(number, step, (), numeral.scale, decimals.strip("0") and decimals)
    ]
    if at == start and _YEAR.fullmatch(written):
        values.insert(0, Moment(year=int(written)))
    elif is_code and at == start:
        values.append(written)
    elif numeral.form == "fraction" and 0 < number < 1:
        values.append(_share(number))
        if "/" in written:
            values.append(Ratio(*map(Fraction, written.split("/"))))
    elif before(text, start, 12).lower().endswith(("age ", "aged ", "ages ", "age of ")):
        if re.search(r"(?i)\bage[ds]? (?:of )?$", before(text, start, 12)):
            values.append(Amount(number, step, named("year")))
    kind = "date" if isinstance(values[0], Moment) else "number"
    return found(kind, text, start, end, *values, vague=written.lower() in ("one", "half", "zero"))
