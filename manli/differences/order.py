"""Two sequences merged into one: the new order, with each deleted thing where it stood."""

from collections.abc import Sequence
from typing import NamedTuple

from manli.derived.order import unmoved
from manli.differences.match import Match
from manli.text import Span


class Step(NamedTuple):
    """A match, or one thing that only one version has."""

    old: Span | None
    new: Span | None
    moved: bool = False

    @property
    def stays(self) -> bool:
        return bool(self.old and self.new) and not self.moved


def in_order(sizes: Span, matches: Sequence[Match], weights: Sequence[float]) -> list[Step]:
    """The matches are sorted. The heaviest chain of them that keeps its order has not moved."""
    staying = unmoved([match.new[0] for match in matches], weights)
    steps = [Step(*match, k not in staying) for k, match in enumerate(matches)]
    # Each step with the new place that it stands at, or just before.
    placed = [(match.new[0], step) for match, step in zip(matches, steps, strict=True)]
    in_new = {j for match in matches for j in range(*match.new)}
    placed += [(j, Step(None, (j, j + 1))) for j in range(sizes[1]) if j not in in_new]
    in_old = {i: k for k, match in enumerate(matches) for i in range(*match.old)}
    deleted, place = [], 0
    for i in range(sizes[0]):
        if i not in in_old:
            deleted.append((place, Step((i, i + 1), None)))
        elif in_old[i] in staying:
            place = matches[in_old[i]].new[1]
    return [step for _, step in sorted([*deleted, *placed], key=lambda item: item[0])]
