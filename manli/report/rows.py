"""What the page shows about one pair, and how its links compare with the gold."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from manli.alignment import Alignment, Link
from manli.errors import InputError


class Absence(Protocol):
    """A link that was not made. Its ``str`` says why."""

    @property
    def link(self) -> Link: ...


@dataclass(frozen=True)
class Row:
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


class Comparison(NamedTuple):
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


def compare(row: Row) -> Comparison | None:
    """None when the row has no gold links. A skipped pair misses all of them."""
    if row.gold is None:
        return None
    gold, found = set(row.gold), set()
    allowed = gold.union(row.possible or ())
    if row.alignment is not None:
        found = set(row.alignment.links)
        n, m = len(row.alignment.source), len(row.alignment.target)
        for i, j in allowed:
            if not (0 <= i < n and 0 <= j < m):
                raise InputError(
                    f"pair {row.id!r}: the gold link {i}-{j} is outside its {n} by {m} tokens"
                )
    return Comparison(sorted(found & gold), sorted(gold - found), sorted(found - allowed))
