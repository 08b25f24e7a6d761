"""Files of links without their texts: Pharaoh, and the format of the NAACL 2003 workshop."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from manli.alignment import Link
from manli.errors import InputError
from manli.formats.links import from_one, parse_pharaoh
from manli.formats.opening import InputFile
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, each_line, excerpt, filled

NAACL_LINE = re.compile(
    r"\s*([0-9]{1,7})\s+([0-9]{1,9})\s+([0-9]{1,9})(?:\s+([SPsp]))?(?:\s+[0-9.]+)?\s*"
)
SENTENCE_NUMBER = re.compile(r"[0-9]{1,7}")
NUMBERED_LINKS = re.compile(r"([0-9]{1,9})\t(.*)")


def has_no_texts(record: Record) -> bool:
    """Whether the record is from such a file. In any other, texts with links are Tokens."""
    return record.sure is not None and isinstance(record.source, str)


def read_pharaoh(file: InputFile) -> Iterator[RecordOrError]:
    """A blank line is a pair without links. A line may start with the pair's number and a tab."""
    last_number: int | None = None

    def build(text: str) -> Record:
        nonlocal last_number
        id = ""
        if numbered := NUMBERED_LINKS.fullmatch(text):
            id, text = numbered.groups()
            if last_number is not None and int(id) != last_number + 1:
                file.warn("the numbers skip or go back; the lines are taken in their own order")
            last_number = int(id)
        sure, possible = parse_pharaoh(text)
        if file.options.one_based:
            sure, possible = from_one(sure), from_one(possible)
        return replace(_record(sure, possible), id=id)

    return each_line(file, build, file.lines())


def read_naacl(file: InputFile) -> Iterator[RecordOrError]:
    yield from NaaclLinks(file)


class NaaclLinks:
    """The links of each numbered pair. The lines may come in any order, so all are read first."""

    def __init__(self, file: InputFile) -> None:
        self.name = file.name
        self._links: defaultdict[int, tuple[set[Link], set[Link]]] = defaultdict(
            lambda: (set(), set())
        )
        for line in filled(file.lines()):
            if line.cut or not (match := NAACL_LINE.fullmatch(line.text)) or not int(match[1]):
                raise InputError(
                    f"{file.place(line.number)}: expected 'PAIR SOURCE TARGET [S|P]', "
                    f"all counted from 1, not {excerpt(line.text)}"
                )
            sure, possible = self._links[int(match[1])]
            # Position 0 is no token.
            if (i := int(match[2])) and (j := int(match[3])):
                (possible if match[4] in ("P", "p") else sure).add((i - 1, j - 1))
        self.numbers = frozenset(self._links)

    def of(self, number: int) -> Record:
        links = self._links.get(number, (set(), set()))
        return replace(_record(*links), place=f"{self.name}, pair {number}")

    def __iter__(self) -> Iterator[Record]:
        return map(self.of, range(1, max(self.numbers, default=0) + 1))

    def beside(
        self, rows: Iterable[RecordOrError], name: str, *, by_id: bool = False
    ) -> Iterator[tuple[RecordOrError, Record]]:
        """Each row of the file `name` with its links. The last rows may have no line here."""
        held = list(rows)
        by_id = self.are_ids([row.id for row in held], surely=by_id)
        for position, row in enumerate(held, 1):
            yield row, self.of(int(row.id) if by_id else position)
        if not by_id and (last := max(self.numbers, default=0)) > len(held):
            raise InputError(f"unequal numbers of pairs: {name} ends before {self.of(last).place}")

    def are_ids(self, ids: Sequence[str], *, surely: bool = False) -> bool:
        """Whether the numbers are these ids of the pairs, and not their positions.

        Where they could be either, they are ids if `surely`, or if those look like 0007.
        """
        numbers = {int(id) for id in ids if SENTENCE_NUMBER.fullmatch(id)}
        if not ids or len(numbers) < len(ids) or not self.numbers <= numbers:
            return False
        return surely or is_padded(ids[0]) or max(self.numbers, default=0) > len(ids)


def is_padded(id: str) -> bool:
    """Whether the id is a sentence's number as the NAACL 2003 corpora write it."""
    return bool(re.fullmatch(r"0(?!0*\Z)[0-9]{1,6}", id))


def _record(sure: set[Link], possible: set[Link]) -> Record:
    return Record("", "", "", frozenset(sure), frozenset(possible - sure))
