"""One number in words and in digits, such as "forty-two" and "42"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from manli.core.geometry import PhrasePair
from manli.core.pair import Pair
from manli.english.numbers import SCALES
from manli.features.words import number_value, pair_words
from manli.text import Span

_LEAST = 13
"""Smaller numbers are too common to be the same thing for certain."""


def equal_numbers(pair: Pair) -> Iterator[PhrasePair]:
    """Those below a hundred that each text has once. Larger ones run on into their units."""
    texts = pair.once(pair_words)
    if not all(any(map(_is_telling, words.numbers.tolist())) for words in texts):
        return
    sides = [words.forms for words in texts]
    source, target = map(_numbers, sides)
    for value in source.keys() & target.keys():
        if _is_telling(value) and len(source[value]) == len(target[value]) == 1:
            (mine,), (theirs,) = source[value], target[value]
            if sides[0][mine[0]][0].isalpha() != sides[1][theirs[0]][0].isalpha():
                yield (mine,), (theirs,)


def _is_telling(value: float) -> bool:
    return _LEAST <= value < SCALES["hundred"]


def _numbers(forms: Sequence[str]) -> dict[float, list[Span]]:
    """A run of numbers and hyphens counts only if it is one number: not "twenty - year"."""
    found, start = defaultdict(list), 0
    for is_number, run in groupby(forms, lambda f: f == "-" or number_value(f) is not None):
        words = list(run)
        if is_number and "-" not in (words[0], words[-1]):
            value = number_value("-".join(word for word in words if word != "-"))
            if value is not None and (words[0].isdecimal() or words[0][0].isalpha()):
                found[value].append((start, start + len(words)))
        start += len(words)
    return found
