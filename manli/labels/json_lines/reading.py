"""Finding the text, the tokens and the lists of spans in each object."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from manli.errors import InputError
from manli.formats.encodings import UNDECODED
from manli.formats.json_values import loads
from manli.formats.opening import InputFile, Line
from manli.formats.rows import excerpt, filled, locate, row_error, string_of
from manli.labels.sentences import Label, Sentence, SentenceOrError
from manli.text import Tokens

_TEXT_KEYS = ("text", "sentence", "content", "data")
_OFFSET_KEYS = (
    ("start_char", "end_char"), ("char_start", "char_end"), ("start_offset", "end_offset"),
    ("start", "end"), ("begin", "end"),
)  # fmt: skip
WORDS_KEYS = ("text", "word")
_LABEL_KEYS = ("label", "labels", "type", "tag", "entity", "entity_group")
_ALWAYS_SPANS = ("spans", "entities", "ents")
_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,15})(?:\.0)?")
_NEVER_SPANS = ("tokens", "sents")


class Entry(NamedTuple):
    """One line of a file."""

    values: dict[str, Any]
    text_key: str | None
    layers: dict[str, tuple[str, ...]]
    """The keys that lead to each list of spans."""


def read_entries(file: InputFile, *, labelled: bool) -> Iterator[SentenceOrError]:
    for line in filled(file.lines()):
        place = file.place(line.number)
        try:
            yield _sentence(_values(file, line), place, labelled)
        except InputError as error:
            yield row_error(error, place)


def _values(file: InputFile, line: Line) -> dict[str, Any]:
    if line.cut:
        raise file.size_error()
    if UNDECODED.search(line.text):
        raise InputError("some bytes are not valid text; mend them or give --encoding")
    values = loads(line.text, file.options.limits.max_nesting)
    if not isinstance(values, dict):
        raise InputError('each line must be an object, such as {"text": "...", "spans": []}')
    return values


def _sentence(values: dict[str, Any], place: str, labelled: bool) -> Sentence:
    key = next((key for key in _TEXT_KEYS if isinstance(values.get(key), str)), None)
    words = _words(values.get("tokens"), values[key] if key else "")
    text: str | Tokens
    if key is not None:
        text = (words and locate(words, values[key])) or values[key]
        if words and not labelled and isinstance(text, str):
            raise InputError(f'the "tokens" are not those of the "{key}"')
    elif words is not None and not labelled:
        text = Tokens.join(words)
    else:
        raise InputError(f'there is no "text" among the keys {excerpt(list(values))}')
    lists = dict(_span_lists(values))
    labels = tuple(
        _label(span, ".".join(path), string_of(text))
        for path, spans in lists.items()
        for span in spans
        if labelled
    )
    return Sentence(text, place, labels, Entry(values, key, {".".join(p): p for p in lists}))


def _words(tokens: object, string: str) -> list[str] | None:
    if not isinstance(tokens, list):
        return None
    words = []
    for token in tokens:
        if isinstance(token, dict):
            chars = _offsets(token)
            token = token.get("text", chars and string[slice(*chars)])
        words.append(token)
    return words if all(isinstance(word, str) for word in words) else None


def _span_lists(
    values: dict[str, Any], above: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], list[Any]]]:
    """Also those one level down, where spaCy has its span groups."""
    for key, value in values.items():
        if isinstance(value, dict) and not above:
            yield from _span_lists(value, (key,))
        elif isinstance(value, list) and _holds_spans(key, value):
            yield (*above, key), value


def _holds_spans(key: str, items: list[Any]) -> bool:
    # Under other keys, a "start" of 2.0 is more likely a time.
    has_offsets = any([*map(type, _bounds(item))] == [int, int] for item in items)
    return key in _ALWAYS_SPANS or (key not in _NEVER_SPANS and has_offsets)


def offset_keys(span: dict[str, Any]) -> tuple[str, str] | None:
    return next((keys for keys in _OFFSET_KEYS if all(key in span for key in keys)), None)


def _bounds(span: object) -> list[Any]:
    """From ``{"start": 0, "end": 3}`` or ``[0, 3, "PER"]``."""
    if isinstance(span, dict):
        return [span[key] for key in offset_keys(span) or ()]
    return span[:2] if isinstance(span, list) and len(span) > 2 and isinstance(span[2], str) else []


def _offsets(span: object) -> tuple[int, int] | None:
    """Data frames and spreadsheets write 3 as 3.0 or as "3"."""
    found = [_WHOLE_NUMBER.fullmatch(str(bound)) for bound in _bounds(span)]
    return (int(found[0][1]), int(found[1][1])) if found and found[0] and found[1] else None


def _label(span: Any, layer: str, string: str) -> Label:
    if (chars := _offsets(span)) is None:
        raise InputError(
            f'"{layer}" holds {excerpt(span)}; a span is [start, end, label], '
            'or has a "start" and an "end", in whole numbers'
        )
    start, end = chars
    if not 0 <= start < end <= len(string):
        raise InputError(f"the span {start}:{end} is empty or outside the {len(string)} characters")
    if isinstance(span, list):
        return Label(chars, span[2], layer, span)
    stated = span.get("text")
    if isinstance(stated, str) and stated.split() != string[start:end].split():
        raise InputError(
            f"the span {start}:{end} holds {excerpt(string[start:end])}, not {excerpt(stated)}; "
            "offsets count code points, and the end is not included"
        )
    return Label(chars, next((span[key] for key in _LABEL_KEYS if key in span), None), layer, span)
