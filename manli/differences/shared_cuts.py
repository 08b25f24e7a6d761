"""Cutting two versions of a text into sentences at the same places.

Line breaks bear on where a sentence ends, as after a heading or before a list item. So the same
words, wrapped in two ways, may be cut differently.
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
        return versions[0].spans, versions[1].spans
    return list(versions[0].cut_also_at(disputed)), list(versions[1].cut_also_at(disputed))


def _with_ornaments_joined(text: str, spans: list[Span]) -> list[Span]:
    """A row of stars looks alike at every place, so it goes with a sentence of its paragraph."""
    joined: list[Span] = []
    for span in spans:
        together = joined and text.count("\n", joined[-1][1], span[0]) < 2
        if together and not (_LETTER.search(text, *span) and _LETTER.search(text, *joined[-1])):
            joined[-1] = joined[-1][0], span[1]
        else:
            joined.append(span)
    return joined


class _Cuts:
    def __init__(self, text: str, spans: list[Span]) -> None:
        self._text, self.spans = text, _with_ornaments_joined(text, spans)
        self._letters = "".join(text.split())

    def contexts(self) -> Counter[str]:
        lengths = (sum(map(len, self._text[start:end].split())) for start, end in self.spans[:-1])
        return Counter(map(self._context, accumulate(lengths)))

    def cut_also_at(self, contexts: Collection[str]) -> Iterator[Span]:
        passed = 0
        for span in self.spans:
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
