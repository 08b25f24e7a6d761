"""JSON and JSON Lines: data set exports, Jacana, span corpora, and our own output."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import Any

from manli.alignment import Link
from manli.errors import InputError, LimitError
from manli.formats.columns import ColumnPositions, find_columns, names_texts, text_pairs
from manli.formats.fields import id_of, is_number_pair, record_of, side_of
from manli.formats.inputs import InputFile, Line
from manli.formats.json_values import Values, loads
from manli.formats.links import with_links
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

_WRAPPER = re.compile(r'"(?:data|rows|pairs|examples|records|items|instances)"\s*:\s*\[(?=\s*\{)')
_PAIR_OF_STRINGS = re.compile(r'\s*\[\s*"')


def read_jsonl(file: InputFile) -> Iterator[RecordOrError]:
    return _each_value(file, filled(file.lines()))


def read_json(file: InputFile) -> Iterator[RecordOrError]:
    """An array of pairs, an object that holds them, or several of either in a row."""
    values = Values(file)
    if _PAIR_OF_STRINGS.match(file.head):
        while values.peek():
            yield from _each_value(file, iter([values.value()]))
    if wrapper := _long_wrapper(file):
        values.peek()
        values.skip(wrapper.end() - (len(file.head) - len(file.head.lstrip())))
        yield from _each_value(file, values.items())
        while start := values.peek():
            rest = values.value()
            if start == "[" and '"' in rest.text and "{" in rest.text:
                raise InputError(f"{file.place(rest.number)}: a second list follows the pairs")
    while start := values.peek():
        if start == "[":
            values.skip()
            yield from _each_value(file, values.items())
        else:
            yield from _document(file, values.value())


def _long_wrapper(file: InputFile) -> re.Match[str] | None:
    """Where the pairs start in ``{"data": [...]}``, if that is too long to be read whole."""
    return _WRAPPER.search(file.head) if file.long and file.head.lstrip()[:1] == "{" else None


def _each_value(file: InputFile, lines: Iterator[Line]) -> Iterator[RecordOrError]:
    depth = file.options.limits.max_nesting
    return each_line(file, lambda text: _record(loads(text, depth), file), lines)


def _document(file: InputFile, line: Line) -> Iterator[RecordOrError]:
    place = file.place(line.number)
    try:
        if line.cut:
            raise file.size_error()
        value = loads(line.text, file.options.limits.max_nesting)
    except InputError as error:
        yield row_error(error, place)
        return
    items = _unpacked(value, file.options)
    if items is None:
        yield attempt(place, _record, value, file)
    for number, item in enumerate(items or (), 1):
        yield attempt(f"{place}, pair {number}", _record, item, file)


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


def _record(value: Any, file: InputFile) -> Record:
    options = file.options
    if isinstance(value, list):
        if options.source_column or options.target_column:
            names = tuple(str(k + 1) for k in range(len(value)))
            return record_of(value, _columns(names, options), options)
        if len(value) == 2:
            return record_of(value, ColumnPositions(0, 1), options)
    if not isinstance(value, dict):
        raise InputError(f"expected an object or [source, target], not {excerpt(value)}")
    if isinstance(value.get("error"), str) and not _names_texts(tuple(value), options):
        skipped = SkippedRow(f"the pair was skipped when this file was made: {value['error']}")
        skipped.id = id_of(value.get("id"))
        raise skipped
    fields = _flat(value, options)
    names, values = tuple(fields), list(fields.values())
    columns = _columns(names, options)
    if not options.source_column and any(
        pair != ("sourcetokens", "targettokens") for pair in _text_pairs(names)[1:]
    ):
        file.warn(f"aligning {names[columns.source]!r} with {names[columns.target]!r}")
    for position in columns[:2]:
        if isinstance(tokens := fields.get(f"{names[position]}_tokens"), list):
            values[position] = _located(values[position], side_of(tokens, "list of tokens"))
    record = record_of(values, columns, options)
    for key in ("spans", "edits"):
        if _is_spans(fields.get(key)) and (fields[key] or key == "spans" or record.sure):
            return _with_spans(record, fields[key], file)
    return record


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
            left, right = _covered(span["source"], source), _covered(span["target"], target)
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
