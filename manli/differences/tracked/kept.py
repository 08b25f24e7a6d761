"""The stretches of a passage that a redline leaves unmarked, and those that it shows as moved."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from manli.differences.passages import Pair
from manli.differences.versions import Sentence
from manli.documents.tree import Leaf
from manli.text import Span

# Struck, hidden and raised text is marked by its formatting, so it comes and goes as a whole.
_ATOM = re.compile(r"\[(?:struck|hidden): [^\]]*\]|[\^_]\([^)]*\)|\w+|\S")


class Stretch(NamedTuple):
    """A range of the prose within one leaf."""

    leaf: Leaf
    start: int
    end: int


class Twins(NamedTuple):
    """The same words in each version."""

    old: Stretch
    new: Stretch


def kept_in(pair: Pair, proses: tuple[str, str]) -> list[Twins]:
    """In the order of both versions. Labels and the white space between twins are left out."""
    if whole := as_a_whole(pair, proses, exactly=True):
        return [whole]
    changes = pair.block.changes if pair.block else ()
    old = list(_atoms(pair.old, proses[0], [change.source_chars for change in changes]))
    new = list(_atoms(pair.new, proses[1], [change.target_chars for change in changes]))
    words = [
        [prose[a:b] for _, a, b in atoms] for prose, atoms in zip(proses, (old, new), strict=True)
    ]
    runs = LCSseq.editops(*words).as_matching_blocks()
    return [Twins(old[run.a + k], new[run.b + k]) for run in runs for k in range(run.size)]


def as_a_whole(pair: Pair, proses: tuple[str, str], *, exactly: bool = False) -> Twins | None:
    """If each side is one sentence and their words agree; `exactly`, their white space too."""
    if len(pair.old) == len(pair.new) == 1:
        twins = Twins(_words(pair.old[0]), _words(pair.new[0]))
        old, new = (prose[each.start : each.end] for prose, each in zip(proses, twins, strict=True))
        if old and (old == new or (not exactly and old.split() == new.split())):
            return twins
    return None


def runs_of(twins: Sequence[Twins], proses: tuple[str, str]) -> list[Twins]:
    """With those made one that only white space parts in both versions."""

    def gap(side: int, before: Twins, after: Twins) -> str | None:
        first, second = before[side], after[side]
        if first.leaf is not second.leaf or not 0 <= second.start - first.end < 200:
            return None
        between = proses[side][first.end : second.start]
        return None if between.strip() else between[:1] and " "

    runs = list(twins[:1])
    for each in twins[1:]:
        old, new = runs[-1]
        if gap(0, runs[-1], each) == gap(1, runs[-1], each) is not None:
            runs[-1] = Twins(old._replace(end=each.old.end), new._replace(end=each.new.end))
        else:
            runs.append(each)
    return runs


def _words(sentence: Sentence) -> Stretch:
    start, end = sentence.span
    return Stretch(sentence.leaf, min(max(start, sentence.leaf.span[0]), end), end)


def _atoms(sentences: Sequence[Sentence], prose: str, changed: list[Span]) -> Iterator[Stretch]:
    for leaf, *span in map(_words, sentences):
        for atom in _ATOM.finditer(prose, *span):
            if not any(a < b and a < atom.end() and atom.start() < b for a, b in changed):
                yield Stretch(leaf, *atom.span())
