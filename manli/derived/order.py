"""Which things kept their order, when some have moved."""

from bisect import bisect_left
from collections.abc import Sequence


def unmoved(places: Sequence[int], weights: Sequence[float]) -> set[int]:
    """The indices of the heaviest subsequence whose places rise. Places differ; weights are > 0."""
    # The ends of the subsequences that no other beats: a later place has a greater total.
    ends: list[int] = []
    totals: list[float] = []
    lasts: list[int] = []
    before: list[int] = []
    for index, (place, weight) in enumerate(zip(places, weights, strict=True)):
        at = beaten = bisect_left(ends, place)
        total = weight + (totals[at - 1] if at else 0)
        before.append(lasts[at - 1] if at else -1)
        while beaten < len(ends) and totals[beaten] <= total:
            beaten += 1
        ends[at:beaten], totals[at:beaten], lasts[at:beaten] = [place], [total], [index]
    found, index = set(), lasts[-1] if lasts else -1
    while index >= 0:
        found.add(index)
        index = before[index]
    return found
