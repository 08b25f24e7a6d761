"""Cutting two versions of a text into sentences at the same places.

Line breaks bear on where a sentence ends, as after a heading or before a list item. So the same
words, wrapped in two ways or saved in two formats, may be cut differently.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import accumulate

from manli.text import Span

_WORD = re.compile(r"\S+")
_LETTER = re.compile(r"[^\W_]")
_CONTEXT = 12
"""A cut is known by so many characters on each side, not counting white space."""


def share_cuts(
    old: str, old_spans: list[Span], new: str, new_spans: list[Span]
) -> tuple[list[Span], list[Span]]:
    """The sentences of both texts, also cut wherever only the other one was."""
    versions = _Cuts(old, old_spans), _Cuts(new, new_spans)
    first, second = (version.contexts() for version in versions)
    disputed = set(filter(_LETTER.search, (first - second) | (second - first)))
    if not disputed:
        return old_spans, new_spans
    return list(versions[0].cut_also_at(disputed)), list(versions[1].cut_also_at(disputed))


def with_ornaments_joined(text: str, spans: list[Span]) -> list[Span]:
    """A row of stars looks alike at every place, so it goes with a sentence of its paragraph."""
    joined = spans[:1]
    for span in spans[1:]:
        if _LETTER.search(text, *span) and _LETTER.search(text, *joined[-1]):
            joined.append(span)
        else:
            joined[-1] = joined[-1][0], span[1]
    return joined


class _Cuts:
    def __init__(self, text: str, spans: list[Span]) -> None:
        self._text, self._spans = text, spans
        sentences = ["".join(text[start:end].split()) for start, end in spans]
        self._letters, self._ends = "".join(sentences), list(accumulate(map(len, sentences)))

    def contexts(self) -> Counter[str]:
        return Counter(map(self._context, self._ends[:-1]))

    def cut_also_at(self, contexts: Collection[str]) -> Iterator[Span]:
        passed = 0
        for span in self._spans:
            start = None
            for word in _WORD.finditer(self._text, *span):
                start = word.start() if start is None else start
                passed += len(word[0])
                if word.end() == span[1] or self._context(passed) in contexts:
                    yield start, word.end()
                    start = None

    def _context(self, place: int) -> str:
        before = self._letters[max(place - _CONTEXT, 0) : place]
        return f"{before} {self._letters[place : place + _CONTEXT]}"
