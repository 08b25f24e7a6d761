"""SemEval's interpretable STS files (.wa), which look like XML and are not."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from manli.alignment import Link
from manli.errors import InputError
from manli.formats.links import with_links
from manli.formats.opening import InputFile, Line
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, blocks, each_block, excerpt
from manli.text import Tokens

OPENING = re.compile(r'\s*<sentence id="([^"]*)"')
_TOKEN = re.compile(r"([0-9]{1,9}) (.*?) ?:")
_CHUNKS = re.compile(r"((?:[0-9]{1,9} +)+)<==>((?: +[0-9]{1,9})+) *// *([A-Z0-9_]+)")
_LINKING = {"EQUI", "SPE1", "SPE2", "SIMI", "REL"}
_NOT_LINKING = {"OPPO", "NOALI", "ALIC"}


def read_ists(file: InputFile) -> Iterator[RecordOrError]:
    return each_block(file, _record, blocks(file, lambda line: OPENING.match(line.text)))


def _record(block: Sequence[Line]) -> Record:
    if not (opening := OPENING.match(block[0].text)):
        raise InputError('expected <sentence id="...">')
    texts = [line.text.strip() for line in block]
    source, target = (_tokens(_section(texts, name)) for name in ("source", "translation"))
    links = [link for text in _section(texts, "alignment") for link in _links(text)]
    return with_links(Record(opening[1], source, target), links)


def _section(texts: list[str], name: str) -> list[str]:
    try:
        return texts[texts.index(f"<{name}>") + 1 : texts.index(f"</{name}>")]
    except ValueError:
        raise InputError(f"the pair has no complete <{name}> section") from None


def _tokens(texts: list[str]) -> Tokens:
    words = []
    for position, text in enumerate(texts, 1):
        if not (match := _TOKEN.fullmatch(text)) or int(match[1]) != position:
            raise InputError(f"expected '{position} word :', not {excerpt(text)}")
        words.append(match[2])
    return Tokens.join(words)


def _links(text: str) -> Iterator[Link]:
    if not (match := _CHUNKS.match(text)):
        raise InputError(f"expected '1 2 <==> 3 // TYPE', not {excerpt(text)}")
    kinds = set(match[3].split("_"))
    if not kinds & (_LINKING | _NOT_LINKING):
        raise InputError(f"unknown type of alignment {excerpt(match[3])}")
    left, right = ({int(n) - 1 for n in match[k].split() if int(n)} for k in (1, 2))
    return product(left, right) if kinds & _LINKING else iter(())
