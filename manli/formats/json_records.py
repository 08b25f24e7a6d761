"""JSON and JSON Lines: data set exports, Jacana, span corpora, and our own output."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Any

from manli.alignment import Link
from manli.errors import InputError, LimitError
from manli.formats.answers import answer_record
from manli.formats.columns import ColumnPositions, find_columns, names_texts, text_pairs
from manli.formats.fields import id_of, is_number_pair, record_of, side_of
from manli.formats.json_values import Event, JsonStream, loads
from manli.formats.links import NO_LINKS, with_links
from manli.formats.opening import InputFile
from manli.formats.options import ReadOptions
from manli.formats.records import Record
from manli.formats.rows import (
    RecordOrError,
    SkippedRow,
    attempt,
    each_line,
    excerpt,
    filled,
    locate,
    row_error,
    tokens_of,
)
from manli.text import Tokens

_WRAPPING_KEYS = ("data", "rows", "pairs", "examples", "records", "items", "instances", "testCases")
_WRAPPER = re.compile(rf'"({"|".join(_WRAPPING_KEYS)})"\s*:\s*\[\s*\{{')
_WORKED_OUT = ("score", "optimal", "edits", "changes", "absent_links", "name", "editor")
_PAIR_OF_STRINGS = re.compile(r'\s*\[\s*"')


def read_jsonl(file: InputFile) -> Iterator[RecordOrError]:
    def build(text: str) -> Record:
        return object_record(loads(text, file.options.limits.max_nesting), file)

    return each_line(file, build, filled(file.lines()))


def read_json(file: InputFile) -> Iterator[RecordOrError]:
    """An array of pairs, an object that holds them, or several of either in a row."""
    stream = JsonStream(file)
    if file.long and file.head.lstrip()[:1] == "{" and (wrapper := _WRAPPER.search(file.head)):
        yield from _wrapped_pairs(stream, wrapper[1])
    for event in stream.until_end():
        if event[0] == "start_array" and not _PAIR_OF_STRINGS.match(file.head):
            for item in stream.until_end():
                yield from _pairs_in(stream, item)
        else:
            yield from _pairs_in(stream, event, may_be_several=True)


def _wrapped_pairs(stream: JsonStream, key: str) -> Iterator[RecordOrError]:
    """The pairs of ``{"data": [...]}``, which is too long to be read whole."""
    found, before = False, ("", None)
    for event in stream.events:
        if before == ("map_key", key) and event[0] == "start_array":
            found, event = True, ("end_array", None)
            for item in stream.until_end():
                yield from _pairs_in(stream, item)
        # The lists that follow DeepEval's cases hold the scores of its run.
        elif found and key != "testCases" and (before[0], event[0]) == ("start_array", "start_map"):
            raise InputError(f"{stream.file.place(stream.line)}: a second list follows the pairs")
        before = event


def _pairs_in(
    stream: JsonStream, first: Event, *, may_be_several: bool = False
) -> Iterator[RecordOrError]:
    file = stream.file
    place = file.place(stream.line)
    try:
        value = stream.value(first)
    except RecursionError:
        yield row_error(LimitError("nested too deeply for Python to read"), place)
    except InputError as error:
        if stream.broken:
            raise
        yield row_error(error, place)
    else:
        items = _unpacked(value, file.options) if may_be_several else None
        if items is None:
            yield attempt(place, object_record, value, file)
        for number, item in enumerate(items or (), 1):
            yield attempt(f"{place}, pair {number}", object_record, item, file)


def _unpacked(value: Any, options: ReadOptions) -> list[Any] | None:
    """The pairs in an object that is a whole data set, or None if it is not one."""
    if not isinstance(value, dict):
        return None
    if names_texts(list(value), options):
        return _by_column(value, options)
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        return [
            dict(zip(map(str, names), row, strict=True))
            if isinstance(row, list) and len(row) == len(names)
            else None
            for row in rows
        ]
    if len(value) > 1 and all(_is_pair(item, options) for item in value.values()):
        return [{"id": key} | item for key, item in value.items()]
    lists = [
        item
        for item in value.values()
        if isinstance(item, list) and any(_is_pair(row, options) for row in item[:10])
    ]
    if lists:
        return [row for rows in lists for row in rows]
    inner = (_unpacked(item, options) for item in value.values())
    return [row for rows in inner for row in rows or ()] or None


def _by_column(table: dict[str, Any], options: ReadOptions) -> list[Any] | None:
    """The rows of a data frame that was saved column by column."""
    try:
        columns = _columns(tuple(table), options)
    except InputError:
        return None
    source, target = (list(table.values())[k] for k in columns[:2])
    if isinstance(source, dict) and isinstance(target, dict):
        keyed = {name: column for name, column in table.items() if isinstance(column, dict)}
        return [{name: cells.get(k) for name, cells in keyed.items()} for k in source | target]
    if not isinstance(source, list) or not isinstance(target, list) or len(source) != len(target):
        return None
    # Two lists of single words are the tokens of one pair.
    if not any(isinstance(text, list) or " " in str(text) for text in source + target):
        return None
    full = {n: c for n, c in table.items() if isinstance(c, list) and len(c) == len(source)}
    return [{name: cells[k] for name, cells in full.items()} for k in range(len(source))]


def _is_pair(value: Any, options: ReadOptions) -> bool:
    return isinstance(value, dict) and names_texts(list(_flat(value, options)), options)


def _flat(value: dict[str, Any], options: ReadOptions) -> dict[str, Any]:
    """The object, with the keys of those inside it if the texts are not at its top."""
    if _names_texts(tuple(value), options):
        return value
    inner = [(key, item) for key, item in value.items() if isinstance(item, dict)]
    plain = {name: cell for _, item in inner for name, cell in item.items()}
    dotted = {f"{key}.{name}": cell for key, item in inner for name, cell in item.items()}
    outer = {key: item for key, item in value.items() if not isinstance(item, dict)}
    return plain | outer if names_texts(list(plain), options) else outer | dotted


_columns = lru_cache(maxsize=32)(find_columns)
_names_texts = lru_cache(maxsize=32)(names_texts)
_text_pairs = lru_cache(maxsize=32)(text_pairs)


def object_record(value: Any, file: InputFile) -> Record:
    """The record in an object, or in a list of texts."""
    options = file.options
    if isinstance(value, list):
        if options.source_column or options.target_column:
            names = tuple(str(k + 1) for k in range(len(value)))
            return _record(names, value, _columns(names, options), options)[0]
        if len(value) == 2:
            return _record(("1", "2"), value, ColumnPositions(0, 1), options)[0]
    if not isinstance(value, dict):
        raise InputError(f"expected an object or [source, target], not {excerpt(value)}")
    if isinstance(value.get("error"), str) and not _has_texts(value, options):
        skipped = SkippedRow(f"the pair was skipped when this file was made: {value['error']}")
        skipped.id = id_of(value.get("id"))
        raise skipped
    fields = _flat(value, options)
    names, values = tuple(fields), list(fields.values())
    columns = _columns(names, options)
    if not options.source_column and any(
        pair != ("sourcetokens", "targettokens")
        for pair in _text_pairs(names, options.for_checking)[1:]
    ):
        file.warn(f"aligning {names[columns.source]!r} with {names[columns.target]!r}")
    for position in columns[:2]:
        if isinstance(tokens := fields.get(f"{names[position]}_tokens"), list):
            values[position] = _located(values[position], side_of(tokens, "list of tokens"))
    if fields.get("sureAlign") == "":
        # Jacana's corpora are labelled throughout.
        values[names.index("sureAlign")] = NO_LINKS
    record, used = _record(names, values, columns, options)
    record = replace(
        record, columns=_other_values(fields, used, names[columns.source], names[columns.target])
    )
    for key in ("spans",) if record.links_blank else ("spans", "edits"):
        if _is_spans(fields.get(key)) and (fields[key] or key == "spans" or record.sure):
            return _with_spans(record, fields[key], file)
    return record


def _record(
    names: Sequence[str], values: list[Any], columns: ColumnPositions, options: ReadOptions
) -> tuple[Record, set[int | None]]:
    if options.for_checking:
        return answer_record(names, values, columns, options)
    return record_of(values, columns, options), set(columns)


def _other_values(
    fields: dict[str, Any], used: set[int | None], *texts: str
) -> tuple[tuple[str, Any], ...]:
    """What has no role in the pair, but for what an earlier run of ours worked out."""
    is_ours = "source_tokens" in fields or "sureAlign" in fields
    read = {f"{name}_tokens" for name in texts}
    read |= {key for key in ("spans", "edits") if _is_spans(fields.get(key))}
    others = {
        name: value
        for k, (name, value) in enumerate(fields.items())
        if k not in used and name not in read and not (is_ours and name in _WORKED_OUT)
    }
    if isinstance(others.get("columns"), dict):
        others |= others.pop("columns")
    return tuple(others.items())


def _has_texts(value: dict[str, Any], options: ReadOptions) -> bool:
    # In a Parquet file, every row has every key.
    return _names_texts(tuple(key for key, item in value.items() if item is not None), options)


def _located(string: Any, given: str | Tokens) -> Tokens:
    tokens = tokens_of(given)
    found = locate(tokens.tokens, string) if isinstance(string, str) else None
    return tokens if found is None else found


def _is_spans(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(span, dict) and "source" in span and "target" in span for span in value
    )


def _with_spans(record: Record, spans: list[dict[str, Any]], file: InputFile) -> Record:
    source, target = tokens_of(record.source), tokens_of(record.target)
    links: set[Link] = set()
    try:
        for span in spans:
            left = _covered(span.get("source_parts") or span["source"], source)
            right = _covered(span.get("target_parts") or span["target"], target)
            file.options.limits.check_pair(len(left), len(right))
            links.update(product(left, right))
    except InputError as error:
        if record.sure is None or isinstance(error, LimitError):
            raise
    if record.sure is None:
        return with_links(record, links)
    if links != record.sure:
        file.warn("some pairs' links and edits disagree; the links are used")
    return record


def _covered(ranges: Any, text: Tokens) -> set[int]:
    """The tokens in null, in a half-open range, or in a list of ranges."""
    ranges = [] if ranges is None else [ranges] if is_number_pair(ranges) else ranges
    if not isinstance(ranges, list) or not all(map(is_number_pair, ranges)):
        raise InputError(f"{excerpt(ranges)} is not a range of tokens such as [0, 2]")
    for start, end in ranges:
        if not 0 <= start <= end <= len(text):
            raise InputError(f"the range [{start}, {end}] is outside the {len(text)} tokens")
    return {token for start, end in ranges for token in range(start, end)}
