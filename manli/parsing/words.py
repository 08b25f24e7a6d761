"""The form of each token that the parser sees, which the user never does."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from manli.text import Tokens

LONGEST_WORD = 256
"""Past this, spaCy's regular expressions grow slow, and no string is a word anyway."""

_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
    "`": "'",
}
_ESCAPES |= {escape.lower(): plain for escape, plain in _ESCAPES.items()}
_CLITIC_NORMS = {"n't": "not", "'ll": "will", "'re": "are", "'ve": "have", "'m": "am"}
_CLITIC_NORMS |= {clitic.replace("'", "’"): norm for clitic, norm in _CLITIC_NORMS.items()}
_NORMS_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall"}
_SURROGATE = re.compile("[\ud800-\udfff]")


class ParserInput(NamedTuple):
    """All that a parse depends on, and so the key of the cache."""

    words: tuple[str, ...]
    spaces: tuple[bool, ...]


def unescape(token: str) -> str:
    """Undo the Penn Treebank's escapes."""
    return _ESCAPES.get(token) or token.replace("\\/", "/").replace("\\*", "*")


def composed(word: str) -> str:
    """Unicode's composed form (NFC), which spaCy's rules and vocabulary assume."""
    # Composing takes quadratic time over a long run of accents. No character has over 4 parts.
    return word if len(word) > 4 * LONGEST_WORD else unicodedata.normalize("NFC", word)


def encodable(string: str) -> str:
    """Replace lone surrogates, which spaCy cannot hash, keeping the length."""
    return string if string.isascii() else _SURROGATE.sub("\ufffd", string)


def stand_in(word: str) -> str:
    """The word itself if spaCy can take it, or else something like it."""
    if not word or word.isspace():
        return "_"
    if len(word) > LONGEST_WORD:
        word = word[: LONGEST_WORD // 2] + word[-LONGEST_WORD // 2 :]
    return encodable(word)


def parser_input(tokens: Tokens) -> ParserInput:
    offsets = tokens.offsets
    spaces = [left[1] < right[0] for left, right in zip(offsets, offsets[1:], strict=False)]
    words = tokens.tokens if tokens.string.isascii() else tuple(map(composed, tokens.tokens))
    if "\\" in tokens.string or not _ESCAPES.keys().isdisjoint(words):
        words = tuple(map(unescape, words))
    return ParserInput(tuple(words), (*spaces, False)[: len(offsets)])


def special_norms(words: Sequence[str]) -> list[str | None]:
    """The norms that spaCy's tokenizer gives to contractions, and its models were trained with."""
    norms = [_CLITIC_NORMS.get(word.lower()) for word in words]
    if "not" in norms:
        for place, word in enumerate(words[:-1]):
            if norms[place + 1] == "not":
                norms[place] = _NORMS_BEFORE_NOT.get(word.lower(), norms[place])
    return norms
