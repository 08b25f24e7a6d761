"""Writing each object again with its translation, and without what only held for the source."""

import logging
from collections.abc import Iterable
from typing import Any, TextIO

from manli.derived.projection import tokens_at
from manli.formats.rows import RowError
from manli.formats.writers import json_line
from manli.labels.json_lines.reading import WORDS_KEYS, Entry, offset_keys
from manli.labels.sentences import Label, Projected, ProjectedOrError
from manli.text import Span, Tokens

logger = logging.getLogger("manli")

_ONLY_FOR_THE_SOURCE = ("sents", "_input_hash", "_task_hash")


def write_entries(rows: Iterable[ProjectedOrError], stream: TextIO) -> None:
    warned: set[str] = set()
    for row in rows:
        if isinstance(row, RowError):
            stream.write(json_line({"error": str(row)}) + "\n")
            continue
        values = _values(row)
        for key in sorted(row.source.given.values.keys() - values.keys() - warned):
            warned.add(key)
            logger.warning('"%s" is left out, since it does not apply to the translation', key)
        stream.write(json_line(values) + "\n")


def _values(row: Projected) -> dict[str, Any]:
    source, target = row.source.given, row.target.given
    values = {k: v for k, v in source.values.items() if _still_applies(k, source.values)}
    if isinstance(tokens := values.get("tokens"), list):
        values["tokens"] = _tokens(row.tokens, tokens[0] if tokens else "")
    if isinstance(target, Entry):
        values |= {key: value for key, value in target.values.items() if key != target.text_key}
    values[source.text_key] = row.tokens.string
    ids = []
    for layer, path in source.layers.items():
        spans = [_span(label, chars, row) for chars, label in row.written(layer)]
        ids += [span["id"] for span in spans if isinstance(span, dict) and "id" in span]
        if len(path) == 1:
            values[path[0]] = spans
        else:
            above = values.get(path[0])
            values[path[0]] = (above if isinstance(above, dict) else {}) | {path[1]: spans}
    if _joins_spans_by_id(relations := source.values.get("relations")):
        values["relations"] = [r for r in relations if r["from_id"] in ids and r["to_id"] in ids]
    return values


def _still_applies(key: str, values: dict[str, Any]) -> bool:
    value, tokens = values[key], values.get("tokens")
    if key == "relations" and isinstance(value, list):
        return _joins_spans_by_id(value)
    if key != "tokens" and isinstance(tokens, list) and isinstance(value, list):
        is_per_token = len(value) == len(tokens) and all(isinstance(v, str | int) for v in value)
        if is_per_token and value:
            return False
    return key not in _ONLY_FOR_THE_SOURCE


def _joins_spans_by_id(relations: Any) -> bool:
    """As doccano's do. Others point at tokens."""
    return isinstance(relations, list) and all(
        isinstance(each, dict) and {"from_id", "to_id"} <= each.keys() for each in relations
    )


def _tokens(text: Tokens, example: object) -> list[Any]:
    """In the shape of one of the source's tokens."""
    if not isinstance(example, dict):
        return list(text.tokens)
    found = []
    for k, (start, end) in enumerate(text.offsets):
        spaced = text.string[end : end + 1].isspace()
        known = {"text": text.tokens[k], "start": start, "end": end, "id": k, "ws": spaced}
        found.append({key: known[key] for key in example if key in known})
    return found


def _span(label: Label, chars: Span, row: Projected) -> Any:
    given, words = label.given, row.tokens.string[slice(*chars)]
    if isinstance(given, list):
        return [*chars, *given[2:]]
    keys = offset_keys(given) or ()
    span = given | dict(zip(keys, chars, strict=True))
    span |= {key: words for key in WORDS_KEYS if key in given}
    start, end = tokens_at(row.tokens, chars)
    if "token_start" in given and "token_end" in given:
        span |= {"token_start": start, "token_end": end - _includes_its_end(label, row)}
    if "start" in given and "end" in given and "end" not in keys:
        # Beside spaCy's start_char and end_char, these count tokens.
        span |= {"start": start, "end": end}
    return span


def _includes_its_end(label: Label, row: Projected) -> bool:
    """Prodigy's `token_end` does, and is assumed where there are no tokens to tell by."""
    text = row.source.text
    return isinstance(text, str) or label.given["token_end"] != tokens_at(text, label.chars)[1]
