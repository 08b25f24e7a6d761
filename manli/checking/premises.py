"""A premise in any of the forms that users have it, as one string and the trees in it."""

import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from manli.documents.document import Document
from manli.documents.options import check_length
from manli.documents.reading import read_document
from manli.documents.source import source_document
from manli.errors import InputError
from manli.formats.answers import are_tokens
from manli.parsing import Parser
from manli.text import Span, Tokens

_BETWEEN_PASSAGES = "\n\n"


class Premise(NamedTuple):
    string: str
    documents: tuple[tuple[int, Document], ...]
    """Each after its offset in the string."""
    passages: tuple[Span, ...] = ()
    """Empty unless it was given as a list of passages."""
    ids: tuple[str | None, ...] = ()


def premise_of(given: Any, parser: Parser, max_chars: int) -> Premise:
    passages = _passages(given)
    documents: list[tuple[int, Document]] = []
    offset = 0
    for part, _ in passages or [(given, None)]:
        documents.append((offset, _document(part, parser, max_chars, offset)))
        offset += len(documents[-1][1].text) + len(_BETWEEN_PASSAGES)
    string = _BETWEEN_PASSAGES.join(document.text for _, document in documents)
    spans = tuple((at, at + len(document.text)) for at, document in documents if passages)
    return Premise(string, tuple(documents), spans, tuple(name for _, name in passages))


def string_of(given: Any, parser: Parser, max_chars: int, name: str) -> str:
    if isinstance(given, os.PathLike):
        given = read_document(os.fspath(given), None, None, max_chars, as_source=True)
    if isinstance(given, Document):
        string = given.text
    elif passages := _passages(given):
        parts = (string_of(part, parser, max_chars, name) for part, _ in passages)
        string = _BETWEEN_PASSAGES.join(parts)
    elif isinstance(given, str):
        string = given
    elif _is_list(given) and all(isinstance(part, str) for part in given):
        string = " ".join(given)
    else:
        try:
            string = parser.tokenize(given).string
        except InputError as error:
            raise type(error)(f"{name}: {error}") from None
    check_length(len(string), name, max_chars)
    return string


def _document(given: Any, parser: Parser, max_chars: int, used: int) -> Document:
    if isinstance(given, os.PathLike):
        given = read_document(os.fspath(given), None, None, max_chars, as_source=True)
    if isinstance(given, Mapping) or _is_list(given) and not all(isinstance(x, str) for x in given):
        given = _as_json(given)
    is_read = isinstance(given, Document)
    text = given.text if is_read else string_of(given, parser, max_chars, "the premise")
    check_length(used + len(text), "the premise", max_chars)
    return given if is_read else source_document(text)


def _as_json(value: Any) -> str:
    try:
        plain = dict(value) if isinstance(value, Mapping) else list(value)
        return json.dumps(plain, ensure_ascii=False, default=str)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"the premise cannot be written as JSON: {error}") from None


def _is_list(given: Any) -> bool:
    return type(given) in (list, tuple) or (hasattr(given, "tolist") and hasattr(given, "__len__"))


def _passages(given: Any) -> list[tuple[Any, str | None]]:
    """Each with its id. Empty for anything but a list of passages, such as one of tokens."""
    # A list in a file has been read as tokens.
    parts = list(given) if _is_list(given) else given.tokens if isinstance(given, Tokens) else ()
    if all(isinstance(part, str) for part in parts):
        return [] if are_tokens(parts) else [(part, None) for part in parts]
    found = [each for each in map(_passage, parts) if each]
    return found if len(found) == len(parts) else []


def _passage(part: Any) -> tuple[Any, str | None] | None:
    if isinstance(part, str | os.PathLike | Document):
        return part, None
    if isinstance(part, Mapping):
        text, name = part.get("text"), part.get("id")
    else:
        text, name = getattr(part, "text", None), getattr(part, "id", None)
    return (text, None if name is None else str(name)) if isinstance(text, str) else None
