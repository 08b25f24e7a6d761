"""Merging several annotators' links for the same pairs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from manli._util import arguments
from manli.alignment import LinkKind
from manli.errors import InputError
from manli.formats.link_files import has_no_texts
from manli.formats.pairing import check_same_tokens, in_step
from manli.formats.records import Record
from manli.formats.rows import row_error


def majority(annotators: Iterable[Iterable[Record]]) -> Iterator[Record]:
    """The first annotator's records, with the links that more than half of them all give.

    A link is sure when most mark it sure, and otherwise possible when most mark it either way.
    """
    takes = "a list of each annotator's records"
    streams = [
        map(_checked, arguments.iterable("annotators", records, takes))
        for records in arguments.iterable("annotators", annotators, takes)
    ]
    return map(merge, in_step(streams, [f"annotator {k + 1}" for k in range(len(streams))]))


def _checked(record: object) -> Record:
    return arguments.instance("each of an annotator's pairs", record, Record, "a Record")


def merge(records: Sequence[Record]) -> Record:
    # Who left the links blank has no vote.
    if all(record.links_blank for record in records):
        return records[0]
    records = [record for record in records if not record.links_blank]
    first = records[0]
    for record in records:
        try:
            if record.sure is None:
                raise InputError("there are no links to merge")
            if not has_no_texts(record) and not has_no_texts(first):
                check_same_tokens(record, first)
        except InputError as error:
            raise row_error(error, record.place, first.id) from None

    def agreed(kind: LinkKind) -> frozenset:
        votes = Counter(link for record in records for link in record.links(kind))
        return frozenset(link for link, count in votes.items() if 2 * count > len(records))

    sure = agreed("sure")
    return replace(first, sure=sure, possible=agreed("possible") - sure)
