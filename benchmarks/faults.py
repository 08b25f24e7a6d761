"""Faults and harmless changes, planted by program in a sentence of real prose.

Each function gives the changed sentence, or None if the sentence has no place for it.
"""

import re
import textwrap
from collections.abc import Callable
from random import Random

from manli.text import Text

Planter = Callable[[Text, Text, Random], str | None]
"""It takes the sentence, a text on something else, and a source of chance."""

_CONTENT = ("NOUN", "VERB", "ADJ")
_SALAD_WORDS = 14
_PLAIN_NUMBER = re.compile(r"(?<![\w.,:/$£€-])\d{1,3}(?:,\d{3})*(?![\w:/-]|[.,]\d)")


def _put(text: Text, replacements: dict[int, str]) -> str:
    string = text.string
    for token in sorted(replacements, reverse=True):
        start, end = text.offsets[token]
        string = string[:start] + replacements[token] + string[end:]
    return string


def changed_digit(text: Text, elsewhere: Text, chance: Random) -> str | None:
    places = [digit.start() for digit in re.finditer(r"\d", text.string)]
    if not places:
        return None
    at = chance.choice(places)
    digit = chance.choice([d for d in "123456789" if d != text.string[at]])
    return text.string[:at] + digit + text.string[at + 1 :]


def changed_sign(text: Text, elsewhere: Text, chance: Random) -> str | None:
    places = [number.start() for number in re.finditer(r"(?<=[a-z] )\d", text.string)]
    if not places:
        return None
    at = chance.choice(places)
    return f"{text.string[:at]}{chance.choice('-−')}{text.string[at:]}"


def swapped_word(text: Text, elsewhere: Text, chance: Random) -> str | None:
    """A content word gives way to one of the same tag from elsewhere."""

    def words(each: Text) -> list[int]:
        return [
            k
            for k, token in enumerate(each.tokens)
            if each.classes[k] in _CONTENT
            and token.isalpha()
            and token.islower()
            and len(token) > 3
        ]

    pairs = [
        (k, elsewhere.tokens[j])
        for k in words(text)
        for j in words(elsewhere)
        if text.tags[k] == elsewhere.tags[j] and elsewhere.lemmas[j] not in text.lemmas
    ]
    return _put(text, dict([chance.choice(pairs)])) if pairs else None


def swapped_roles(text: Text, elsewhere: Text, chance: Random) -> str | None:
    """The heads of a verb's subject and object change places."""
    for children in text.children:
        found = {text.relations[k]: k for k in children if text.classes[k] in ("NOUN", "PROPN")}
        if {"nsubj", "dobj"} <= found.keys():
            one, other = found["nsubj"], found["dobj"]
            if text.lemmas[one] != text.lemmas[other]:
                return _put(text, {one: text.tokens[other], other: text.tokens[one]})
    return None


def word_salad(text: Text, elsewhere: Text, chance: Random) -> str | None:
    words = [token for token in text.tokens if token.isalpha()]
    if len(words) < _SALAD_WORDS:
        return None
    salad = " ".join(chance.sample(words, _SALAD_WORDS))
    return f"{salad[0].upper()}{salad[1:]}."


def rewrapped(text: Text, elsewhere: Text, chance: Random) -> str | None:
    width = chance.randint(40, 78)
    wrapped = textwrap.fill(text.string, width, break_long_words=False, break_on_hyphens=False)
    return wrapped if "\n" in wrapped else None


def other_quotes(text: Text, elsewhere: Text, chance: Random) -> str | None:
    curled = re.sub(r'"([^"]*)"', r"“\1”", text.string).replace("'", "’")
    return curled if curled != text.string else None


def other_number_format(text: Text, elsewhere: Text, chance: Random) -> str | None:
    """Thousands lose their commas, and a percentage gets its other spelling."""
    string = _PLAIN_NUMBER.sub(lambda number: number[0].replace(",", ""), text.string)
    if string == text.string:
        string = re.sub(
            r"(?<=\d)(%| per ?cent)", lambda m: " percent" if m[1] == "%" else "%", string
        )
    return string if string != text.string else None


FAULTS: list[Planter] = [changed_digit, changed_sign, swapped_word, swapped_roles, word_salad]
HARMLESS: list[Planter] = [rewrapped, other_quotes, other_number_format]
