"""What can be told from single words: normal forms, numbers, classes."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import repeat

import numpy as np

from manli.core.pair import Pair
from manli.english.numbers import CARDINALS, ORDINALS, SCALES
from manli.features.spelling import bare_form
from manli.text import ROOT, Text

CLASSES = (
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM",
    "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB", "X",
)  # fmt: skip
FUNCTION_CLASSES = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"})

_CLASS_NUMBERS = {name: number for number, name in enumerate(CLASSES)}
_IS_FUNCTION = np.array([name in FUNCTION_CLASSES for name in CLASSES])
_VARIANTS = {
    "-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}",
    "``": '"', "''": '"', "“": '"', "”": '"', "`": "'", "‘": "'", "–": "--", "—": "--",
    "n't": "not", "percent": "%", "&": "and", "an": "a",
}  # fmt: skip
# The models were trained with the ordinals up to "twelfth".
_NUMBER_WORDS = CARDINALS | {w: n for w, n in ORDINALS.items() if n <= 12} | SCALES | {"dozen": 12}
_NUMERAL = re.compile(r"[$£€]?(\d{1,18}(?:,\d{3}){0,6}(?:\.\d{1,18})?)(st|nd|rd|th|%|k|m|bn)?")
_SUFFIX_SCALES = {"k": 1e3, "m": 1e6, "bn": 1e9}
# String measures are quadratic, and a long URL is told apart by its two ends.
_LONGEST_FORM = 120


@lru_cache(maxsize=8192)
def normal_form(token: str) -> str:
    """The token without case, accents, Treebank escapes or the dots of an abbreviation."""
    if len(token) > _LONGEST_FORM:
        token = token[: _LONGEST_FORM // 2] + token[-_LONGEST_FORM // 2 :]
    form = token.casefold().replace("’", "'")
    if not form.isascii():
        parts = unicodedata.normalize("NFKD", form)
        form = "".join(c for c in parts if unicodedata.category(c) not in ("Mn", "Cf", "Cs")) or "?"
    if "." in form and (letters := form.replace(".", "")).isalpha():
        form = letters
    return _VARIANTS.get(form, form)


@lru_cache(maxsize=8192)
def number_value(form: str) -> float | None:
    """The number that a normal form spells: "1,200", "4.2m", "twenty-five", "third"."""
    if form in _NUMBER_WORDS:
        return float(_NUMBER_WORDS[form])
    if match := _NUMERAL.fullmatch(form):
        return round(float(match[1].replace(",", "")) * _SUFFIX_SCALES.get(match[2], 1), 6)
    tens, _, units = form.partition("-")
    if _NUMBER_WORDS.get(tens, 0) in range(20, 100, 10) and 0 < _NUMBER_WORDS.get(units, 0) < 10:
        return float(_NUMBER_WORDS[tens] + _NUMBER_WORDS[units])
    return None


def numbered(values: Sequence[str], numbers: Mapping[str, int], default: int) -> np.ndarray:
    return np.fromiter(map(numbers.get, values, repeat(default)), np.intp, len(values))


class Words:
    """One text's tokens as the lists and arrays that features index."""

    def __init__(self, text: Text) -> None:
        self.text = text
        form_of = normal_form if text.english else bare_form
        self.forms = list(map(form_of, text.tokens))
        self.lemmas = list(map(form_of, text.lemmas))
        self.classes = numbered(text.classes, _CLASS_NUMBERS, len(CLASSES) - 1)
        self.numbers = np.array(
            [number_value(f) if text.english else None for f in self.forms], float
        )
        self.function = _IS_FUNCTION.take(self.classes)
        self.punctuation = self.classes == _CLASS_NUMBERS["PUNCT"]
        self.name = self.classes == _CLASS_NUMBERS["PROPN"]
        self.content = ~(self.function | self.punctuation)
        # A root's head is one past the last token, where tables keep a padding row.
        self.heads = np.array([len(text) if head == ROOT else head for head in text.heads], int)

    def __len__(self) -> int:
        return len(self.forms)


def pair_words(pair: Pair) -> tuple[Words, Words]:
    return Words(pair.source), Words(pair.target)
