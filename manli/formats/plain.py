"""Plain lines: ``source ||| target``, and one side of two parallel files."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from manli.errors import InputError
from manli.formats.columns import ColumnPositions
from manli.formats.fields import record_of
from manli.formats.links import NO_LINKS, is_pharaoh
from manli.formats.opening import InputFile
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, each_line, filled
from manli.text import Tokens

BARS = "|||"
NUMBERED_SENTENCE = re.compile(r'\s*<s snum="?([0-9]+)"?>(.*)</s>\s*')
"""A tokenised sentence as the NAACL 2003 corpora wrap it."""
_NUMBERED_LINE = re.compile(r" *([0-9]{1,18}) *(?:\t(.*))?", re.DOTALL)
_SPACED_BARS = re.compile(r"(?<!\S)\|\|\|(?!\S)")


def read_bars(file: InputFile) -> Iterator[RecordOrError]:
    """A third part, if there is one, holds Pharaoh links."""

    def build(text: str) -> Record:
        # Bars that stand alone come first, so that a text may end in a bar of its own.
        parts = _SPACED_BARS.split(text)
        if any(BARS in part for part in parts):
            parts = text.split(BARS)
        parts = [part.strip(" \t") for part in parts]
        if len(parts) == 2:
            return Record("", parts[0], parts[1])
        if len(parts) == 3 and (parts[2] in ("", NO_LINKS) or is_pharaoh(parts[2])):
            values = [*parts[:2], parts[2] or NO_LINKS]
            return record_of(values, ColumnPositions(0, 1, sure=2), file.options)
        raise InputError(f"expected one {BARS} between source and target, found {len(parts) - 1}")

    return each_line(file, _numbered(file, build), filled(file.lines()))


def read_side(file: InputFile) -> Iterator[RecordOrError]:
    """Each line, blank or not, as the source of a record without a target."""

    def build(text: str) -> Record:
        if wrapped := NUMBERED_SENTENCE.fullmatch(text):
            return Record(wrapped[1], Tokens.split(wrapped[2].strip()), "")
        return Record("", text, "")

    return each_line(file, _numbered(file, build), file.lines())


def _numbered(file: InputFile, build: Callable[[str], Record]) -> Callable[[str], Record]:
    """Where the lines start with a number and a tab, as SimAlign's do, that is the pair's id."""
    found = [_NUMBERED_LINE.fullmatch(line.text) for line in filled(file.sample())]
    with_text = [match for match in found if match and match[2] is not None]
    if not with_text or 2 * sum(map(bool, found)) <= len(found):
        return build

    def without_number(text: str) -> Record:
        if match := _NUMBERED_LINE.fullmatch(text):
            return replace(build(match[2] or ""), id=match[1])
        if text.strip():
            raise InputError("most lines start with a number and a tab, and this one does not")
        return build(text)

    return without_number
