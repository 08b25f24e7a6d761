"""The list of the labels that someone should look at."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from manli._util.terminal import printable
from manli.formats.rows import RowError
from manli.formats.tables.reader import FORMULA
from manli.formats.writers import json_line
from manli.labels.sentences import Placement, ProjectedOrError

_COLUMNS = (
    "sentence", "status", "label", "source_text", "target_text", "confidence",
    "source_start", "source_end", "target_start", "target_end", "layer", "place",
)  # fmt: skip


class Report:
    """Counts what became of all labels, and lists those that were not placed for sure."""

    def __init__(self, stream: TextIO | None, format: str) -> None:
        self.counts: Counter[str] = Counter()
        self._stream, self._format = stream, format

    def passing(self, rows: Iterable[ProjectedOrError]) -> Iterator[ProjectedOrError]:
        """Pass the rows on, and note the labels of each."""
        self._start()
        listed = 0
        for number, row in enumerate(rows, 1):
            for record in self._records(row):
                self._write(dict.fromkeys(_COLUMNS) | {"sentence": number} | record, listed)
                listed += 1
            yield row
        if self._stream and self._format == "json":
            self._stream.write("\n]\n")

    def _records(self, row: ProjectedOrError) -> list[dict[str, Any]]:
        if isinstance(row, RowError):
            return [{"status": "skipped", "place": str(row)}]
        self.counts.update(each.status for each in row.placements)
        unsure = [each for each in row.placements if each.status != "placed"]
        return [_record(each) | {"place": row.source.place} for each in unsure]

    def _start(self) -> None:
        if self._format in ("tsv", "csv"):
            self._write(dict(zip(_COLUMNS, _COLUMNS, strict=True)), 0)
        elif self._stream and self._format == "json":
            self._stream.write("[")

    def _write(self, record: dict[str, Any], listed: int) -> None:
        if self._stream is None:
            return
        if self._format == "jsonl":
            self._stream.write(json_line(record) + "\n")
        elif self._format == "json":
            self._stream.write(("," if listed else "") + "\n" + json_line(record))
        else:
            delimiter = "," if self._format == "csv" else "\t"
            table = csv.writer(self._stream, delimiter=delimiter, lineterminator="\n")
            table.writerow(map(_cell, record.values()))

    def summary(self) -> str:
        counts = self.counts
        placed = counts["placed"] + counts["doubtful"]
        words = f"placed {placed:,} of {counts.total():,} labels"
        if counts["doubtful"]:
            words += f", {counts['doubtful']:,} of them doubtful"
        if counts["withheld"]:
            words += f"; withheld {counts['withheld']:,} below the least confidence"
        return words


def _cell(value: object) -> str:
    text = "" if value is None else printable(str(value))
    return "'" + text if FORMULA.match(text) else text


def _record(each: Placement) -> dict[str, Any]:
    target_start, target_end = each.target_chars or (None, None)
    return {
        "status": each.status,
        "label": each.label,
        "source_text": each.source_text,
        "target_text": each.target_text,
        "confidence": None if each.confidence is None else round(each.confidence, 3),
        "source_start": each.source_chars[0],
        "source_end": each.source_chars[1],
        "target_start": target_start,
        "target_end": target_end,
        "layer": each.layer,
    }
