"""Writing a Parquet file. When a run stops, it is closed with what it has."""

from collections.abc import Callable, Iterable
from typing import Any, BinaryIO

from manli.formats.other_columns import OtherColumns, first_record
from manli.formats.rows import RecordOrError

_BATCH_ROWS = 5_000


def save_parquet(
    rows: Iterable[RecordOrError],
    describe: Callable[[RecordOrError], dict[str, Any]],
    file: BinaryIO,
) -> None:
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
    first, rows = first_record(rows)
    others = OtherColumns(first, schema.names)
    names = _encodable(tuple(others.names))
    schema = pa.schema([*schema, *((name, text) for name in names)])
    batch: list[dict[str, Any]] = []
    with ParquetWriter(file, schema) as writer:
        try:
            for row in rows:
                found = describe(row) | dict(zip(names, others.cells(row), strict=True))
                if "label" in found:
                    found["label"] = str(found["label"])
                batch.append(_encodable(found))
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
