"""Three lines a pair: GIZA++'s A3 files, and the MSR RTE2 corpus, which extends them."""

import re
from collections.abc import Iterator, Sequence

from manli.alignment import Link
from manli.errors import InputError
from manli.formats.links import with_links
from manli.formats.opening import InputFile, Line
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, blocks, each_block, excerpt
from manli.text import Tokens

COMMENT = re.compile(r"#\s*sentence pair\s+\(?([^\s()]*)", re.IGNORECASE)
_ENTRY = re.compile(r"[ \t]*([^ \t]+)[ \t]+\(\{([p0-9 \t/]*)\}\)")
_POSITION = re.compile(r"(p?)([0-9]{1,9})")


def read_msr(file: InputFile) -> Iterator[RecordOrError]:
    """The plain line is the source (the premise), and the line with positions the target."""
    return each_block(file, _msr_record, _pairs(file))


def read_giza(file: InputFile) -> Iterator[RecordOrError]:
    """The line with positions is the source, as in GIZA++'s own comments."""
    return each_block(file, _giza_record, _pairs(file))


def _pairs(file: InputFile) -> Iterator[list[Line]]:
    return blocks(file, lambda line: COMMENT.match(line.text))


def _giza_record(block: Sequence[Line]) -> Record:
    id, plain, listed, sure, possible = _parts(block)
    return with_links(Record(id, listed, plain), _swapped(sure), _swapped(possible))


def _msr_record(block: Sequence[Line]) -> Record:
    id, plain, listed, sure, possible = _parts(block)
    return with_links(Record(id, plain, listed), sure, possible)


def _swapped(links: set[Link]) -> set[Link]:
    return {(j, i) for i, j in links}


def _parts(block: Sequence[Line]) -> tuple[str, Tokens, Tokens, set[Link], set[Link]]:
    # The released corpus has byte-order marks inside its lines.
    texts = [line.text.replace("\ufeff", "").strip(" \t") for line in block]
    if len(texts) == 2:
        texts.insert(1, "")
    if len(texts) != 3 or not (comment := COMMENT.match(texts[0])):
        raise InputError("a pair has three lines: '# sentence pair', a text, and 'NULL ({ }) ...'")
    entries, end = [], 0
    while entry := _ENTRY.match(texts[2], end):
        entries.append(entry)
        end = entry.end()
    if end < len(texts[2]) or not entries or entries[0][1] != "NULL":
        wanted, rest = ("word", texts[2][end:]) if 0 < end < len(texts[2]) else ("NULL", texts[2])
        raise InputError(f"expected '{wanted} ({{ ... }})' at {excerpt(rest.strip())}")
    sure: set[Link] = set()
    possible: set[Link] = set()
    for token, entry in enumerate(entries[1:]):
        for item in entry[2].replace("/", " ").split():
            if not (position := _POSITION.fullmatch(item)):
                raise InputError(f"{excerpt(item)} is not a position such as 4 or p4")
            (possible if position[1] else sure).add((int(position[2]) - 1, token))
    listed = Tokens.join(entry[1] for entry in entries[1:])
    return comment[1], Tokens.split(texts[1]), listed, sure, possible
