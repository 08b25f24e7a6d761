"""The edits that lead from evidence to a claim, as far as rules can settle them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from manli.accounting.claim_rules import items_in_gap
from manli.accounting.entries import Item
from manli.accounting.pairing import Gap, Pairing, runs
from manli.accounting.roles import swapped_roles
from manli.accounting.showing import alone
from manli.accounting.units import Unit
from manli.alignment import Alignment
from manli.facts import Fact, comparable, difference, digits_agree, follows
from manli.text import Span

_LEAST_COPIED = 0.55
_MOST_NEW_WORDS = 2
_BOUNDS = ("above", "below", "at least", "at most")
_RECKONED = re.compile(r"(?i)[2-9]|(?:\w+ )?\d{1,3}[ -]years?|\d{1,3}(?:st|nd|rd|th)(?: century)?")


@dataclass(frozen=True)
class ClaimEdits:
    pairing: Pairing
    items: list[Item]
    """Every unit of the claim that says much is in one at least."""
    home: Span | None
    """The units of the sentence that the claim nearly copies, if there is one."""

    @property
    def findings(self) -> list[Item]:
        return [item for item in self.items if item.standing == "finding"]

    def shown_alone(self, item: Item) -> tuple[str, str]:
        """The copied sentence, and a short stretch of it with just this edit made."""
        assert item.gap and self.home
        sentence = self.pairing.old[slice(*self.home)]
        start = item.gap.at[0] - self.home[0]
        _, edited = alone(sentence, start, start + len(item.gap.old), item.gap.new)
        return sentence[0].parse.phrase((sentence[0].tokens[0], sentence[-1].tokens[1])), edited


def edits_of_claim(
    alignment: Alignment, homes: Sequence[int], is_stated: Callable[[Fact], bool]
) -> ClaimEdits:
    """`homes` numbers the sentence of each source token. `is_stated` looks beyond the alignment."""
    pairing = Pairing.of(alignment, follows)
    home = _home(pairing, homes)
    items: list[Item] = []
    if home:
        pairing = pairing.within(home)
        is_pure = all(unit in pairing.partners for unit in pairing.new if unit.says_much)
        items += swapped_roles(pairing)
        for gap in pairing.gaps():
            items += items_in_gap(pairing, _cut(gap, home), is_pure)
    blamed = {unit for item in items if item.standing == "finding" for unit in item.new}
    items += _unstated_facts(pairing, blamed, is_stated, is_copy=home is not None)
    return ClaimEdits(pairing, [*items, *_the_rest(pairing, items)], home)


def _home(pairing: Pairing, homes: Sequence[int]) -> Span | None:
    def weight(unit: Unit) -> float:
        return 1 if unit.says_much else 0 if unit.kind == "mark" else 0.5

    sentences = [homes[unit.last] for unit in pairing.old]
    copied: Counter[int] = Counter()
    for i, j in (*pairing.kept, *pairing.moved):
        copied[sentences[i]] += weight(pairing.new[j])  # type: ignore[assignment]
    if not copied:
        return None
    ((best, share),) = copied.most_common(1)
    there = {j for i, j in (*pairing.kept, *pairing.moved) if sentences[i] == best}
    own = sum(unit.says_much for j, unit in enumerate(pairing.new) if j not in there)
    total = sum(map(weight, pairing.new))
    if own > _MOST_NEW_WORDS or share < min(_LEAST_COPIED * total, max(total - 1, 0.5)):
        return None
    start, end = sentences.index(best), len(sentences) - sentences[::-1].index(best)
    # A question states nothing that a claim could copy.
    return None if pairing.old[end - 1].key == "?" else (start, end)


def _cut(gap: Gap, home: Span) -> Gap:
    start = min(max(gap.at[0], home[0]), home[1])
    old = gap.old[start - gap.at[0] : max(home[1] - gap.at[0], 0)]
    return Gap(old, gap.new, (start, gap.at[1]))


def _unstated_facts(
    pairing: Pairing, blamed: set[Unit], is_stated: Callable[[Fact], bool], is_copy: bool
) -> Iterator[Item]:
    """No judge can excuse a literal that the source lacks."""
    partners = pairing.partners
    for j, unit in enumerate(pairing.new):
        fact = unit.fact
        if not fact or unit in partners or unit in blamed or fact.vague:
            continue
        if any(old.fact and digits_agree(old.fact, fact) for old in pairing.old) or is_stated(fact):
            continue
        is_spelt_out = fact.kind == "number" and not any(map(str.isdigit, fact.text))
        if is_spelt_out or not is_copy and _may_be_reckoned(fact):
            continue
        near = min(pairing.kept, key=lambda pair: abs(pair[1] - j), default=(0, 0))[0]
        rivals = [
            (abs(i - near), i)
            for i, old in enumerate(pairing.old)
            if old.fact
            and old not in partners
            and not old.fact.vague
            and comparable(old.fact, fact)
        ]
        if rivals and (rival := pairing.old[min(rivals)[1]]).fact:
            yield Item([rival], [unit], "finding", difference(rival.fact, fact))
        else:
            yield Item([], [unit], "finding", fact.kind)


def _may_be_reckoned(fact: Fact) -> bool:
    """A bound, a small count, an age or a century is an inference, and no copy of a literal."""
    return fact.kind != "literal" and bool(fact.bound in _BOUNDS or _RECKONED.fullmatch(fact.text))


def _the_rest(pairing: Pairing, items: list[Item]) -> Iterator[Item]:
    taken = {unit for item in items if item.standing != "likely" for unit in item.new}
    partners = pairing.partners
    pairs = [(i, j) for i, j in (*pairing.kept, *pairing.moved) if pairing.new[j] not in taken]

    def standing(pair: tuple[int, int]) -> str:
        old, new = pairing.old[pair[0]], pairing.new[pair[1]]
        return "letters" if old.key == new.key else "fact" if new.fact or new.phrase else "likely"

    for run in runs(pairs):
        for kind, same_kind in groupby(run, standing):
            olds, news = zip(*((pairing.old[i], pairing.new[j]) for i, j in same_kind), strict=True)
            if any(unit.kind != "mark" for unit in news):
                yield Item(list(olds), list(news), kind)  # type: ignore[arg-type]
    for is_left, units in groupby(pairing.new, lambda u: u not in partners and u not in taken):
        if is_left and (left := [unit for unit in units if unit.kind != "mark"]):
            yield Item([], left, "doubtful" if any(u.says_much for u in left) else "likely")
