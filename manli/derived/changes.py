"""The differences between two aligned texts, as an editor would mark them.

The tokens that are not kept lie in runs. A run of the source and a run of the target make one
replacement if they are linked or fill the same slot. The other runs are deletions and insertions.
The sizes below were chosen on the training pairs of arXivEdits.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from manli.alignment import Change, ChangeKind
from manli.derived.kept import kept_tokens
from manli.derived.order import unmoved
from manli.text import Span, Text, Tokens

# Without a link, runs of up to so many tokens replace each other: anywhere, and in mid-sentence.
_SHORT_RUN = 3
_LONGEST_SLOT = 9
# Runs in different places replace each other when this share of their tokens is linked.
_LINKED_SHARE = 0.5
# So many unlinked tokens beside a replacement are a change of their own.
_SEPARATE_RUN = 4


class _Counterparts(NamedTuple):
    """A kept token, or a replacement."""

    source: Span
    target: Span


def find_changes(
    source: Text, target: Text, links: Collection[tuple[int, int]]
) -> tuple[Change, ...]:
    """The changes in the source's order, each move before the changes inside it."""
    kept = kept_tokens(source, target, links)
    counterparts = [_Counterparts((i, i + 1), (j, j + 1)) for i, j in kept.items()]
    counterparts = sorted([*counterparts, *_replacements(len(source), len(target), kept, links)])
    marks: list[tuple[ChangeKind, Span, Span]] = [
        ("replaced", old, new)
        for old, new in counterparts
        if source.tokens[slice(*old)] != target.tokens[slice(*new)]
    ]
    stretches = _stretches(counterparts)
    weights = [sum(1 if old[0] in kept else 0.1 for old, _ in each) for each in stretches]
    in_order = unmoved([each[0].target[0] for each in stretches], weights)
    start = _Counterparts((0, 0), (0, 0))
    end = _Counterparts((len(source), len(source)), (len(target), len(target)))
    staying = [start, *(pair for k in sorted(in_order) for pair in stretches[k]), end]
    moves = [each for k, each in enumerate(stretches) if k not in in_order]
    moved = [_around(each) for each in moves]
    marks += [("moved", old, new) for old, new in moved]
    marks += _between(staying, moved)
    for each in moves:
        marks += _between(each, [])
    marks.sort(key=lambda mark: (mark[1][0], _is_filled(mark[1]), mark[0] != "moved", mark[2]))
    return tuple(
        Change(kind, old, new, chars_or_place(source, old), chars_or_place(target, new))
        for kind, old, new in marks
    )


def _replacements(
    source_size: int, target_size: int, kept: dict[int, int], links: Iterable[tuple[int, int]]
) -> Iterator[_Counterparts]:
    old_runs, new_runs = _runs((0, source_size), kept), _runs((0, target_size), set(kept.values()))
    old_run_at = {i: run for run in old_runs for i in range(*run)}
    new_run_at = {j: run for run in new_runs for j in range(*run)}
    joining = defaultdict(list)
    for i, j in links:
        if i in old_run_at and j in new_run_at:
            joining[old_run_at[i], new_run_at[j]].append((i, j))
    partner = {**kept, -1: -1, source_size: target_size}
    shared_ends: dict[tuple[Span, Span], int] = defaultdict(int)
    for old in old_runs:
        for j in (partner[old[0] - 1] + 1, partner[old[1]] - 1):
            if j in new_run_at:
                shared_ends[old, new_run_at[j]] += 1

    offers = []
    for old, new in joining.keys() | shared_ends.keys():
        ends, joined = shared_ends[old, new], joining[old, new]
        sizes = old[1] - old[0], new[1] - new[0]
        share = (len({i for i, _ in joined}) + len({j for _, j in joined})) / sum(sizes)
        in_slot = ends == 2 and old[0] > 0 and old[1] < source_size - 1
        fits = max(sizes) <= (_LONGEST_SLOT if in_slot else _SHORT_RUN)
        if share >= _LINKED_SHARE or (ends and (joined or fits)):
            offers.append((ends, share, old, new))
    used_old, used_new = set(), set()
    for _, _, old, new in sorted(offers, reverse=True):
        if old not in used_old and new not in used_new:
            used_old.add(old)
            used_new.add(new)
            yield _trimmed(old, new, joining[old, new])


def _trimmed(old: Span, new: Span, links: list[tuple[int, int]]) -> _Counterparts:
    """Without a long unlinked start or end that only one of the runs has."""
    if not links:
        return _Counterparts(old, new)
    linked_old, linked_new = zip(*links, strict=True)
    starts, ends = (min(linked_old), min(linked_new)), (max(linked_old) + 1, max(linked_new) + 1)
    before, after = (starts[0] - old[0], starts[1] - new[0]), (old[1] - ends[0], new[1] - ends[1])
    if min(before) or max(before) < _SEPARATE_RUN:
        starts = old[0], new[0]
    if min(after) or max(after) < _SEPARATE_RUN:
        ends = old[1], new[1]
    return _Counterparts((starts[0], ends[0]), (starts[1], ends[1]))


def _stretches(counterparts: list[_Counterparts]) -> list[list[_Counterparts]]:
    """Those that follow each other in both texts, with only insertions and deletions between."""
    ranks = {new: rank for rank, new in enumerate(sorted(new for _, new in counterparts))}
    groups = groupby(enumerate(counterparts), lambda item: ranks[item[1].target] - item[0])
    return [[pair for _, pair in group] for _, group in groups]


def _around(stretch: list[_Counterparts]) -> _Counterparts:
    first, last = stretch[0], stretch[-1]
    return _Counterparts((first.source[0], last.source[1]), (first.target[0], last.target[1]))


def _between(
    in_order: list[_Counterparts], moved: list[_Counterparts]
) -> Iterator[tuple[ChangeKind, Span, Span]]:
    """The deletions and insertions in the gaps, which are all that did not move."""
    moved_old = {i for old, _ in moved for i in range(*old)}
    moved_new = {j for _, new in moved for j in range(*new)}
    for before, after in pairwise(in_order):
        old_gap, new_gap = (before.source[1], after.source[0]), (before.target[1], after.target[0])
        for run in _runs(old_gap, moved_old):
            yield "deleted", run, (new_gap[0], new_gap[0])
        for run in _runs(new_gap, moved_new):
            yield "inserted", (old_gap[1], old_gap[1]), run


def _runs(within: Span, without: Collection[int]) -> list[Span]:
    groups = groupby(range(*within), without.__contains__)
    runs = [list(tokens) for left_out, tokens in groups if not left_out]
    return [(run[0], run[-1] + 1) for run in runs]


def _is_filled(span: Span) -> bool:
    return span[0] < span[1]


def chars_or_place(text: Tokens, span: Span) -> Span:
    """The code points of a range of tokens. An empty range stands just before the next token."""
    if _is_filled(span):
        return text.chars(span)
    if span[0] < len(text):
        place = text.offsets[span[0]][0]
    else:
        place = text.offsets[-1][1] if len(text) else 0
    return place, place
