"""The edits of a revision, each settled, found or left to the judge. No edit is left out."""

from collections.abc import Iterator

from manli.accounting.entries import Item, Standing
from manli.accounting.letters import is_respelt
from manli.accounting.pairing import Gap, Pairing, runs
from manli.accounting.roles import swapped_roles
from manli.accounting.units import Unit
from manli.accounting.words import (
    are_other_names,
    are_synonyms,
    content,
    have_one_spelling,
    lacks_a_shared_sense,
    opposition,
)
from manli.english.grammar import OPPOSITES, PERSONS, RELATIVES
from manli.english.words import BE, DO, HAVE
from manli.facts import comparable, difference

_TENSES = {"VBD": "past", "VBZ": "present", "VBP": "present"}
_RELATIONS = {"via", "in"}
"""Senses by which a word of time, such as "by", may be a plain preposition."""
_MODIFIERS = ("ADJ", "NOUN", "PROPN")


def items_of(pairing: Pairing) -> list[Item]:
    partners = pairing.partners
    lost, added = ([u for u in side if u not in partners] for side in (pairing.old, pairing.new))
    is_rebuilt = bool(pairing.moved) or any(u.kind != "mark" for u in (*lost, *added))
    items = [
        item
        for i, j in (*pairing.kept, *pairing.moved)
        if (item := _of_pair(pairing.old[i], pairing.new[j], is_rebuilt))
    ]
    items += swapped_roles(pairing) or [
        Item(
            [pairing.old[i] for i, _ in run],
            [pairing.new[j] for _, j in run],
            _of_move(pairing, run),
            _moved_reason(pairing, run),
        )
        for run in runs(pairing.moved)
    ]
    for gap in pairing.gaps():
        old, new = ([u for u in side if u not in partners] for side in (gap.old, gap.new))
        if have_one_spelling(old, new):
            items.append(Item(old, new, "letters"))
        elif old or new:
            items += _of_gap(pairing, gap, old, new, lost, added)
    return items


def _of_pair(old: Unit, new: Unit, is_rebuilt: bool) -> Item | None:
    if old.text == new.text:
        return None
    standing: Standing = "likely"
    if old.letters == new.letters:
        standing = "letters"
    elif old.fact:
        standing = "fact"
    elif old.key == new.key:
        standing = _of_case(old, new)
    elif is_respelt(old.letters, new.letters):
        standing = "letters"
    elif old.phrase and new.phrase:
        standing = "doubtful" if old.phrase.kind in ("modal", "negation") else "likely"
        standing = "fact" if old.phrase.meaning == new.phrase.meaning else standing
    elif _differ_in_tense(old, new) or old.word_class == new.word_class in ("ADJ", "NOUN"):
        # By itself, another tense, number or degree is the whole point of the edit.
        standing = "doubtful" if is_rebuilt else "finding"
    return Item([old], [new], standing)


def _of_case(old: Unit, new: Unit) -> Standing:
    """Capitals throughout may make an acronym, and one in mid-sentence a name."""
    if any(unit.parse.string.isupper() for unit in (old, new)):
        return "letters"
    if old.letters[1:] != new.letters[1:]:
        return "doubtful"
    opens = any(_opens_sentence(unit) for unit in (old, new))
    return "letters" if opens else "likely"


def _opens_sentence(unit: Unit) -> bool:
    return unit.parse.string[: unit.chars[0]].rstrip(" \"'“‘([")[-1:] in ("", *".!?:")


def _differ_in_tense(old: Unit, new: Unit) -> bool:
    return {_TENSES.get(unit.parse.tags[unit.last]) for unit in (old, new)} == {"past", "present"}


def _of_move(pairing: Pairing, run: list[tuple[int, int]]) -> Standing:
    """A "not" or an "only" that moves by itself has another scope."""
    units = [pairing.new[j] for _, j in run]
    if any(unit.says_much for unit in units):
        return "doubtful"
    return "likely" if _moved_reason(pairing, run) == "content" else "finding"


def _moved_reason(pairing: Pairing, run: list[tuple[int, int]]) -> str:
    units = [pairing.new[j] for _, j in run]
    scoping = [u.phrase.kind for u in units if u.phrase and _has_scope(u)]
    is_alone = not any(unit.says_much for unit in units)
    # Where the words round it moved too, as in a passive, it has only been left behind.
    is_left_behind = any(pairing.new[j].says_much for _, j in pairing.moved)
    return scoping[0] if scoping and is_alone and not is_left_behind else "content"


def _has_scope(unit: Unit) -> bool:
    return bool(unit.phrase and (unit.phrase.kind in ("negation", "modal") or unit.key == "only"))


def _of_gap(
    pairing: Pairing,
    gap: Gap,
    old: list[Unit],
    new: list[Unit],
    lost: list[Unit],
    added: list[Unit],
) -> Iterator[Item]:
    facts = list(_of_facts(*([u for u in side if u.fact] for side in (old, new))))
    yield from facts
    blamed = {unit for item in facts for unit in (*item.old, *item.new)}
    old, new = ([u for u in side if u not in blamed] for side in (old, new))
    if not (old or new):
        return
    after = pairing.new[gap.at[1] + len(gap.new) :][:1]
    words = [u for u in old if u.says_much], [u for u in new if u.says_much]
    # Words that are lost in one place may be made up for in another.
    is_made_up = any(
        u.says_much or u.phrase for u in (lost if words[1] else added) if u not in (*old, *new)
    )
    if reason := _closed_change(old, new, after, bool(words[0] or words[1]), lost, added):
        yield Item(old, new, "finding", reason)
    elif not (words[0] or words[1]):
        standing, reason = _of_small_words(old, new, after, bool(pairing.moved))
        yield Item(
            old, new, standing, reason, gap if standing == "doubtful" and old and new else None
        )
    elif any(u.phrase and u.phrase.kind == "negation" for u in (*old, *new)):
        yield Item(old, new, "doubtful", "negation")
    elif are_other_names(*words):
        yield Item(old, new, "finding", "name")
    elif not pairing.moved and (reason := opposition(content(old), content(new))):
        yield Item(old, new, "finding", reason)
    elif not pairing.moved and lacks_a_shared_sense(gap.old, gap.new):
        yield Item(old, new, "finding")
    elif not (old and new and words[0] and words[1]):
        only = words[0] or words[1]
        is_faced = any(u.phrase or u.word_class == "PRON" for u in (new if words[0] else old))
        is_detail = all(unit.word_class in _MODIFIERS for unit in only)
        reason = "name" if all(unit.is_name for unit in only) else "content"
        is_found = is_detail and not (is_faced or is_made_up)
        yield Item(
            old, new, "finding" if is_found else "doubtful", reason, None if is_made_up else gap
        )
    else:
        is_plain = not any(u.phrase and u.phrase.kind != "relation" for u in (*old, *new))
        yield Item(old, new, "likely" if is_plain and are_synonyms(*words) else "doubtful", gap=gap)


def _of_facts(old: list[Unit], new: list[Unit]) -> Iterator[Item]:
    """No judge can excuse a literal. A word such as "one" or "first" may count nothing."""
    left = list(new)
    for one in old:
        assert one.fact
        rivals = [u for u in left if u.fact and (comparable(one.fact, u.fact) or not u.fact.vague)]
        if rivals and (fact := rivals[0].fact):
            left.remove(rivals[0])
            yield Item([one], rivals[:1], "finding", difference(one.fact, fact))
        elif not one.fact.vague:
            yield Item([one], [], "finding", one.fact.kind)
    yield from (Item([], [u], "finding", u.fact.kind) for u in left if u.fact and not u.fact.vague)


def _closed_change(
    old: list[Unit],
    new: list[Unit],
    after: list[Unit],
    has_words: bool,
    lost: list[Unit],
    added: list[Unit],
) -> str | None:
    """The kind of a closed phrase that has changed, come or gone, unless other words may say it."""
    before, now = ([u.phrase for u in side if u.phrase] for side in (old, new))
    for one in before:
        for other in now:
            if one.may_mean(other):
                continue
            kinds = {one.kind, other.kind}
            if {one.meaning, other.meaning} in OPPOSITES and not has_words:
                return "antonym"
            if kinds == {"modal", "negation"}:
                return "negation"
            if kinds == {"relation"} or (
                kinds == {"conjunction"} and "but" in (one.meaning, other.meaning)
            ):
                # Before a figure, "by" and "to" are part of what it counts.
                if not has_words and after and after[0].fact and after[0].fact.kind == "number":
                    return "number"
            elif len(kinds) == 1 or not has_words and "conjunction" not in kinds:
                return min(kinds, key="relation".__eq__) if one.kind == "relation" else one.kind
    for phrases, others, opposite in ((before, now, added), (now, before, lost)):
        for phrase in phrases:
            is_idle = (
                phrase.kind == "relation"
                or len(phrase.senses & _RELATIONS)
                or phrase.meaning in ("and", "but")
            )
            is_said = any(u.says_much or u.phrase and u.phrase.kind != "relation" for u in opposite)
            if not (is_idle or is_said or any(map(phrase.may_mean, others))):
                return phrase.kind
    return None


def _of_small_words(
    old: list[Unit], new: list[Unit], after: list[Unit], is_reordered: bool
) -> tuple[Standing, str]:
    persons = [{PERSONS[u.key] for u in side if u.key in PERSONS} for side in (old, new)]
    keys = {unit.key for unit in old} ^ {unit.key for unit in new}
    if all(persons) and persons[0] != persons[1]:
        return "finding", "role"
    # A comma decides whether "who ..." picks some out, or describes them all.
    if "?" in keys or (keys == {","} and after and after[0].key in RELATIVES):
        return "finding", "content"
    if len(old) == len(new) == 1 and not is_reordered and _differ_in_tense(old[0], new[0]):
        return "finding", "content"
    if len(old) == len(new) == 1 and (one := old[0].phrase) and (other := new[0].phrase):
        return "likely" if one.kind == "relation" and one.may_mean(other) else "doubtful", "content"
    says_more = any(
        u.phrase
        and u.phrase.meaning != "and"
        or u.kind == "small"
        and u.word_class not in ("DET", "PART", "SCONJ")
        for u in (*old, *new)
        if u.key not in BE | DO | HAVE and u.key not in (*RELATIVES, "that")
    )
    return "doubtful" if says_more else "likely", "content"
