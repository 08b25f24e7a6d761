"""Files of links without their texts: Pharaoh, and the format of the NAACL 2003 workshop."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from manli.alignment import Link
from manli.errors import InputError
from manli.formats.inputs import InputFile
from manli.formats.links import from_one, parse_pharaoh
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, each_line, excerpt, filled

NAACL_LINE = re.compile(
    r"\s*([0-9]{1,7})\s+([0-9]{1,9})\s+([0-9]{1,9})(?:\s+([SPsp]))?(?:\s+[0-9.]+)?\s*"
)


def has_no_texts(record: Record) -> bool:
    """Whether the record is from such a file. In any other, texts with links are Tokens."""
    return record.sure is not None and isinstance(record.source, str)


def read_pharaoh(file: InputFile) -> Iterator[RecordOrError]:
    """A blank line is a pair without links."""

    def build(text: str) -> Record:
        sure, possible = parse_pharaoh(text)
        if file.options.one_based:
            sure, possible = from_one(sure), from_one(possible)
        return _record(sure, possible)

    return each_line(file, build, file.lines())


def read_naacl(file: InputFile) -> Iterator[RecordOrError]:
    """The lines may come in any order, so the file is read whole. Position 0 is no token."""
    pairs: defaultdict[int, tuple[set[Link], set[Link]]] = defaultdict(lambda: (set(), set()))
    for line in filled(file.lines()):
        if line.cut or not (match := NAACL_LINE.fullmatch(line.text)) or not int(match[1]):
            raise InputError(
                f"{file.place(line.number)}: expected 'PAIR SOURCE TARGET [S|P]', "
                f"all counted from 1, not {excerpt(line.text)}"
            )
        sure, possible = pairs[int(match[1])]
        if (i := int(match[2])) and (j := int(match[3])):
            (possible if match[4] in ("P", "p") else sure).add((i - 1, j - 1))
    for number in range(1, max(pairs, default=0) + 1):
        yield replace(
            _record(*pairs.pop(number, (set(), set()))), place=f"{file.name}, pair {number}"
        )


def _record(sure: set[Link], possible: set[Link]) -> Record:
    return Record("", "", "", frozenset(sure), frozenset(possible - sure))
