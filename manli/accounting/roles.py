"""Words that are all still there, but have changed places."""

from collections.abc import Iterator
from itertools import combinations

from manli.accounting.entries import Item
from manli.accounting.pairing import Pairing, runs
from manli.accounting.units import Unit, around
from manli.english import ARTICLES, SYMMETRIC_VERBS
from manli.english.grammar import ALWAYS_MUTUAL
from manli.facts import comparable, difference
from manli.text import Span

_LONGEST_PARTY = 4
_MOST_RUNS = 12
_SEPARATORS = {",", ";", "and", "or", "nor", "&", "/", "(", ")", ":", "-"}
_NOMINAL = {"NOUN", "PROPN", "PRON"}
_Run = list[tuple[int, int]]


def swapped_roles(pairing: Pairing) -> list[Item]:
    items = []
    for one, other, is_harmless in _exchanges(pairing):
        is_fact = one[-1].fact and other[-1].fact
        reason = difference(one[-1].fact, other[-1].fact) if is_fact else "role"  # type: ignore[arg-type]
        for old, instead in () if is_harmless else ((one, other), (other, one)):
            items.append(Item(old, [pairing.partners[unit] for unit in instead], "finding", reason))
    return items or list(_reversals(pairing))


def put_back(pairing: Pairing) -> list[tuple[Span, str]]:
    """Replacements in the new text that undo a harmless exchange, which would mislead a judge."""
    for one, other, is_harmless in _exchanges(pairing):
        if is_harmless:
            first, second = (around([pairing.partners[u] for u in side]) for side in (other, one))
            assert first and second
            string = pairing.new[0].parse.string
            return [(first, string[slice(*second)]), (second, string[slice(*first)])]
    return []


def _exchanges(pairing: Pairing) -> Iterator[tuple[list[Unit], list[Unit], bool]]:
    """A ... B has become B ... A, with nothing else changed between them."""
    found = runs([*pairing.kept, *pairing.moved])
    if not pairing.moved or len(found) > _MOST_RUNS:
        return
    for first, second in combinations(found, 2):
        old_between = pairing.old[first[-1][0] + 1 : second[0][0]]
        new_between = pairing.new[second[-1][1] + 1 : first[0][1]]
        before, now = _but_articles(old_between), _but_articles(new_between)
        is_same = len(before) == len(now) and all(
            one.key == other.key or one.lemma == other.lemma
            for one, other in zip(before, now, strict=True)
        )
        if now and is_same:
            one, other = (_party(pairing, run) for run in (first, second))
            if one and other and _are_alike(one[-1], other[-1]):
                yield one, other, _may_change_places(one[-1], other[-1], old_between)


def _but_articles(units: list[Unit]) -> list[Unit]:
    return [unit for unit in units if unit.key not in ARTICLES]


def _party(pairing: Pairing, run: _Run) -> list[Unit]:
    units = [pairing.old[i] for i, _ in run]
    named = [u for u in units if u.says_much or u.word_class == "PRON"]
    return named if len(named) <= _LONGEST_PARTY else []


def _are_alike(one: Unit, other: Unit) -> bool:
    if one.fact or other.fact:
        return bool(one.fact and other.fact and comparable(one.fact, other.fact))
    classes = {"PROPN" if unit.is_name else unit.word_class for unit in (one, other)}
    return len(classes) == 1 or classes <= _NOMINAL


def _may_change_places(party: Unit, other: Unit, between: list[Unit]) -> bool:
    """The items of a list, and the sides of "is" or "meets"."""
    words = _but_articles(between)
    others = [unit for unit in words if unit.key not in _SEPARATORS]
    if len(others) < len(words) and all(_are_alike(party, unit) for unit in others):
        return True
    lemmas = {u.lemma for u in others if u.parse.relations[u.last] != "aux"} - {"be", "with", "to"}
    if any(unit.parse.relations[unit.last] == "poss" for unit in (party, other)):
        return False
    are_peers = all(unit.is_name or unit.word_class == "PRON" for unit in (party, other))
    mutual = SYMMETRIC_VERBS if are_peers else ALWAYS_MUTUAL
    return bool(others) and lemmas <= mutual and others[0].word_class in ("VERB", "AUX")


def _reversals(pairing: Pairing) -> Iterator[Item]:
    """Who does it and to whom have changed, as when only the verb is made passive."""
    partners = pairing.partners
    for verb in pairing.new:
        if verb.word_class != "VERB" or verb not in partners or verb.lemma in SYMMETRIC_VERBS:
            continue
        now, before = _parties(verb, pairing.new), _parties(partners[verb], pairing.old)
        if len(now) == len(before) == 2 and all(
            partners.get(now[role]) is before[not role] for role in (True, False)
        ):
            yield from (Item([before[role]], [now[role]], "finding", "role") for role in now)


def _parties(verb: Unit, units: list[Unit]) -> dict[bool, Unit]:
    """True for the one that acts, and False for the one acted on."""
    text, found = verb.parse, {}
    for child in text.children[verb.last]:
        relation = text.relations[child]
        if relation in ("nsubj", "agent", "dobj", "nsubjpass"):
            token = next(iter(text.children[child]), child) if relation == "agent" else child
            found[relation in ("nsubj", "agent")] = token
    return {r: u for r, token in found.items() for u in units if u.tokens[0] <= token <= u.last}
