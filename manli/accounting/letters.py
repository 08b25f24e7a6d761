"""Words that are equal by their letters alone."""

import re
import unicodedata

from rapidfuzz.distance import OSA

from manli.english import FUNCTION_WORDS, same_spelling, uncontracted
from manli.features.wordnet import wordnet

_STYLES = str.maketrans(
    dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("‘’‚´`ʼ", "'")
    | dict.fromkeys("‐‑‒–—―−", "-")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
    | {"…": "...", "ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl"}
)
_DOUBLED = re.compile(r"''|-{2,3}")
_ENDING = re.compile(r"(?:ies|ied|es|ed|ing|er|est|s|d|ly)$")


def plain_letters(words: str) -> str:
    plain = " ".join(unicodedata.normalize("NFC", words).translate(_STYLES).split())
    return _DOUBLED.sub(lambda mark: '"' if mark[0] == "''" else "-", plain)


def is_respelt(one: str, other: str) -> bool:
    """A regional spelling or a contraction."""
    return uncontracted(one) == uncontracted(other) or same_spelling(one, other)


def is_typo(one: str, other: str) -> bool:
    """One slip, which makes no word of a word. Two rare terms that look alike are no typo."""
    if not (one + other).isalpha() or OSA.distance(one, other, score_cutoff=1) != 1:
        return False
    # A letter before a word may be a prefix, as in "atypical".
    is_prefixed = f"a{one}" == other or f"a{other}" == one
    return not is_prefixed and is_word(one) != is_word(other)


def is_word(word: str) -> bool:
    root = _ENDING.sub("", word)
    spellings = word, root, f"{root}e", f"{root}y", root[:-1] if root[-2:-1] == root[-1:] else root
    return word in FUNCTION_WORDS or any(map(wordnet().entry, spellings))
