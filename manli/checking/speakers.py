"""What one speaker said of themselves, claimed of another."""

from collections.abc import Iterator, Sequence

from manli.accounting.claims import ClaimEdits
from manli.accounting.entries import Item
from manli.checking.source import Source

_MOST_WORDS_BEFORE = 4


def misplaced_speakers(source: Source, edits: ClaimEdits, homes: Sequence[int]) -> Iterator[Item]:
    """In a claim that nearly copies a turn, the subject that stands for "I" must be its speaker."""
    if not edits.home:
        return
    turn = edits.pairing.old[slice(*edits.home)]
    speaker = source[homes[turn[0].last]].leaf.place.speaker.split()
    said = {unit.text for unit in edits.pairing.new}
    if not speaker or not said.isdisjoint(speaker):
        return
    for gap in edits.pairing.gaps():
        own = [unit for unit in gap.old[-_MOST_WORDS_BEFORE:] if unit.text == "I" and unit in turn]
        named = [unit for unit in gap.new if unit.text in source.speakers]
        if own and named:
            yield Item(own[-1:], named[:1], "finding", "name")
