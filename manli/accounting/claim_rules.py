"""The edits of a claim that nearly copies one sentence, where each can be told for what it is.

A claim may leave things out, and say less. Most of its edits are therefore left to the judge.
"""

from collections.abc import Iterator
from dataclasses import replace

from manli.accounting.entries import Item
from manli.accounting.pairing import Gap, Pairing
from manli.accounting.units import Unit
from manli.accounting.words import (
    are_other_names,
    are_synonyms,
    content,
    have_one_spelling,
    lacks_a_shared_sense,
    opposition,
)
from manli.english import DENIALS, closed_phrases
from manli.english.grammar import EXPECTING, IMPLIES, NEEDS_SAYING, OPPOSITES, REPORTING
from manli.facts import comparable, difference, digits_agree
from manli.text import ROOT

_LONGEST_SLOT = 3
"""Units that may stand in each other's place."""
_LONGEST_FRAME = 6
_DETAILS = ("ADJ", "ADV", "DET", "NOUN")
_GOVERNED = ("ccomp", "xcomp", "pcomp")


def items_in_gap(pairing: Pairing, gap: Gap, is_pure_copy: bool) -> Iterator[Item]:
    """`gap.old` lies in the copied sentence. A pure copy has no content word of its own."""
    if have_one_spelling(gap.old, gap.new):
        yield Item(gap.old, gap.new, "letters")
        return
    partners = pairing.partners
    there, new = ([unit for unit in side if unit.kind != "mark"] for side in (gap.old, gap.new))
    old = [unit for unit in there if unit not in partners]
    is_slot = max(len(there), len(new)) <= _LONGEST_SLOT and old == there
    has_old_words, has_new_words = (any(u.says_much for u in side) for side in (old, new))
    before, after = _neighbours(pairing, gap)
    is_small = not (has_old_words or has_new_words) and len(there) <= _LONGEST_SLOT + 1
    if not has_new_words and (reason := _swapped_phrase(old, new, after, is_small)):
        yield Item(old, [unit for unit in new if unit.phrase], "finding", reason)
    elif is_small and old == there and (reason := _lost_phrase(pairing, old, new)):
        has_own = any(unit.phrase and unit.phrase.kind == reason for unit in new)
        neighbours = [partners.get(unit, pairing.old[0]) for unit in after or before]
        stated = [unit for unit in old if unit.phrase]
        stated += neighbours if not stated or reason == "negation" and not has_own else []
        yield Item(stated, new if has_own else new + (after or before), "finding", reason)
    elif not has_new_words:
        if reason := _dropped(pairing, old):
            blamed = before * (reason == "exception") + new + after or before
            if reason == "hedge":
                blamed = [partners[unit] for unit in _governed(pairing, old)][:1]
            is_sure = is_pure_copy and not any(u.phrase and u not in partners for u in pairing.new)
            yield Item(old, blamed, "finding" if is_sure else "likely", reason)
        elif (
            is_slot
            and is_pure_copy
            and not has_old_words
            and any(_narrows(unit, old) for unit in new)
        ):
            yield Item(old, new, "doubtful", gap=gap)
    elif is_slot and has_old_words:
        yield from _replaced(pairing, gap, old, new)
    elif not has_old_words and all(u not in partners for u in new if u.says_much):
        is_detail = not old and len(new) <= 2 and all(u.word_class in _DETAILS for u in new)
        yield Item(old, new, "doubtful", gap=gap if is_detail else None)


def _narrows(unit: Unit, old: list[Unit]) -> bool:
    """Such as an added "only", or another preposition."""
    kind = unit.phrase.kind if unit.phrase else None
    is_swapped = kind in ("relation", "order", "exception") and any(each.phrase for each in old)
    return is_swapped or kind == "quantifier"


def _is_plain_copy(pairing: Pairing) -> bool:
    """Whether nothing else is turned round, so that an opposite is not just the converse."""
    partners = pairing.partners
    turning = (u for u in (*pairing.old, *pairing.new) if _denies(u) or u.key == "except")
    moved = sum(pairing.new[j].says_much for _, j in pairing.moved)
    return moved < 2 and all(unit in partners for unit in turning)


def _replaced(pairing: Pairing, gap: Gap, old: list[Unit], new: list[Unit]) -> Iterator[Item]:
    stated, claimed = ([unit for unit in side if unit.fact] for side in (old, new))
    words = content(old), content(new)
    if len(stated) == len(claimed) == 1 and not (words[0] or words[1]):
        one, other = stated[0].fact, claimed[0].fact
        assert one and other
        # A range may take its other end from elsewhere.
        is_end = not one.ends and any(digits_agree(replace(one, bound=""), e) for e in other.ends)
        if comparable(one, other) and not (is_end or digits_agree(one, other)):
            yield Item(stated, claimed, "finding", difference(one, other))
    elif stated and claimed and words[1] and not words[0]:
        # The digits may agree, while another word has taken the place of the unit.
        yield Item(stated, words[1], "doubtful", gap=gap)
    elif stated and not (claimed or words[0]) and _is_only_edit(pairing, gap):
        yield Item(old, new, "doubtful", gap=gap)
    elif _is_plain_copy(pairing) and (reason := opposition(*words)):
        yield Item(*words, "finding", reason)
    elif are_other_names(*words):
        yield Item(*words, "doubtful", "name", gap)
    elif words[0] and words[1] and not are_synonyms(*words, or_wider=True):
        # A name may stand for a description, which only the rest of the evidence can show.
        is_plain = not any(unit.is_name for unit in (*old, *new))
        forces = [closed_phrases([side[0].key, "to"]) for side in words]
        reason = "modal" if all(each[0].kind == "modal" for each in forces) else "content"
        if is_plain and _is_only_edit(pairing, gap) and lacks_a_shared_sense(gap.old, gap.new):
            yield Item(old, new, "finding", reason)
        elif not _comes_in_company(pairing, new):
            is_clean = is_plain and _is_clean_swap(pairing, old, new)
            yield Item(old, new, "doubtful", reason, gap if is_clean else None)


def _is_clean_swap(pairing: Pairing, old: list[Unit], new: list[Unit]) -> bool:
    """Whether the sentence still reads well with only this edit made."""
    has_moves = any(
        pairing.new[j].says_much and pairing.new[j] not in new for _, j in pairing.moved
    )
    return not has_moves and max(len(old), len(new)) <= 2 and len(old) == len(new)


def _is_only_edit(pairing: Pairing, gap: Gap) -> bool:
    """Whether the rest of the claim is one unbroken stretch of the sentence."""
    first, last = pairing.kept[0][0], pairing.kept[-1][0]
    others = [each for each in pairing.gaps() if each.at[1] != gap.at[1]]
    inner = [unit for each in others if first < each.at[0] <= last for unit in each.old]
    return all(u.kind == "mark" for u in (*inner, *(u for each in others for u in each.new)))


def _denies(unit: Unit) -> bool:
    is_negation = bool(
        unit.phrase and (unit.phrase.kind == "negation" or "not" in unit.key.split())
    )
    return is_negation or unit.lemma in DENIALS or unit.key.startswith("non-")


def _swapped_phrase(old: list[Unit], new: list[Unit], after: list[Unit], is_small: bool) -> str:
    """The kind of a closed phrase that has given way to one that does not follow from it."""
    before, now = ([unit.phrase for unit in side if unit.phrase] for side in (old, new))
    if (
        len(now) != 1
        or not before
        or not (len(before) == 1 and is_small or before[0].kind == "modal")
    ):
        return ""
    one, other = before[0], now[0]
    meanings = {one.meaning, other.meaning}
    if meanings in OPPOSITES:
        return "antonym"
    if "no," in meanings and one.kind == other.kind:
        return "negation"
    # Before a figure, these two are part of what it counts.
    if {old[0].key, new[0].key} == {"by", "to"} and after and after[0].fact:
        return after[0].fact.kind
    is_implied = any(other.senses & IMPLIES.get(sense, set()) for sense in one.senses)
    if (
        one.kind != other.kind
        or one.kind in ("relation", "hedge")
        or is_implied
        or one.may_mean(other)
    ):
        return ""
    is_denied_modal = one.kind == "negation" and all("not" in each.split() for each in meanings)
    return (
        ""
        if one.kind == "negation" and not is_denied_modal or "not" in meanings
        else "modal"
        if is_denied_modal
        else one.kind
    )


def _lost_phrase(pairing: Pairing, old: list[Unit], new: list[Unit]) -> str:
    """A negation that has come or gone, or a doubt that has gone."""
    before, now = ([unit.phrase for unit in side if unit.phrase] for side in (old, new))
    # A "No," that opens a reply denies the question, and not the rest of its sentence.
    here = [
        any(p.kind == "negation" and p.meaning != "no," for p in side) for side in (before, now)
    ]
    if here[0] != here[1]:
        in_place = {pair[here[0]] for pair in pairing.kept}
        other_side = pairing.new if here[0] else pairing.old
        is_said = any(_denies(u) for k, u in enumerate(other_side) if k not in in_place)
        is_joined = any(each.kind == "conjunction" for each in (*before, *now))
        return "" if is_said or is_joined else "negation"
    doubts = (p for p in before if p.kind == "hedge" or p.kind == "modal" and "might" in p.senses)
    is_said = any(
        u.phrase and u.phrase.kind in ("hedge", "modal") and u not in pairing.partners
        for u in pairing.new
    )
    return "" if is_said else next((phrase.kind for phrase in doubts), "")


def _dropped(pairing: Pairing, old: list[Unit]) -> str:
    """A condition or an exception, or a verb such as "suspects" that the rest hangs from."""
    partners = pairing.partners
    kept = {unit.last: unit for unit in pairing.old if unit in partners and unit.says_much}
    says_one = any(
        u.phrase and u.phrase.kind == "exception" and u not in partners for u in pairing.new
    )
    for unit in old[:-1]:
        if unit.phrase and unit.phrase.meaning in NEEDS_SAYING and not says_one:
            # It must qualify what the claim keeps, and be left out as a whole.
            parse = unit.parse
            top = parse.heads[unit.last] if parse.relations[unit.last] == "mark" else unit.last
            is_whole = kept.keys().isdisjoint([top, *parse.descendants(top)])
            if is_whole and not kept.keys().isdisjoint(parse.ancestors(top)[:2]):
                return "exception"
    return "hedge" if any(_governed(pairing, old)) else ""


def _governed(pairing: Pairing, old: list[Unit]) -> Iterator[Unit]:
    """Verbs that the claim states outright, and that in the source hang from one left out."""
    verbs = old[-_LONGEST_FRAME:] if len(old) <= 2 * _LONGEST_FRAME else []
    dropped = {
        u.last for u in verbs if u.word_class in ("VERB", "ADJ") and u.lemma not in REPORTING
    }
    is_future = any(u.lemma in EXPECTING or u.word_class == "AUX" and u.phrase for u in pairing.new)
    for unit in pairing.old:
        if unit.kind == "content" and (claimed := pairing.partners.get(unit)):
            relation = unit.parse.relations[unit.last]
            above = unit.parse.ancestors(unit.last)[: 1 + (relation == "pcomp")]
            is_stated = claimed.parse.heads[claimed.last] == ROOT
            # "Accused of stealing" governs its verb, and "left before eating" does not.
            if relation == "pcomp" and unit.parse.lemmas[above[0]] not in ("of", "with"):
                continue
            is_expected = relation == "dobj" and unit.parse.lemmas[above[0]] in EXPECTING
            is_governed = relation in _GOVERNED and is_stated or is_expected and not is_future
            if is_governed and not dropped.isdisjoint(above):
                yield unit


def _comes_in_company(pairing: Pairing, new: list[Unit]) -> bool:
    """Whether a word is from another sentence that the claim has more from, so no mere swap."""

    def root(unit: Unit) -> int:
        return [unit.last, *unit.parse.ancestors(unit.last)][-1]

    partners = pairing.partners
    theirs = {root(partners[unit]) for unit in new if unit.says_much and unit in partners}
    others = (partners[u] for u in pairing.new if u.says_much and u in partners and u not in new)
    return any(root(unit) in theirs for unit in others)


def _neighbours(pairing: Pairing, gap: Gap) -> tuple[list[Unit], list[Unit]]:
    """The nearest word of the claim on each side, to point at for something that it leaves out."""
    before = [unit for unit in pairing.new[: gap.at[1]] if unit.says_much][-1:]
    after = [unit for unit in pairing.new[gap.at[1] + len(gap.new) :] if unit.says_much][:1]
    return before or pairing.new[:1] * (not after), after
