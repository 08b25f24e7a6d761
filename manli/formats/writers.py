"""Writing rows. A row that is an error keeps its place."""

import csv
import json
import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import Any, TextIO

from manli.errors import InputError
from manli.formats.link_files import has_no_texts
from manli.formats.links import format_pharaoh
from manli.formats.plain import BARS
from manli.formats.records import Record
from manli.formats.results import Result
from manli.formats.rows import RecordOrError, RowError, string_of, tokens_of
from manli.formats.tables import FORMULA
from manli.text import Tokens

# What terminals obey, and what some readers take for the end of a line.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAK = re.compile("[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_SPACE = re.compile(r"[ \t\n\r\ufeff]")


def write_pharaoh(rows: Iterable[RecordOrError], stream: TextIO) -> None:
    for row in rows:
        links = "" if isinstance(row, RowError) else format_pharaoh(_sure(row), row.possible)
        stream.write(links + "\n")


def write_naacl(rows: Iterable[RecordOrError], stream: TextIO) -> None:
    for number, row in enumerate(rows, 1):
        marks = {}
        if isinstance(row, Record):
            marks = dict.fromkeys(row.possible, "P") | dict.fromkeys(_sure(row), "S")
        # A link between no tokens shows that the pair exists.
        for (i, j), mark in sorted(marks.items()) or [((-1, -1), "S")]:
            stream.write(f"{number} {i + 1} {j + 1} {mark}\n")


def write_jsonl(rows: Iterable[RecordOrError], stream: TextIO) -> None:
    for row in rows:
        stream.write(_json(row, _object) + "\n")


def write_jacana(rows: Iterable[RecordOrError], stream: TextIO) -> None:
    before = "[\n"
    try:
        for row in rows:
            stream.write(before + _json(row, _jacana_object))
            before = ",\n"
    finally:
        # Even when the run stops, the finished rows are valid JSON.
        if before == ",\n":
            stream.write("\n]\n")
    if before == "[\n":
        stream.write("[]\n")


def write_table(rows: Iterable[RecordOrError], stream: TextIO, delimiter: str) -> None:
    rest, first = iter(rows), []
    for row in rest:
        first.append(row)
        if isinstance(row, Record):
            break
    has_links = any(isinstance(row, Record) and row.sure is not None for row in first)
    header = ["id", "source", "target", "label", "links"][: 4 + has_links]
    # The csv module quotes a carriage return only if the line ending has one.
    writer = csv.writer(_UnixLines(stream), delimiter=delimiter, lineterminator="\r\n")
    writer.writerow(header)
    for row in chain(first, rest):
        cells = [row.id, "", "", "", ""]
        if isinstance(row, Record):
            if has_links != (row.sure is not None):
                raise InputError(f"{row.place}: one table cannot mix pairs with and without links")
            label = "" if row.label is None else str(row.label)
            cells = [row.id, *_texts(row), label, format_pharaoh(row.sure or (), row.possible)]
        writer.writerow(
            "'" + cell if FORMULA.match(cell) else cell for cell in cells[: len(header)]
        )


class _UnixLines:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, line: str) -> None:
        self._stream.write(line.removesuffix("\r\n") + "\n")


def write_bars(rows: Iterable[RecordOrError], stream: TextIO) -> None:
    """Only the texts, as other aligners take them."""
    for row in rows:
        texts = ("", "") if isinstance(row, RowError) else _texts(row)
        if isinstance(row, Record) and any(BARS in text for text in texts):
            raise InputError(f"{row.place}: a text holds {BARS}; choose another --format")
        stream.write(_BREAK.sub(" ", f" {BARS} ".join(texts)) + "\n")


def write_msr(rows: Iterable[RecordOrError], stream: TextIO) -> None:
    for row in rows:
        source, entries = "", ["NULL ({ / / })"]
        if isinstance(row, Record):
            marks = dict.fromkeys(row.possible, "p") | dict.fromkeys(_sure(row), "")
            source, target = _texts(row)
            positions = [""] * len(tokens_of(row.target))
            for (i, j), mark in sorted(marks.items()):
                positions[j] += f"{mark}{i + 1} "
            for word, listed in zip(Tokens.split(target).tokens, positions, strict=True):
                entries.append(f"{word} ({{ {listed}/ / }})")
        id = re.sub(r"[\s()]", "_", row.id)
        stream.write(f"# sentence pair {id}\n{source}\n{' '.join(entries)}\n")


WRITERS: dict[str, Callable[[Iterable[RecordOrError], TextIO], None]] = {
    "pharaoh": write_pharaoh,
    "jsonl": write_jsonl,
    "jacana": write_jacana,
    "tsv": partial(write_table, delimiter="\t"),
    "csv": partial(write_table, delimiter=","),
    "naacl": write_naacl,
    "msr": write_msr,
    "bars": write_bars,
}


def _sure(record: Record) -> frozenset:
    if record.sure is None:
        raise InputError(f"{record.place}: there are no links to write; manli-decode finds them")
    return record.sure


def _check_texts(record: Record) -> None:
    if has_no_texts(record):
        raise InputError(
            f"{record.place}: there are links and no texts; give the texts as the input and "
            "this file as --gold, or choose --format pharaoh or naacl"
        )


def _texts(record: Record) -> tuple[str, str]:
    """The two texts, such that splitting them at spaces gives their tokens, if they have any."""
    _check_texts(record)
    source, target = (
        side if isinstance(side, str) else " ".join(_SPACE.sub("_", t) or "_" for t in side.tokens)
        for side in (record.source, record.target)
    )
    return source, target


def _json(row: RecordOrError, describe: Callable[[Record], dict[str, Any]]) -> str:
    found = {"id": row.id, "error": str(row)} if isinstance(row, RowError) else describe(row)
    return json_line(found)


def json_line(value: object) -> str:
    """JSON on one line, with escapes for all that a terminal would obey."""
    text = json.dumps(value, ensure_ascii=False)
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _object(record: Record) -> dict[str, Any]:
    _check_texts(record)
    sides = {"source": record.source, "target": record.target}
    found: dict[str, Any] = {"id": record.id} | {k: string_of(side) for k, side in sides.items()}
    if record.label is not None:
        found["label"] = record.label
    found |= {f"{k}_tokens": side.tokens for k, side in sides.items() if isinstance(side, Tokens)}
    if record.sure is not None:
        found["links"] = sorted(record.sure)
    if record.possible:
        found["possible_links"] = sorted(record.possible)
    return found | record.details() if isinstance(record, Result) else found


def _jacana_object(record: Record) -> dict[str, Any]:
    source, target = _texts(record)
    found: dict[str, Any] = {"id": record.id, "name": record.id, "source": source, "target": target}
    if record.label is not None:
        found["label"] = record.label
    if record.sure is not None:
        found["sureAlign"] = format_pharaoh(record.sure)
        found["possibleAlign"] = format_pharaoh(record.possible)
    return found
