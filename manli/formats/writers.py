"""Writing rows. A row that is an error keeps its place."""

import csv
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TextIO, cast

from manli._util.terminal import printable
from manli.errors import InputError
from manli.formats.link_files import SENTENCE_NUMBER, has_no_texts, is_padded
from manli.formats.links import NO_LINKS, format_pharaoh
from manli.formats.other_columns import OtherColumns, column_values, first_record
from manli.formats.parquet_writer import save_parquet
from manli.formats.plain import BARS
from manli.formats.records import Record
from manli.formats.results import Result
from manli.formats.rows import RecordOrError, RowError, string_of, tokens_of
from manli.formats.tables.reader import FORMULA
from manli.formats.workbook_writer import save_workbook
from manli.text import Tokens

logger = logging.getLogger("manli")

PairWriter = Callable[[Iterable[RecordOrError], TextIO], None]

# What terminals obey, and what some readers take for the end of a line.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAK = re.compile("[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_SPACE = re.compile(r"[ \t\n\r\ufeff]")


def write_pharaoh(rows: Iterable[RecordOrError], stream: TextIO) -> None:
    for row in rows:
        links = "" if isinstance(row, RowError) else format_pharaoh(_sure(row), row.possible)
        stream.write(links + "\n")


def write_naacl(rows: Iterable[RecordOrError], stream: TextIO) -> None:
    """Pairs are numbered from 1, unless their ids are numbers as that workshop's corpora have."""
    by_id = False
    for position, row in enumerate(rows, 1):
        by_id = by_id or (position == 1 and is_padded(row.id))
        if by_id and not SENTENCE_NUMBER.fullmatch(row.id):
            raise InputError(f"pair {position}: its id is no number; choose another --format")
        number, marks = row.id if by_id else position, {}
        if isinstance(row, Record):
            marks = dict.fromkeys(row.possible, "P") | dict.fromkeys(_sure(row), "S")
        # A link between no tokens shows that the pair exists.
        for (i, j), mark in sorted(marks.items()) or [((-1, -1), "S")]:
            stream.write(f"{number} {i + 1} {j + 1} {mark}\n")


def write_jsonl(rows: Iterable[RecordOrError], stream: TextIO) -> None:
    for row in rows:
        stream.write(json_line(_described(row, json_object)) + "\n")


def write_jacana(rows: Iterable[RecordOrError], stream: TextIO) -> None:
    before = "[\n"
    try:
        for row in rows:
            stream.write(before + json_line(_described(row, _jacana_object)))
            before = ",\n"
    finally:
        # Even when the run stops, the finished rows are valid JSON.
        if before == ",\n":
            stream.write("\n]\n")
    if before == "[\n":
        stream.write("[]\n")


def write_table(rows: Iterable[RecordOrError], stream: TextIO, delimiter: str) -> None:
    # The csv module quotes a carriage return only if the line ending has one.
    writer = csv.writer(_UnixLines(stream), delimiter=delimiter, lineterminator="\r\n")
    for cells in table_cells(rows):
        writer.writerow("'" + cell if FORMULA.match(cell) else cell for cell in cells)


def table_cells(rows: Iterable[RecordOrError]) -> Iterator[list[str]]:
    """The header, and then each row's cells."""
    first, rows = first_record(rows)
    has_links = first is not None and (first.sure is not None or first.links_blank)
    ours = ["id", "source", "target", "label", "links"]
    header, others = ours[: 4 + has_links], OtherColumns(first, ours)
    yield header + others.names
    for row in rows:
        cells = [row.id, "", "", "", ""]
        if isinstance(row, Record):
            if row.sure is not None and not has_links:
                raise InputError(
                    f"{row.place}: this pair has links, and the table's first had none"
                )
            links = "" if row.sure is None else format_pharaoh(row.sure, row.possible) or NO_LINKS
            cells = [row.id, *_texts(row), "" if row.label is None else str(row.label), links]
        yield cells[: len(header)] + [cell or "" for cell in others.cells(row)]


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


def _sure(record: Record) -> frozenset:
    if record.links_blank:
        name = record.place.rpartition(", ")[0]
        logger.warning("%s: pairs whose links are blank are written as having none", name)
    elif record.sure is None:
        raise InputError(f"{record.place}: there are no links to write; manli-decode finds them")
    return record.sure or frozenset()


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


def _described(row: RecordOrError, describe: Callable[[Record], dict[str, Any]]) -> dict[str, Any]:
    return {"id": row.id, "error": str(row)} if isinstance(row, RowError) else describe(row)


def json_line(value: object) -> str:
    """JSON on one line, with escapes for all that a terminal would obey."""
    text = json.dumps(value, ensure_ascii=False)
    return _UNSAFE_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def json_object(record: Record) -> dict[str, Any]:
    _check_texts(record)
    sides = {"source": record.source, "target": record.target}
    found: dict[str, Any] = {"id": record.id} | {k: string_of(side) for k, side in sides.items()}
    if record.label is not None:
        found["label"] = record.label
    if column_values(record):
        found["columns"] = column_values(record)
    found |= {f"{k}_tokens": side.tokens for k, side in sides.items() if isinstance(side, Tokens)}
    if record.sure is not None:
        found["links"] = sorted(record.sure)
    elif record.links_blank:
        found["links"] = None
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
    if column_values(record):
        found["columns"] = column_values(record)
    return found


class _Terminal:
    """A terminal is shown the control characters that a file is given as they are."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> None:
        self._stream.write(printable(text, keep="\t\n"))


def _harmless(writer: PairWriter) -> PairWriter:
    def write(rows: Iterable[RecordOrError], stream: TextIO) -> None:
        writer(rows, cast(TextIO, _Terminal(stream)) if stream.isatty() else stream)

    return write


def _write_xlsx(rows: Iterable[RecordOrError], stream: TextIO) -> None:
    save_workbook(table_cells(rows), stream.buffer)


def _write_parquet(rows: Iterable[RecordOrError], stream: TextIO) -> None:
    save_parquet(rows, partial(_described, describe=json_object), stream.buffer)


WRITERS: dict[str, PairWriter] = {
    "pharaoh": write_pharaoh,
    "jsonl": write_jsonl,
    "jacana": write_jacana,
    "tsv": _harmless(partial(write_table, delimiter="\t")),
    "csv": _harmless(partial(write_table, delimiter=",")),
    "naacl": write_naacl,
    "msr": _harmless(write_msr),
    "bars": _harmless(write_bars),
}
"""The formats that are text, and so can go to any stream."""
FILE_WRITERS: dict[str, PairWriter] = WRITERS | {"xlsx": _write_xlsx, "parquet": _write_parquet}
