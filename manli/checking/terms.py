"""The keys by which a claim's words are looked up in a source."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from manli.english import FUNCTION_WORDS
from manli.features.words import normal_form, number_value

WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")

_ENDING = re.compile(r"(?<=...)(?:ie[sd]|ing|e[sd]|(?<!s)s|ly|[ey])$")
_STEM_LETTERS = 6


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """A key that a word shares with its inflections and near derivations."""
    form = normal_form(word)
    if (value := number_value(form)) is not None:
        return f"{value:.15g}-"
    if form in FUNCTION_WORDS or len(form) == 1:
        return form
    root = _ENDING.sub("", form)
    doubled = len(root) > 3 and root[-1] == root[-2]
    return root[: min(len(root) - doubled, _STEM_LETTERS)] + "-"


def is_content(key: str) -> bool:
    return key.endswith("-")


def stems(string: str) -> list[str]:
    return [stem(word) for word in WORD.findall(string)]


def terms_of(keys: Sequence[str]) -> set[str]:
    """Content words, and pairs of neighbours of which one is a content word."""
    pairs = (f"{a} {b} " for a, b in pairwise(keys) if is_content(a) or is_content(b))
    return {*pairs, *filter(is_content, keys)}
