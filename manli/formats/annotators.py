"""Merging several annotators' links for the same pairs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from manli.errors import InputError
from manli.formats.rows import tokens_of
from manli.records import Record


def majority(annotators: Iterable[Iterable[Record]]) -> Iterator[Record]:
    """The first annotator's records, with the links that more than half of them all give.

    A link is sure when most mark it sure, and otherwise possible when most mark it either way.
    """
    for number, records in enumerate(zip_longest(*annotators)):
        if None in records:
            longer = next(record for record in records if record is not None)
            raise InputError(
                f"{longer.place}: another annotator's file ends after {number:,} pairs"
            )
        yield merge(records)


def merge(records: Sequence[Record]) -> Record:
    first = records[0]
    for record in records:
        if record.sure is None:
            raise InputError(f"{record.place}: there are no links to merge")
        if _lengths(record) != _lengths(first):
            raise InputError(f"{record.place}: the tokens differ from those of {first.place}")
    sure, either = (
        Counter(link for record in records for link in record.links(kind))
        for kind in ("sure", "possible")
    )
    agreed = frozenset(link for link, votes in sure.items() if 2 * votes > len(records))
    marked = frozenset(link for link, votes in either.items() if 2 * votes > len(records))
    return replace(first, sure=agreed, possible=marked - agreed)


def _lengths(record: Record) -> tuple[int, int]:
    return len(tokens_of(record.source)), len(tokens_of(record.target))
