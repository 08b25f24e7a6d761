"""Gold links: their notations, and checking them against the texts."""

import re
from collections.abc import Iterable
from dataclasses import replace

from manli.alignment import Link
from manli.errors import InputError
from manli.formats.records import Record
from manli.formats.rows import excerpt, tokens_of

NO_LINKS = "none"
"""Says in a table that nothing aligns. A blank cell says only that the pair is not labelled."""
PHARAOH_LINK = re.compile(r"([0-9]{1,9})([-pP?])([0-9]{1,9})")


def parse_pharaoh(text: str) -> tuple[set[Link], set[Link]]:
    """The sure links, ``i-j``, and the possible ones, ``ipj`` or ``i?j``."""
    sure: set[Link] = set()
    possible: set[Link] = set()
    for item in text.replace(",", " ").split() if text.strip() != NO_LINKS else ():
        if not (match := PHARAOH_LINK.fullmatch(item)):
            hint = "" if re.search(r"\d", item) else f"; write {NO_LINKS} for a pair without links"
            raise InputError(f"{excerpt(item)} is not a link such as 0-1, 0p1 or 0?1{hint}")
        (sure if match[2] == "-" else possible).add((int(match[1]), int(match[3])))
    return sure, possible


def is_pharaoh(text: str) -> bool:
    items = text.replace(",", " ").split()
    return bool(items) and all(map(PHARAOH_LINK.fullmatch, items))


def format_pharaoh(sure: Iterable[Link], possible: Iterable[Link] = ()) -> str:
    marks = dict.fromkeys(possible, "p") | dict.fromkeys(sure, "-")
    return " ".join(f"{i}{mark}{j}" for (i, j), mark in sorted(marks.items()))


def from_one(links: Iterable[Link]) -> set[Link]:
    """Links counted from 1 as links counted from 0."""
    shifted = {(i - 1, j - 1) for i, j in links}
    if low := [(i, j) for i, j in shifted if i < 0 or j < 0]:
        i, j = min(low)
        raise InputError(f"the link {i + 1}-{j + 1} counts from 0; leave out --one-based")
    return shifted


def with_links(
    record: Record, sure: Iterable[Link], possible: Iterable[Link] = (), *, base: int | None = None
) -> Record:
    """The record with links counted from 0, which must lie inside its texts.

    The texts keep their tokens from now on. `base` is as for `check_range`.
    """
    source, target = tokens_of(record.source), tokens_of(record.target)
    certain, doubtful = frozenset(sure), frozenset(possible)
    check_range(certain | doubtful, len(source), len(target), base=base)
    record = replace(record, source=source, target=target, links_blank=False)
    return replace(record, sure=certain, possible=doubtful - certain)


def with_blank_links(record: Record) -> Record:
    """The record as one that is still to be labelled. Its tokens are those that links count."""
    source, target = tokens_of(record.source), tokens_of(record.target)
    # With one side empty there is nothing to label.
    sure = frozenset[Link]() if bool(source) != bool(target) else None
    return replace(record, source=source, target=target, sure=sure, links_blank=sure is None)


def check_range(links: frozenset[Link], source: int, target: int, *, base: int | None) -> None:
    """`base` is the number that the file was taken to count from, or None if its format says."""
    outside = [(i, j) for i, j in links if not (0 <= i < source and 0 <= j < target)]
    if not outside:
        return
    i, j = (position + (1 if base is None else base) for position in min(outside))
    hint = "; if the links count from 1, give --one-based" if base == 0 else ""
    if all(0 <= j < source and 0 <= i < target for i, j in links):
        hint += "; the links would fit with source and target swapped"
    raise InputError(
        f"the link {i}-{j} is out of range for {source} source and {target} target tokens{hint}"
    )
