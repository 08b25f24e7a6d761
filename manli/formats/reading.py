"""The way in: from paths to records, whatever the format."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from manli.errors import unknown_name
from manli.files import PathLike
from manli.formats import giza, ists, json_records, plain, rte_xml, tables
from manli.formats.detection import detect
from manli.formats.inputs import Input, open_input
from manli.formats.options import ReadOptions
from manli.formats.rows import Row, RowError, tokens_of
from manli.records import Record

READERS: dict[str, Callable[[Input], Iterator[Row]]] = {
    "bars": plain.read_bars,
    "tsv": tables.read_tsv,
    "csv": tables.read_csv,
    "json": json_records.read_json,
    "jsonl": json_records.read_jsonl,
    "jacana": json_records.read_json,
    "xml": rte_xml.read_xml,
    "msr": giza.read_msr,
    "giza": giza.read_giza,
    "multimwa": tables.read_multimwa,
    "ists": ists.read_ists,
}


def read_records(path: PathLike, **options: Any) -> Iterator[Record]:
    for row in read_rows(path, **options):
        if isinstance(row, RowError):
            raise row
        yield row


def read_rows(path: PathLike, *, format: str | None = None, **options: Any) -> Iterator[Row]:
    settings = ReadOptions(**options)
    with ExitStack() as stack:
        file = stack.enter_context(open_input(path, settings))
        name = format or detect(file)
        if name not in READERS:
            raise unknown_name("input format", name, READERS)
        for number, row in enumerate(READERS[name](file), 1):
            if isinstance(row, RowError):
                row.id = row.id or str(number)
            else:
                row = replace(row, id=row.id or str(number))
                if settings.tokenized:
                    row = replace(row, source=tokens_of(row.source), target=tokens_of(row.target))
            yield row
