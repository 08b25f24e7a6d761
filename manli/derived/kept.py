"""The tokens that an editor would leave alone. All the others are part of a change."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from rapidfuzz.distance import LCSseq

from manli.derived.order import unmoved
from manli.text import Text

_MINOR_CLASSES = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"})
_MINOR_WEIGHT = 0.4
_LONGEST_STRAY = 2

_Run = list[tuple[int, int]]


def kept_tokens(source: Text, target: Text, links: Collection[tuple[int, int]]) -> dict[int, int]:
    """The target token for each source token that stays.

    The two are spelt alike, but for a capital that one has for being first in its text.
    """
    kept = _linked_alike(source, target, links)
    _extend_runs(source, target, kept)
    _put_punctuation_early(source, target, kept)
    for run in _strays(source, target, kept, set(links)):
        for i, _ in run:
            del kept[i]
    return kept


def _alike(source: Text, target: Text, i: int, j: int) -> bool:
    old, new = source.tokens[i], target.tokens[j]
    return old == new or ((i == 0) != (j == 0) and old.lower() == new.lower())


def _linked_alike(source: Text, target: Text, links: Iterable[tuple[int, int]]) -> dict[int, int]:
    """Within each pair of linked phrases, the longest common subsequence."""
    partners = defaultdict(list)
    for i, j in sorted(links):
        partners[i].append(j)
    phrases = defaultdict(list)
    for i, linked in partners.items():
        phrases[tuple(linked)].append(i)
    kept: dict[int, int] = {}
    for new, old in phrases.items():
        words = [source.tokens[i].lower() for i in old], [target.tokens[j].lower() for j in new]
        for a, b, size in LCSseq.editops(*words).as_matching_blocks():
            common = zip(old[a : a + size], new[b : b + size], strict=True)
            kept.update((i, j) for i, j in common if _alike(source, target, i, j))
    return kept


def _extend_runs(source: Text, target: Text, kept: dict[int, int]) -> None:
    """An aligner may leave a token unlinked that plainly stayed where it was."""
    taken = set(kept.values())
    for start in [(-1, -1), *sorted(kept.items()), (len(source), len(target))]:
        for step in (1, -1):
            i, j = start[0] + step, start[1] + step
            while 0 <= i < len(source) and 0 <= j < len(target):
                if i in kept or j in taken or not _alike(source, target, i, j):
                    break
                kept[i] = j
                taken.add(j)
                i, j = i + step, j + step


def _put_punctuation_early(source: Text, target: Text, kept: dict[int, int]) -> None:
    """Where either comma could be the new one, mark "of course ," and not ", of course"."""
    pairs = sorted(kept.items())
    taken = set(kept.values())
    for (before_i, before_j), (old_i, old_j) in zip(pairs, pairs[1:], strict=False):
        i, j = before_i + 1, before_j + 1
        one_side_runs_on = (i == old_i and j < old_j) or (j == old_j and i < old_i)
        if not one_side_runs_on or (j != old_j and j in taken) or (i != old_i and i in kept):
            continue
        if source.tokens[i] == target.tokens[j] and not any(map(str.isalnum, source.tokens[i])):
            taken.remove(kept.pop(old_i))
            kept[i] = j
            taken.add(j)


def _strays(
    source: Text, target: Text, kept: dict[int, int], links: set[tuple[int, int]]
) -> list[_Run]:
    """Short runs that two rewritten passages share by chance, such as "of the"."""
    runs: list[_Run] = []
    for i, j in sorted(kept.items()):
        if runs and runs[-1][-1] == (i - 1, j - 1):
            runs[-1].append((i, j))
        else:
            runs.append([(i, j)])
    minor = [word_class in _MINOR_CLASSES for word_class in source.classes]
    weights = [sum(_MINOR_WEIGHT if minor[i] else 1 for i, _ in run) for run in runs]
    in_order = unmoved([run[0][1] for run in runs], weights)
    changed_source = set(range(len(source))) - kept.keys()
    changed_target = set(range(len(target))) - set(kept.values())
    strays = []
    for number, run in enumerate(runs):
        (first_i, first_j), (last_i, last_j) = run[0], run[-1]
        beside = [i in changed_source for i in (first_i - 1, last_i + 1)]
        beside += [j in changed_target for j in (first_j - 1, last_j + 1)]
        slight = len(run) <= _LONGEST_STRAY and all(minor[i] for i, _ in run)
        if number in in_order:
            stray = slight and all(beside)
        elif {(first_i - 1, first_j - 1), (last_i + 1, last_j + 1)} & links:
            stray = False  # It moved together with a changed neighbour.
        else:
            stray = (slight and any(beside)) or (len(run) == 1 and all(beside))
        if stray:
            strays.append(run)
    return strays
