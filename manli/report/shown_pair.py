"""What the page shows about one pair, and how its links compare with the gold."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from manli.alignment import Alignment, Link
from manli.errors import InputError

if TYPE_CHECKING:
    from manli.decoders.why_not import Absence


@dataclass(frozen=True)
class ShownPair:
    """One pair on the page: its alignment, or the error for which it was skipped."""

    id: str
    alignment: Alignment | None = None
    error: str | Exception | None = None
    gold: Collection[Link] | None = None
    """The links that should be found."""
    possible: Collection[Link] | None = None
    """Further links that count as neither wrong nor missed."""
    label: object = None
    absences: Sequence[Absence] = ()


class GradedLinks(NamedTuple):
    right: list[Link]
    missed: list[Link]
    wrong: list[Link]

    @property
    def errors(self) -> int:
        return len(self.missed) + len(self.wrong)

    @property
    def f1(self) -> float:
        right = 2 * len(self.right)
        return right / (right + self.errors) if self.errors else 1.0


def grade_links(pair: ShownPair) -> GradedLinks | None:
    """None when the pair has no gold links. A skipped pair misses all of them."""
    if pair.gold is None:
        return None
    gold, found = set(pair.gold), set()
    allowed = gold.union(pair.possible or ())
    if pair.alignment is not None:
        found = set(pair.alignment.links)
        n, m = len(pair.alignment.source), len(pair.alignment.target)
        for i, j in allowed:
            if not (0 <= i < n and 0 <= j < m):
                raise InputError(
                    f"pair {pair.id!r}: the gold link {i}-{j} is outside its {n} by {m} tokens"
                )
    return GradedLinks(sorted(found & gold), sorted(gold - found), sorted(found - allowed))
