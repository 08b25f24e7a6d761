"""What is not read as a value: addresses, paths, flags, codes, grades, marks and operators."""

import re
import unicodedata
from fractions import Fraction

from manli.english.words import word_set
from manli.facts.context import before, is_label, is_labelling, word_before
from manli.facts.numerals import LOWERED, STARTS_A_SIGN, SUPERSCRIPTS
from manli.facts.values import Amount, Fact, found

_REST = r"""[^\s<>"'`“”]*[^\s<>"'`“”.,;:!?)\]}]"""
_ADDRESS = re.compile(
    rf"(?i)(?P<host>(?:[a-z]{{2,10}}://|www\.)[\w.@:-]*\w)(?:/?(?![^\s.,;)])|{_REST})?"
    r"|(?P<mail>[\w.+-]{1,64}@\w[\w-]*(?:\.[\w-]+)+)"
)
_PHONE = re.compile(
    r"(?:(?:\+\d{1,3}|1)[ .-]?)?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}(?![\w-])"
    r"|(?:\+\d{1,3}|0\d{2,4})(?:[ -]\d{2,6}){2,5}(?![\w-])|\d{4}(?: \d{4}){3}(?!\w)"
)
_EXACT = re.compile(
    rf"(?<![\w)/.])(?:(?:~|\.\.?)?/|[A-Z]:\\|\\\\|\*\.)(?=[\w.*$]){_REST}"  # a path
    r"|(?<![\w.,;)%-])--?(?![lrLR][rscRSC][bB]-)[A-Za-z][\w-]*(?:=[^\s,;]*[^\s,;.])?"  # a flag
    r"|(?<![\w.)])(?:[$@#]|\.(?=[a-z]))[A-Za-z_]\w*"  # a variable, a handle, a hidden file
    r"|(?:[A-Z][a-z]?|[A-Z][A-Z\d]{1,5})(?:\+\+?|#|[-−–](?! (?:and|or|to) \w+-))(?![\w+$-])"
    r"|(?:Ctrl|Alt|Shift|Cmd|Option|Win)(?:\+\w+)+"
    r"|(?:AAA?|BBB?|CCC)\b"  # a grade, with or without its sign
    r"|(?<!\w)\((?:[a-z]|[ivx]{2,4})\)"  # an item of a list
)
_WORD = re.compile(
    rf"\w+(?:(?:[-./:@\\]|::|\^-?|[{SUPERSCRIPTS}]+|(?<=\d),(?=\d))\w+|\(\w{{0,4}}\)){{0,40}}"
)
_CODE = re.compile(
    r"_|[a-zA-Z]{2}\.[a-z]{2}|[a-z]\.[a-z]{3}|::|\\|\^|\(\)|^[a-z]{2,}[A-Z]|/.*/|[α-ωΑ-Ω]"
)
_DIGIT_FREE_START = re.compile(r"(?i)[a-z]+(?:[:/]|(?<=[a-z]{2})\.)(?=\d)|[a-z]+-(?=[a-z]+-\d)")
_BEFORE_A_NUMBER = word_set("mid pre post top under over sub late early than to and of age")
_ROMAN = re.compile(r"X{0,3}(?:IX|IV|V?I{0,3})")
_LETTERS = re.compile(r"(?:[IVX]{2,7}|[A-Zb-z])(?![\w'&/-]|\.\w| &)")
_NAME_GOES_ON = re.compile(r"\.? [A-Z]")
_BOX = re.compile(r"\[ ?([xX✓✔]?) ?\]")
_OPERATOR = re.compile(
    r"[<>=!:~+*/-]=+|=[=>]|[-=]{1,2}>|<--?|<>|<<|>>|&&|\|\||\+\+|\+/-"
    r"|(?<=\w)--(?=[;)]|$)|(?<![^ (])!(?=[a-z(])"
)
_TIMES = re.compile(r"(?<=\d)x(?=\d)|(?<=\d )x(?= \d)")
_SPACED = re.compile(
    r"(?<= )[*/](?= )|(?<=\w)\*(?=\w)|(?<=\b[b-z] )[-–](?= \w)|(?<= )-(?= [b-z]\b)"
    rf"|{STARTS_A_SIGN}[-–](?=\d)"
)
_SIGNS = "%‰#@§¶†‡\\′″"
_NO_SIGNS = "`´¨�•◦▪▫■●○►▶"
_SAME_SIGN = {
    "!=": "≠", "<>": "≠", "<=": "≤", ">=": "≥", "->": "→", "-->": "→", "<-": "←", "+/-": "±",
    "*": "×", "−": "-", "–": "-", **dict.fromkeys("✔✅☑☒🗹", "✓"), **dict.fromkeys("✘❌✖✕❎", "✗"),
}  # fmt: skip


def read_address(text: str, start: int) -> Fact | None:
    """What must be tried before any number, since it may begin like one."""
    if match := _ADDRESS.match(text, start):
        head = match["host"] or match["mail"]
        key = head.lower() + match[0][len(head) :].removesuffix("/")
    elif match := _PHONE.match(text, start):
        key = re.sub(r"\D", "", match[0])
    else:
        return None
    return found("literal", text, start, match.end(), key)


def read_literal(text: str, start: int) -> Fact | None:
    if match := _EXACT.match(text, start):
        return found("literal", text, start, match.end(), match[0].translate(LOWERED))
    if _TIMES.match(text, start):
        return found("literal", text, start, start + 1, "×")
    if match := _WORD.match(text, start):
        return _code(text, start, match[0]) or _letter(text, start)
    if match := _BOX.match(text, start):
        return found("literal", text, start, match.end(), "✓" if match[1] else "☐")
    sign = text[start]
    if match := _OPERATOR.match(text, start) or _SPACED.match(text, start):
        sign = match[0]
    elif sign in _NO_SIGNS or not (sign in _SIGNS or unicodedata.category(sign)[0] == "S"):
        return None
    if sign == "*" and before(text, start, 2) in (". ", ": "):
        return None  # A bullet
    is_sum = any(map(str.isdigit, before(text, start, 2))) or text[start - 1] != " "
    vague = sign in "®™©" or (sign == "*" and not is_sum)
    return found("literal", text, start, start + len(sign), _SAME_SIGN.get(sign, sign), vague=vague)


def _code(text: str, start: int, word: str) -> Fact | None:
    end = start + len(word)
    if not any(map(str.isnumeric, word)):
        is_code = _CODE.search(word) and word.strip("_") and not re.fullmatch("_[^_]+_", word)
        return found("literal", text, start, end, word) if is_code else None
    head = word.partition("-")[0].lower()
    if head in _BEFORE_A_NUMBER or (_DIGIT_FREE_START.match(word) and not _CODE.search(word)):
        return None
    key = re.sub(f"[{SUPERSCRIPTS}]+", lambda power: "^" + power[0].translate(LOWERED), word)
    key = unicodedata.normalize("NFKC", key)
    if key.isupper() or key.istitle():
        key = key.lower()
    return found("literal", text, start, end, re.sub(r"^v(?=\d+\.\d+\.)", "", key))


def _letter(text: str, start: int) -> Fact | None:
    """The "B" of "Schedule B", and the "II" of "World War II"."""
    if not (match := _LETTERS.match(text, start)) or before(text, start, 2) == ". ":
        return None
    word, end, previous = match[0], match.end(), word_before(text, start)
    is_named = is_labelling(previous)
    if word == "I" and not (previous.istitle() and (is_named or previous == "War")):
        return None
    if _ROMAN.fullmatch(word) and (is_named or len(word) > 1 or word == "I"):
        if not is_label(text, start, end):
            return found("literal", text, start, end, word)
        values = [{"I": 1, "V": 5, "X": 10}[letter] for letter in word]
        total = sum(-a if a < b else a for a, b in zip(values, [*values[1:], 0], strict=True))
        return found("number", text, start, end, Amount(Fraction(total)))
    is_initial = _NAME_GOES_ON.match(text, end) and (
        not is_named or previous.isupper() and word == "A"
    )
    if len(word) > 1 or not previous or (word.islower() and not is_named) or is_initial:
        return None
    return found("literal", text, start, end, word.upper(), vague=not is_named)
