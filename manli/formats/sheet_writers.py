"""Writing Excel workbooks and Parquet files. When a run stops, each is closed with what it has."""

import re
from collections.abc import Iterable
from typing import Any, BinaryIO

from manli.errors import LimitError

_MOST_ROWS = 1_048_576
_MOST_CHARACTERS = 32_767
# What XML cannot hold is written as _x001B_, and so is the _ of a text that looks like that.
_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_BATCH_ROWS = 5_000


def save_workbook(rows: Iterable[list[str]], file: BinaryIO) -> None:
    """Every cell is text, so that none is run as a formula or turned into a date."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("pairs")
    sheet.freeze_panes = "A2"
    for column in "BCE":
        sheet.column_dimensions[column].width = 60
    try:
        for number, texts in enumerate(rows, 1):
            escaped = [_ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", t) for t in texts]
            if number > _MOST_ROWS or max(map(len, escaped)) > _MOST_CHARACTERS:
                raise LimitError(
                    f"pair {texts[0]}: a workbook holds {_MOST_ROWS:,} rows, and "
                    f"{_MOST_CHARACTERS:,} characters in a cell; choose another format"
                )
            cells = [WriteOnlyCell(sheet, text) for text in escaped]
            for cell in cells:
                cell.data_type, cell.number_format = "s", "@"
            sheet.append(cells)
    finally:
        book.save(file)


def save_parquet(rows: Iterable[dict[str, Any]], file: BinaryIO) -> None:
    """The columns are the keys of our JSON Lines, but for those of --explain. Labels are text."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    text, real, two = pa.string(), pa.float64(), pa.list_(pa.int32())
    ranges = dict.fromkeys(("source", "target", "source_chars", "target_chars"), two)
    parts = dict.fromkeys(("source_parts", "target_parts"), pa.list_(two))
    edit = {"type": text, **ranges, **parts, "score": real, "confidence": real, "relation": text}
    schema = pa.schema(
        {
            **dict.fromkeys(("id", "source", "target", "label"), text),
            **dict.fromkeys(("source_tokens", "target_tokens"), pa.list_(text)),
            **dict.fromkeys(("links", "possible_links"), pa.list_(two)),
            "score": real,
            "optimal": pa.bool_(),
            "edits": pa.list_(pa.struct(edit)),
            "changes": pa.list_(pa.struct({"kind": text, **ranges})),
            "error": text,
        }
    )
    batch: list[dict[str, Any]] = []
    with ParquetWriter(file, schema) as writer:
        try:
            for row in rows:
                label = row.get("label")
                batch.append(_encodable(row | {"label": None if label is None else str(label)}))
                if len(batch) == _BATCH_ROWS:
                    full, batch = batch, []
                    writer.write_table(pa.Table.from_pylist(full, schema))
        finally:
            writer.write_table(pa.Table.from_pylist(batch, schema))


def _encodable(value: Any) -> Any:
    """With half an emoji, which JSON can hold and UTF-8 cannot, spelt out."""
    if isinstance(value, dict):
        return {key: _encodable(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_encodable(item) for item in value]
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
