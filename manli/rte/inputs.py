"""The forms in which users hand over texts, pairs and aligners."""

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import accumulate
from typing import Any

from manli._util import arguments
from manli.aligner import Aligner
from manli.errors import InputError
from manli.formats.columns import text_keys
from manli.parsing import Parser, TextLike
from manli.text import Span, Tokens

AlignerChoice = Aligner | str | os.PathLike[str]

_BETWEEN_PASSAGES = "\n\n"
_WORDS_IN_A_TOKEN = 1.5
"""At most, on average: a list of tokens may hold the odd "New York"."""


def aligner_of(choice: AlignerChoice) -> Aligner:
    if isinstance(choice, Aligner):
        return choice
    name = arguments.path("aligner", choice, "an Aligner, or a model's name or path")
    # A folder may be trained again between two calls, so only shipped models are kept.
    return Aligner.load(choice) if os.path.exists(name) else _shipped(name)


@cache
def _shipped(name: str) -> Aligner:
    return Aligner.load(name)


def joined_passages(text: TextLike, parser: Parser, name: str) -> tuple[str, tuple[Span, ...]]:
    """A text's string, and where its passages lie if it is a list of them and not of tokens."""
    if isinstance(text, str):
        return text, ()
    is_list = type(text) in (list, tuple) or hasattr(text, "tolist")
    # A list in a file has been read as tokens.
    parts: Any = list(text) if is_list else text.tokens if isinstance(text, Tokens) else [None]
    if all(isinstance(part, str) for part in parts):
        if sum(len(part.split()) for part in parts) <= _WORDS_IN_A_TOKEN * len(parts):
            return " ".join(parts) if is_list else text.string, ()
        starts = accumulate((len(part + _BETWEEN_PASSAGES) for part in parts), initial=0)
        spans = tuple((at, at + len(part)) for at, part in zip(starts, parts, strict=False))
        return _BETWEEN_PASSAGES.join(parts), spans
    try:
        return parser.tokenize(text).string, ()
    except InputError as error:
        raise type(error)(f"{name}: {error}") from None


def items_of(pairs: Any) -> Iterator[Any]:
    if hasattr(pairs, "itertuples"):  # Iterating over a data frame gives its column names.
        columns = list(pairs.columns)
        texts = pairs if len(columns) == 2 else pairs[list(text_keys(columns))]
        return texts.itertuples(index=False, name=None)
    if isinstance(pairs, str | bytes | Mapping) or not isinstance(pairs, Iterable):
        raise InputError(f"expected (premise, hypothesis) pairs, not {type(pairs).__name__}")
    return iter(pairs)


def sides_of(item: Any, place: str) -> tuple[TextLike, TextLike]:
    if hasattr(item, "text") and hasattr(item, "hyp"):
        return item.text, item.hyp
    if hasattr(item, "source") and hasattr(item, "target"):
        return item.source, item.target
    if isinstance(item, Mapping):
        premise, hypothesis = text_keys(list(item))
        return item[premise], item[hypothesis]
    found = type(item).__name__
    if isinstance(item, Iterable) and not isinstance(item, str | bytes | set):
        sides = tuple(item)
        if len(sides) == 2:
            return sides[0], sides[1]
        found = f"{len(sides)} items"
    raise InputError(f"{place} must be (premise, hypothesis), a record or an RTEPair, not {found}")
