"""A number with its sign, currency, scale and unit."""

import re
from fractions import Fraction

from manli.facts.context import (
    before,
    is_change,
    is_label,
    is_labelling,
    may_be_version,
    narrowed,
    word_before,
)
from manli.facts.numerals import STARTS_A_SIGN, Numeral, read_numeral, with_multiples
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

_SIGN = re.compile(rf"(?i){STARTS_A_SIGN}(?:[-−–+](?=[^\s-])|(?:minus|negative) )")
_NUMBER_SIGN = re.compile(r"(?:#|§§?|№|[Nn]o\.) ?(?=\d)|v(?=\d)")
_CURRENCY = re.compile(r"((?:[A-Z]{1,2}|us)?\$|[€£¥₹₽₩₿]|[A-Z]{3}|Rs)\.? ?\$?(?:([-−–])|(\())?")
_SHORT_SCALE = re.compile(r"( ?)(k|K|mn|mln|MM|m|M|bn|bln|b|B|tn|trn|T)\b(?![/²³^])")
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}
_GAP = re.compile(r" - (?=[a-z]{3})|[ -]?")
_MARK = re.compile(
    r"(?P<inch> ?in\b(?=\.? ?[x×)]|\.? (?:long|wide|tall|high|thick|deep)\b|[.,;]|$)|″"
    r'|(?<=\d)(?<!\d{4})"(?!\w))'
    r"|(?P<foot>(?<=\d)(?<!\d{4})['′](?![^\W\d]))|(?P<times>x(?!\w))|(?P<pence>(?<!\d{3})p\b)"
)
_HEIGHT = re.compile(r"""\d' ?\d""")
_ENDS = re.compile(
    r"(?!(?<=\w)\w|[.,:/^_@\\]\d|\(\w{1,4}\)|[_@]\w)|(?<!\d)(?=[,:])|(?<!\b0)(?=x\d)"
    r"|(?<=[gLl])(?=/\d)"  # "5 mg/5 mL"
)
_OUT_OF = re.compile(r"(?i) out of (?:every |a possible )?| in (?:every )?|/|:")
_OPENED, _CLOSED = re.compile(r" ?\( ?"), re.compile(r" ?\)")
_SLASHED = re.compile(r"(\d+)/(\d+)")
_AGE = re.compile(r"(?i)\bage[ds]? (?:of )?$")
_EVERY = re.compile(r"(?i)\bevery $")
_BEFORE_NUMBERS = frozenset("$€£¥₹×")
_OFTEN_NO_COUNT = ("one", "half", "zero")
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
        numeral = with_multiples(text, numeral._replace(end=numeral.end + 1))
    if numeral.form == "ordinal":
        return _ordinal(text, start, numeral)
    numeral = numeral._replace(number=sign * numeral.number)
    amounts, end = _measured(text, start, numeral, currency)
    if not amounts[0].units and at == start and (ratio := _ratio(text, start, numeral)):
        return ratio
    if not _ENDS.match(text, end) or (numeral.form == "comma" and not amounts[0].units):
        return None
    if amounts[0].units or end > numeral.end:
        period = amounts[0]
        is_time = period.number and period.units and period.units[0].measures("time")
        if is_time and _EVERY.search(before(text, start, 7)):
            amounts.append(Amount(1 / period.number, 0, (TIMES.times(period.units[0], -1),)))
        return found("number", text, start, end, *amounts)
    return _bare(text, start, at, numeral)


def _past_echo(text: str, numeral: Numeral) -> Numeral:
    """ "Thirty (30)" is one number."""
    opened = _OPENED.match(text, numeral.end)
    echo = read_numeral(text, opened.end()) if opened else None
    if not echo or echo.number != numeral.number or not (closed := _CLOSED.match(text, echo.end)):
        return numeral
    is_twice_in_digits = text[numeral.end - 1].isdigit() and text[echo.end - 1].isdigit()
    return numeral if is_twice_in_digits else echo._replace(end=closed.end())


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
        readings.insert(0, numeral.scaled(_SHORT_SCALES[short[2][0].lower()], short.end()))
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
        is_named = units and units[0].is_money and text[after - 1].isalpha()
        return (units, after) if is_named else divided(currency, text, end)
    if units and not _is_no_unit(text, end, after):
        return units, after
    if mark := _MARK.match(text, end):
        unit = str(mark.lastgroup)
        # A quote is a unit where it closes nothing.
        is_closing = mark[0] in ('"', "'") and mark[0] in before(text, end, 300)
        if not is_closing or _HEIGHT.search(text, max(end - 6, 0), end + 4):
            return named(unit), mark.end()
    return (), end


def _is_no_unit(text: str, end: int, after: int) -> bool:
    """ "Ten A-levels", "3 × 4", "2 $5 notes", "the 1966 Cup", "clause 4A"."""
    word = text[end:after].lstrip(" -")
    if len(word) == 1 and word.isalpha():
        is_named = after - end == 1 and is_labelling(word_before(text, _number_start(text, end)))
        return is_named or text[end - 1].isalpha() or text[after : after + 1] in ("-", "'")
    if word in _BEFORE_NUMBERS:
        return text[after : after + 2].strip()[:1].isdigit()
    return len(word) > 2 and word.istitle() and bool(_YEAR.fullmatch(before(text, end, 4)))


def _number_start(text: str, end: int) -> int:
    digits = before(text, end, 12)
    return end - len(digits) + len(digits.rstrip("0123456789."))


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
    is_code = written.isdecimal() and len(written) > _MAX_PLAIN_DIGITS
    is_name = numeral.scale == 1 and (text[start:at] == "v" or is_label(text, at, end))
    decimals = written.partition(".")[2]
    is_version = decimals.isdecimal() and (is_name or (number > 1 and may_be_version(text, at)))
    decimals = decimals if is_version and number.denominator > 1 else ""
    amount = Amount(number, 0 if is_code or is_name else numeral.step, (), numeral.scale, decimals)
    if at == start and _YEAR.fullmatch(written):
        return found("date", text, start, end, Moment(year=int(written)), amount)
    values: list[Value] = [amount]
    if is_code and at == start:
        values.append(written)
    elif numeral.form == "fraction" and 0 < number < 1:
        values.append(_share(number))
        if parts := _SLASHED.fullmatch(written):
            values.append(Ratio(Fraction(parts[1]), Fraction(parts[2])))
    elif _AGE.search(before(text, start, 8)):
        values.append(amount._replace(units=named("year")))
    return found("number", text, start, end, *values, vague=written.lower() in _OFTEN_NO_COUNT)
