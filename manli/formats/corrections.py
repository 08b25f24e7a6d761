"""Setting the file that ``manli serve`` saves beside another file for the same input.

It has only the pairs that were worked on, each with its number in the input.
"""

import re
from collections.abc import Iterable, Iterator

from manli.errors import InputError
from manli.formats.json_records import object_record
from manli.formats.json_values import loads
from manli.formats.opening import InputFile
from manli.formats.reading import checked
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, each_line, filled

_OWN_KEYS = re.compile(r'\s*\{"id": ?"(\\.|[^"\\])*", ?"number": ?\d+, ?"accepted": ?[tf]')


def holds_corrections(file: InputFile) -> bool:
    return bool(_OWN_KEYS.match(file.head))


def numbered_corrections(file: InputFile) -> dict[int, Record]:
    """A pair that was not accepted has blank links."""
    numbers: list[int] = []

    def build(text: str) -> Record:
        row = loads(text, file.options.limits.max_nesting)
        record = object_record(row, file)
        if not isinstance(row, dict) or type(row.get("number")) is not int:
            raise InputError('there is no "number", as manli serve saves with each pair')
        numbers.append(row["number"])
        return record

    records = [checked(row) for row in each_line(file, build, filled(file.lines()))]
    return dict(zip(numbers, records, strict=True))


def accepted_beside(
    saved: dict[int, Record], rows: Iterable[RecordOrError], name: str
) -> Iterator[tuple[Record, RecordOrError]]:
    """Each accepted pair with its row of the file `name`.

    That has a row for each pair of the input, or else for each saved pair.
    """
    found, count, first = {}, 0, []
    for count, row in enumerate(rows, 1):
        if count <= len(saved):
            first.append(row)
        if count in saved:
            found[count] = row
    if count == len(saved):
        found = dict(zip(saved, first, strict=True))
    for number, record in saved.items():
        if record.links_blank:
            continue
        if number not in found:
            raise InputError(f"{record.place}: this is pair {number:,}, and {name} has {count:,}")
        yield record, found[number]
