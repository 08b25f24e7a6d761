"""Sentences that are equal but for white space. They are settled before any costly work."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

# Wrapping may break a line after a hyphen, but "a part" is not "apart", nor "1. 5" "1.5".
_IDLE_SPACE = re.compile(r" (?!\w)|(?<!\w)(?<!\d[.,]) |(?<!\w) (?!\d)")
_DOUBTFUL_REPEATS = 2


def without_layout(text: str) -> str:
    """The same for two texts that differ only in white space or in how accents are encoded."""
    return _IDLE_SPACE.sub("", " ".join(unicodedata.normalize("NFC", text).split()))


def settled_pairs(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """The new sentence for each old one whose equal is beyond doubt."""
    numbers = {text: number for number, text in enumerate({*old, *new})}
    in_old, in_new = Counter(old), Counter(new)

    def is_unique(i: int) -> bool:
        return in_old[old[i]] == in_new[old[i]] == 1

    settled: dict[int, int] = {}
    edits = Levenshtein.editops([numbers[text] for text in old], [numbers[text] for text in new])
    for i, j, size in edits.as_matching_blocks():
        start, end = i, i + size
        # Next to a difference, a repeated sentence may belong with another of its copies.
        for _ in range(_DOUBTFUL_REPEATS):
            start += start < end and not is_unique(start)
            end -= start < end and not is_unique(end - 1)
        settled.update((k, k - i + j) for k in range(start, end))
    place = {text: j for j, text in enumerate(new)}
    twins = {i: place[text] for i, text in enumerate(old) if is_unique(i)}
    # One sentence out of order may be a changed one that now reads like another. Two have moved.
    return settled | {
        i: j for i, j in twins.items() if twins.get(i - 1) == j - 1 or twins.get(i + 1) == j + 1
    }
