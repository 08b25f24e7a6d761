"""Equal sentences whose partners are beyond doubt. They are settled before any costly work."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence

_DOUBTFUL_REPEATS = 2
_NEARBY, _SHUFFLED = 10, 5
"""Where so many of the sentences nearby are out of order, the order says nothing."""


def settled_pairs(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """The new sentence for each old one whose equal is beyond doubt."""
    if old == new:
        return {k: k for k in range(len(old))}
    in_old, in_new = Counter(old), Counter(new)

    def is_unique(i: int) -> bool:
        return in_old[old[i]] == in_new[old[i]] == 1

    in_order: dict[int, int] = {}
    settled: dict[int, int] = {}
    for i, j, size in _equal_runs(old, new):
        start, end = i, i + size
        in_order.update((k, k - i + j) for k in range(start, end))
        # Next to a difference, a repeated sentence may belong with another of its copies.
        for _ in range(_DOUBTFUL_REPEATS):
            start += start < end and not is_unique(start)
            end -= start < end and not is_unique(end - 1)
        settled.update((k, k - i + j) for k in range(start, end))
    place = {text: j for j, text in enumerate(new)}
    twins = {i: place[text] for i, text in enumerate(old) if is_unique(i)}
    # One sentence out of order may be a changed one that now reads like another. Two have moved.
    settled |= {
        i: j for i, j in twins.items() if twins.get(i - 1) == j - 1 or twins.get(i + 1) == j + 1
    }
    return settled | _shuffled(old, new, in_order, settled)


def _equal_runs(old: Sequence[str], new: Sequence[str]) -> Iterable[tuple[int, int, int]]:
    from rapidfuzz.distance import Levenshtein

    numbers = {text: number for number, text in enumerate(dict.fromkeys([*old, *new]))}
    first, second = ([numbers[text] for text in side] for side in (old, new))
    # With a hint, the search keeps to a band that widens only as far as the versions differ.
    edits = Levenshtein.editops(first, second, score_hint=1)
    return ((run.a, run.b, run.size) for run in edits.as_matching_blocks())


def _shuffled(
    old: Sequence[str], new: Sequence[str], in_order: dict[int, int], settled: dict[int, int]
) -> dict[int, int]:
    """The equal sentences of stretches that were put in another order, as by sorting."""
    strays = equal_pairs(old, new, in_order | settled)
    places = sorted(strays)
    return {
        i: j
        for i, j in (in_order | strays).items()
        if i not in settled
        and bisect_right(places, i + _NEARBY) - bisect_left(places, i - _NEARBY) >= _SHUFFLED
    }


def equal_pairs(old: Sequence[str], new: Sequence[str], taken: dict[int, int]) -> dict[int, int]:
    """Equal sentences that are not `taken`. Copies are paired in runs, or else in their order."""
    free = set(range(len(new))) - set(taken.values())
    copies: dict[str, deque[int]] = defaultdict(deque)
    for j in sorted(free):
        copies[new[j]].append(j)
    pairs: dict[int, int] = {}
    for i, text in enumerate(old):
        if i in taken:
            continue
        j, waiting = pairs.get(i - 1, -2) + 1, copies.get(text)
        if j not in free or new[j] != text:
            while waiting and waiting[0] not in free:
                waiting.popleft()
            if not waiting:
                continue
            j = waiting[0]
        pairs[i] = j
        free.remove(j)
    return pairs
