"""The edits of a claim that nearly copies one sentence, where each can be told for what it is.

A claim may leave things out, and say less. Most of its edits are therefore left to the judge.
"""

from collections.abc import Iterator

from manli.accounting.entries import Item
from manli.accounting.pairing import Gap, Pairing
from manli.accounting.units import Unit
from manli.accounting.words import (
    are_other_names,
    are_synonyms,
    content,
    have_one_spelling,
    opposition,
)
from manli.english import DENIALS
from manli.english.grammar import IMPLIES, NEEDS_SAYING, OPPOSITES
from manli.facts import comparable, difference, digits_agree

_LONGEST_SLOT = 3
"""Units that may stand in each other's place."""
_GOVERNED = ("ccomp", "xcomp", "pcomp")


def items_in_gap(pairing: Pairing, gap: Gap, is_pure_copy: bool) -> Iterator[Item]:
    """`gap.old` lies in the copied sentence. A pure copy has no content word of its own."""
    partners = pairing.partners
    old = [unit for unit in gap.old if unit not in partners and unit.kind != "mark"]
    new = [unit for unit in gap.new if unit.kind != "mark"]
    blamed = new + _neighbour(pairing, gap)
    if have_one_spelling(gap.old, gap.new):
        yield Item(gap.old, gap.new, "letters")
        return
    is_slot = max(len(old), len(new)) <= _LONGEST_SLOT and len(old) == sum(
        u.kind != "mark" for u in gap.old
    )
    words = [u for u in old if u.says_much], [u for u in new if u.says_much]
    denials = [
        sum(map(_denies, (u for u in side if u not in partners)))
        for side in (pairing.old, pairing.new)
    ]
    if not (words[0] or words[1]) and (reason := _closed_change(old, new, partners, denials)):
        is_dropped = not any(unit.phrase and unit.phrase.kind == reason for unit in new)
        yield Item(
            old or _old_neighbour(pairing, gap), blamed if is_dropped else new, "finding", reason
        )
    elif not words[1]:
        if reason := _dropped(pairing, old, new):
            is_sure = reason == "exception" and is_pure_copy
            yield Item(old, blamed, "finding" if is_sure else "likely", reason)
    elif is_slot and words[0]:
        yield from _replaced(gap, old, new, is_alone=not any(denials) and is_near(pairing))
    elif not words[0] and all(unit not in partners for unit in words[1]):
        yield Item(old, new, "doubtful", gap=gap if len(new) <= _LONGEST_SLOT and not old else None)


def is_near(pairing: Pairing) -> bool:
    """Whether no content word has moved, so that an opposite is not just the converse."""
    return sum(pairing.new[j].says_much for _, j in pairing.moved) < 2


def _replaced(gap: Gap, old: list[Unit], new: list[Unit], is_alone: bool) -> Iterator[Item]:
    stated, claimed = ([u.fact for u in side if u.fact] for side in (old, new))
    words = content(old), content(new)
    if len(stated) == len(claimed) == 1 and not (words[0] or words[1]):
        if comparable(stated[0], claimed[0]) and not digits_agree(stated[0], claimed[0]):
            facts = ([u for u in side if u.fact] for side in (old, new))
            yield Item(*facts, "finding", difference(stated[0], claimed[0]))  # type: ignore[call-arg,arg-type]
    elif is_alone and (reason := opposition(*words)):
        yield Item(*words, "finding", reason)
    elif are_other_names(*words):
        yield Item(*words, "doubtful", "name", gap)
    elif words[0] and words[1] and not are_synonyms(*words, or_wider=True):
        # A name may stand for a description, which only the rest of the evidence can show.
        is_plain = not any(unit.is_name for unit in (*old, *new))
        yield Item(old, new, "doubtful", gap=gap if is_plain else None)


def _denies(unit: Unit) -> bool:
    is_negation = bool(unit.phrase and unit.phrase.kind == "negation")
    return is_negation or unit.lemma in DENIALS or unit.key.startswith("non-")


def _closed_change(
    old: list[Unit], new: list[Unit], partners: dict[Unit, Unit], denials: list[int]
) -> str | None:
    before = [unit.phrase for unit in old if unit.phrase]
    now = [unit.phrase for unit in new if unit.phrase and unit not in partners]
    here = [any(each.kind == "negation" for each in side) for side in (before, now)]
    if here[0] != here[1] and not denials[here[0]]:
        return "negation"
    if len(before) == len(now) == 1:
        one, other = before[0], now[0]
        if {one.meaning, other.meaning} in OPPOSITES:
            return "antonym"
        is_implied = any(other.senses & IMPLIES.get(sense, set()) for sense in one.senses)
        if one.kind == other.kind not in ("relation", "hedge"):
            if not (one.may_mean(other) or is_implied):
                return (
                    "modal"
                    if all(here) and len(old[0].key.split() + new[0].key.split()) > 2
                    else one.kind
                )
    if before and not any(unit.phrase for unit in new):
        weakening = (
            p
            for p in before
            if p.kind == "hedge" or p.kind == "modal" and p.meaning in NEEDS_SAYING
        )
        return next((phrase.kind for phrase in weakening), None)
    return None


def _dropped(pairing: Pairing, old: list[Unit], new: list[Unit]) -> str | None:
    """A condition or an exception, or a verb such as "suspects" that the rest hangs from."""
    partners = pairing.partners
    says_one = any(
        u.phrase and u.phrase.kind == "exception" and u not in partners for u in pairing.new
    )
    for k, unit in enumerate(old):
        if unit.phrase and unit.phrase.kind == "exception" and unit.phrase.meaning in NEEDS_SAYING:
            # It must qualify what the claim keeps, and not just more of what is left out.
            above = unit.parse.ancestors(unit.last)[:2]
            if not says_one and any(u.last in above for u in pairing.old if u in partners):
                return "exception" if old[k + 1 :] else None
    dropped = {unit.last for unit in old if unit.says_much}
    for unit in (unit for unit in pairing.old if unit in partners and unit.kind == "content"):
        if unit.parse.relations[unit.last] in _GOVERNED:
            if not dropped.isdisjoint(unit.parse.ancestors(unit.last)[:2]):
                return "hedge"
    return None


def _neighbour(pairing: Pairing, gap: Gap) -> list[Unit]:
    """The word of the claim to point at, for something that it leaves out."""
    after = (unit for unit in pairing.new[gap.at[1] + len(gap.new) :] if unit.says_much)
    before = (unit for unit in reversed(pairing.new[: gap.at[1]]) if unit.says_much)
    nearest = next(after, None) or next(before, None)
    return [nearest] if nearest else pairing.new[:1]


def _old_neighbour(pairing: Pairing, gap: Gap) -> list[Unit]:
    partner = pairing.partners.get(_neighbour(pairing, gap)[0])
    return [partner] if partner else pairing.old[max(gap.at[0] - 1, 0) :][:1]
