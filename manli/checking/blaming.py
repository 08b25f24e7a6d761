"""Which words of a flagged claim are at fault."""

from collections.abc import Iterator
from typing import NamedTuple

from manli.accounting.claims import ClaimEdits
from manli.accounting.entries import Item
from manli.accounting.units import Unit
from manli.checking.asking import Answer
from manli.judges.protocol import Standards

OVERSTATEMENTS = frozenset({"modal", "quantifier", "conjunction", "hedge", "exception", "citation"})
"""Kinds of conflict in which a claim goes beyond its source, and does not deny it."""

_LONGEST_BRIDGE = 3
"""Units between two suspects that are marked with them."""
_NEAR_THE_WORST = 0.6
_LONGEST_SUBJECT = 4


class Blame(NamedTuple):
    conflicts: list[Item]
    """Each has units on both sides, and its kind as its reason."""
    unsupported: list[list[Unit]]

    @property
    def units(self) -> set[Unit]:
        marked = [*(item.new for item in self.conflicts), *self.unsupported]
        return {unit for units in marked for unit in units}


def blame_for(edits: ClaimEdits, answer: Answer, standards: Standards, threshold: float) -> Blame:
    """There is always something."""
    failed = [item for item, support in answer.alone if support < threshold]
    found = [*edits.findings, *failed]
    suspects = {unit for item in found for unit in item.new}
    if answer.judged < threshold and not failed:
        doubted = _suspects(edits, answer, standards)
        if found:
            # The finding explains the judge's doubt, which spills over to the words round it.
            partners = edits.pairing.partners
            doubted = {unit for unit in doubted if unit not in partners}
        else:
            found = _named(edits, doubted)
            doubted = set() if any(item.standing == "likely" for item in found) else doubted
        suspects |= doubted
    if not suspects and not found:
        suspects = _suspects(edits, answer, standards)
    conflicts = [item for item in found if item.old and item.reason != "content"]
    if not conflicts and not edits.findings and answer.denial > 0.5:
        conflicts = [_denied(edits, suspects)]
    taken = {unit for item in conflicts for unit in item.new}
    return Blame(conflicts, list(_stretches(edits.pairing.new, suspects - taken, taken)))


def _suspects(edits: ClaimEdits, answer: Answer, standards: Standards) -> set[Unit]:
    units = [unit for unit in edits.pairing.new if unit.kind != "mark"] or edits.pairing.new
    scores = {
        unit: max(
            (
                w.unsupported
                for w in answer.words
                if w.start < unit.chars[1] and unit.chars[0] < w.end
            ),
            default=0.0,
        )
        for unit in units
    }
    if worst := max(scores.values()):
        least = min(standards.word, _NEAR_THE_WORST * worst)
        return {unit for unit, score in scores.items() if score >= least} - _known_opening(
            edits, scores, least
        )
    partners = edits.pairing.partners
    return {unit for unit in units if unit.says_much and unit not in partners} or set(units)


def _known_opening(edits: ClaimEdits, scores: dict[Unit, float], least: float) -> set[Unit]:
    """A judge often marks a new sentence whole, though the source does know its subject."""
    partners, units = edits.pairing.partners, list(scores)
    own = (k for k, unit in enumerate(units) if unit.says_much and unit not in partners)
    first = next(own, len(units))
    is_short = first <= _LONGEST_SUBJECT and first < len(units) and scores[units[first]] >= least
    return set(units[:first]) if is_short and any(u.says_much for u in units[:first]) else set()


def _named(edits: ClaimEdits, suspects: set[Unit]) -> list[Item]:
    """Open edits for which a rule has a name, now that the judge has objected."""
    partners = edits.pairing.partners
    is_copy = all(unit in partners for unit in edits.pairing.new if unit.says_much)
    return [
        item
        for item in edits.items
        if item.is_open and item.reason != "content"
        if (is_copy if item.standing == "likely" else not suspects.isdisjoint(item.new))
    ]


def _denied(edits: ClaimEdits, suspects: set[Unit]) -> Item:
    """For a contradiction that no rule explains: what the source has in the place of its words."""
    pairing = edits.pairing
    claimed = max(_stretches(pairing.new, suspects, set()), key=len)
    in_place = (item.old for item in edits.items if item.is_open and set(item.new) & set(claimed))
    slots = (gap.old for gap in pairing.gaps() if set(gap.new) & set(claimed) and len(gap.old) <= 6)
    partners = [pairing.partners[unit] for unit in claimed if unit in pairing.partners][:1]
    whole = pairing.old[slice(*edits.home)] if edits.home else pairing.old
    stated = next(filter(None, (*in_place, *slots, partners, whole)))
    is_name = all(side[0].is_name for side in (stated, claimed))
    return Item(stated, claimed, "finding", "name" if is_name else "statement")


def _stretches(units: list[Unit], suspects: set[Unit], taken: set[Unit]) -> Iterator[list[Unit]]:
    places = [k for k, unit in enumerate(units) if unit in suspects]
    start = 0
    for n, k in enumerate(places):
        following = places[n + 1] if n + 1 < len(places) else None
        if (
            following is None
            or following - k > _LONGEST_BRIDGE + 1
            or taken & set(units[k:following])
        ):
            yield units[places[start] : k + 1]
            start = n + 1
