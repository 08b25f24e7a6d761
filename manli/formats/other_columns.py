"""The input's other columns, on their way into an output."""

import json
import logging
import math
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from manli.formats.records import Record
from manli.formats.rows import RecordOrError

logger = logging.getLogger("manli")


def first_record(rows: Iterable[RecordOrError]) -> tuple[Record | None, Iterator[RecordOrError]]:
    """The first row that is no error, which decides a table's columns, and all the rows."""
    rest, seen = iter(rows), []
    for row in rest:
        seen.append(row)
        if isinstance(row, Record):
            return row, chain(seen, rest)
    return None, iter(seen)


def column_values(record: Record) -> dict[str, Any]:
    """By name, as JSON can hold them. A name that comes twice is numbered."""
    found: dict[str, Any] = {}
    # Parquet has our column for the errors of skipped pairs in every row.
    for name, value in (each for each in record.columns if each[0] != "error" or each[1]):
        own, copies = name, 1
        while own in found:
            copies += 1
            own = f"{name}_{copies}"
        found[own] = _finite(value)
    return found


class OtherColumns:
    """Those of the `first` record, as text, to follow the columns that are `ours`."""

    def __init__(self, first: Record | None, ours: Iterable[str]) -> None:
        self._given = list(column_values(first)) if first else []
        self._warned = False
        self.names: list[str] = []
        taken = set(ours)
        for name in self._given:
            if name.strip().lower() in taken:
                name = f"input_{name}"
                while name in self._given:
                    name = f"input_{name}"
            self.names.append(name)

    def cells(self, row: RecordOrError) -> list[str | None]:
        values = column_values(row) if isinstance(row, Record) else {}
        cells = [values.pop(name, None) for name in self._given]
        if values and isinstance(row, Record) and not self._warned:
            self._warned = True
            logger.warning(
                "%s: %r is left out, since the first pair has no such column; JSON Lines keeps all",
                *(row.place, next(iter(values))),
            )
        return [
            cell if isinstance(cell, str | None) else json.dumps(cell, ensure_ascii=False)
            for cell in cells
        ]


def _finite(value: Any) -> Any:
    """A data frame holds NaN for a missing value, which is no JSON."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
