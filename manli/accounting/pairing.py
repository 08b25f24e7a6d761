"""Which units of two aligned texts are one and the same, and what lies between those in order."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from manli.accounting.letters import is_respelt
from manli.accounting.units import Unit, units_of
from manli.alignment import Alignment
from manli.derived.order import unmoved
from manli.facts import Fact
from manli.text import Span

Agree = Callable[[Fact, Fact], bool]

_WORTH = {"fact": 1.2, "content": 1.0, "closed": 0.5, "small": 0.3, "mark": 0.15}
_LINKED, _IN_A_ROW = 0.3, 0.35


class Gap(NamedTuple):
    """The units between two kept pairs, some of which may have moved. `at` is where each starts."""

    old: list[Unit]
    new: list[Unit]
    at: tuple[int, int]


@dataclass(frozen=True)
class Pairing:
    old: list[Unit]
    new: list[Unit]
    kept: list[tuple[int, int]]
    """The heaviest pairs that are in the same order on both sides."""
    moved: list[tuple[int, int]]
    weights: dict[tuple[int, int], float]
    """Of every pair that could be made."""

    @staticmethod
    def of(alignment: Alignment, agree: Agree) -> "Pairing":
        old, new = units_of(alignment.source), units_of(alignment.target)
        return Pairing(old, new, [], [], _weights(old, new, alignment, agree)).within((0, len(old)))

    def within(self, home: Span) -> "Pairing":
        """Paired with these old units first. What comes from elsewhere counts as moved."""
        weights, inside = self.weights, range(*home)
        pairs = sorted((p for p in weights if p[0] in inside), key=lambda p: (p[0], -p[1]))
        in_order = unmoved([j for _, j in pairs], [weights[pair] for pair in pairs])
        kept = sorted(pairs[k] for k in in_order)
        olds, news = {i for i, _ in kept}, {j for _, j in kept}
        moved = []
        for i, j in sorted(
            weights, key=lambda p: (p[0] not in inside, -weights[p], abs(p[0] - p[1]))
        ):
            # A small word has moved only in company. Alone, it is dropped here and added there.
            is_alone = weights.keys().isdisjoint([(i - 1, j - 1), (i + 1, j + 1)])
            is_slight = self.old[i].kind in ("small", "mark") or _is_relation(self.old[i])
            can_move = not (is_slight and is_alone) if i in inside else self.old[i].says_much
            if can_move and i not in olds and j not in news:
                moved.append((i, j))
                olds.add(i)
                news.add(j)
        return Pairing(self.old, self.new, kept, sorted(moved), weights)

    @cached_property
    def partners(self) -> dict[Unit, Unit]:
        """Of the units of both sides."""
        pairs = [(self.old[i], self.new[j]) for i, j in (*self.kept, *self.moved)]
        return {**dict(pairs), **{new: old for old, new in pairs}}

    def gaps(self) -> Iterator[Gap]:
        i = j = 0
        for next_i, next_j in (*self.kept, (len(self.old), len(self.new))):
            if next_i > i or next_j > j:
                yield Gap(self.old[i:next_i], self.new[j:next_j], (i, j))
            i, j = next_i + 1, next_j + 1


def runs(pairs: list[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    """The pairs that follow each other on both sides, in the old order."""
    found: list[list[tuple[int, int]]] = []
    for i, j in sorted(pairs):
        if found and found[-1][-1] == (i - 1, j - 1):
            found[-1].append((i, j))
        else:
            found.append([(i, j)])
    return found


def _is_relation(unit: Unit) -> bool:
    return bool(unit.phrase and unit.phrase.kind == "relation")


def _weights(
    old: list[Unit], new: list[Unit], alignment: Alignment, agree: Agree
) -> dict[tuple[int, int], float]:
    by_key = defaultdict(list)
    for i, unit in enumerate(old):
        for key in _keys(unit):
            by_key[key].append(i)
    old_at, new_at = (
        {t: k for k, u in enumerate(us) for t in range(*u.tokens)} for us in (old, new)
    )
    linked = {(old_at[i], new_at[j]) for i, j in alignment.links}
    pairs = {
        (i, j)
        for j, unit in enumerate(new)
        for key in _keys(unit)
        for i in by_key[key]
        if _may_pair(old[i], unit, agree)
    }
    pairs |= {
        (i, j)
        for i, j in linked
        if not (old[i].fact or new[j].fact or (old[i].phrase and new[j].phrase))
        and is_respelt(old[i].letters, new[j].letters)
    }
    return {
        (i, j): _WORTH[new[j].kind]
        * (1 - 0.1 * (old[i].key != new[j].key))
        * (
            1
            + _LINKED * ((i, j) in linked)
            + _IN_A_ROW * (((i - 1, j - 1) in pairs) + ((i + 1, j + 1) in pairs))
        )
        for i, j in pairs
    }


def _keys(unit: Unit) -> set[tuple[str, str]]:
    keys = {("letters", unit.letters.lower())}
    if unit.fact:
        return keys | {("fact", "")}
    if unit.phrase:
        return keys | {("meaning", unit.phrase.meaning)}
    return keys | ({("lemma", unit.lemma)} if unit.kind == "content" else set())


def _may_pair(old: Unit, new: Unit, agree: Agree) -> bool:
    if old.fact and new.fact:
        return agree(old.fact, new.fact) or old.letters == new.letters
    if old.phrase and new.phrase:
        return old.phrase.may_mean(new.phrase)
    if old.fact or new.fact:
        return old.letters == new.letters
    # Two names that share a lemma, such as Williams and William, are two names.
    return old.key == new.key or not (old.is_name and new.is_name)
