"""Cutting "dell'Unione" in two, so that a label can leave the article out.

The tokenizer of French or Italian does so itself, but a user need not name the language.
"""

import re

from manli.derived.minor_words import is_minor
from manli.text import Span, Tokens

_ELIDED = re.compile(r"\w+['’](?=\w)")


def cut_elisions(text: Tokens, source: str) -> tuple[Tokens, list[int]]:
    """The new tokens, and the old one that each comes from.

    A word that the `source` has too, such as "D'Alema", is a name and stays whole.
    """
    offsets: list[Span] = []
    origins: list[int] = []
    for token, (word, (start, end)) in enumerate(zip(text.tokens, text.offsets, strict=True)):
        if (elided := _ELIDED.match(word)) and is_minor(elided[0]) and word not in source:
            offsets.append((start, start + elided.end()))
            origins.append(token)
            start += elided.end()
        offsets.append((start, end))
        origins.append(token)
    words = tuple(text.string[start:end] for start, end in offsets)
    return Tokens(text.string, words, tuple(offsets)), origins
