"""The ranges of the other text on which one span could land, each with a score.

A range gains from the span's partners in it, and from each word of the span that it accounts for.
It loses by its length and by the partners of other words. The numbers were chosen on spans derived
from the development files of XL-WA; see `benchmarks/projection.py`.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from manli.derived.minor_words import is_minor
from manli.text import Span, Tokens

_RIVAL_COST = 0.75
_TOKEN_COST = 0.1
_CAPITAL_IN_A_NAME = 0.1
_WEAKEST_EDGE = 0.02
_CLEAR_LEAD = 0.2
_SHORT_WORD = 3
_BEFORE_A_SENTENCE = frozenset(".!?:¿¡")
_PAIRS = ("()", "[]", '""', "«»", "»«", "“”", "„“”", "（）", "「」", "《》")
_CLOSERS = {pair[0]: set(pair[1:]) for pair in _PAIRS}


class Ranges(NamedTuple):
    """Parallel arrays. Leaving the span unplaced scores 0."""

    starts: np.ndarray
    ends: np.ndarray
    scores: np.ndarray

    @staticmethod
    def joined(several: Iterable["Ranges"]) -> "Ranges":
        return Ranges(*map(np.concatenate, zip(*several, strict=True)))

    def only(self, wanted: np.ndarray) -> "Ranges":
        return Ranges(*(column[wanted] for column in self))

    def apart_from(self, taken: Span) -> "Ranges":
        return self.only((self.ends <= taken[0]) | (self.starts >= taken[1]))

    def best(self) -> Span | None:
        return self.span(int(self.scores.argmax())) if self.scores.max(initial=0) > 0 else None

    def span(self, index: int) -> Span:
        return int(self.starts[index]), int(self.ends[index])


NO_RANGES = Ranges(np.zeros(0, int), np.zeros(0, int), np.zeros(0))


class _Words:
    """What the spelling of each token of a text says."""

    def __init__(self, text: Tokens) -> None:
        words = text.tokens
        self.folded = [word.casefold() for word in words]
        self.mark = np.array([all(map(_is_punctuation, word.strip())) for word in words], bool)
        titled = np.array([word[:1].isupper() for word in words], bool)
        opening = np.array(
            [k == 0 or words[k - 1] in _BEFORE_A_SENTENCE for k in range(len(words))], bool
        )
        listed = np.array([is_minor(w) and not w[1:].isupper() for w in words], bool)
        # In mid-sentence, the capital of "El Salvador" shows that the article is part of the name.
        self.minor = self.mark | (listed & (opening | ~titled))
        self.titled = titled & ~self.minor
        self.capital = titled & ~opening
        self.short = np.array([w.islower() and len(w) <= _SHORT_WORD for w in words], bool)
        self.brackets = list(_brackets(words))


def _brackets(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The tokens that open and close each pair of brackets or quotation marks."""
    opened: list[int] = []
    for k, word in enumerate(words):
        if opened and word in _CLOSERS[words[opened[-1]]]:
            yield opened.pop(), k
        elif word in _CLOSERS:
            opened.append(k)


def _is_punctuation(character: str) -> bool:
    # Not the signs that stand for words, as in "5 %".
    return unicodedata.category(character)[0] == "P" and character not in "%‰#@&§"


class RangeScorer:
    def __init__(self, here: Tokens, there: Tokens, strengths: np.ndarray) -> None:
        """`strengths` says from 0 to 1 how surely each token `here` goes with each one `there`."""
        self._here, self._there, self._strengths = _Words(here), _Words(there), strengths

    def __call__(self, span: Span) -> Ranges:
        own = self._strengths[slice(*span)]
        if not own.size:
            return NO_RANGES
        others = np.delete(self._strengths, slice(*span), axis=0)
        inside, outside = own.max(axis=0), others.max(axis=0, initial=0)
        is_name = bool(self._here.titled[span[0]])
        values = inside - _RIVAL_COST * outside - _TOKEN_COST
        values += _CAPITAL_IN_A_NAME * is_name * self._there.capital
        totals = np.concatenate([[0], values.cumsum()])
        edges = np.flatnonzero((inside >= _WEAKEST_EDGE) & ~self._hangers_on(span, is_name))
        found = [NO_RANGES]
        for k, start in enumerate(edges):
            lasts = edges[k:]
            covered = np.maximum.accumulate(own[:, start : lasts[-1] + 1], axis=1).sum(axis=0)
            scores = totals[lasts + 1] - totals[start] + covered[lasts - start]
            found.append(Ranges(np.full(len(lasts), start), lasts + 1, scores))
        return self._with_brackets_closed(Ranges.joined(found), edges)

    def _with_brackets_closed(self, ranges: Ranges, edges: np.ndarray) -> Ranges:
        """A range that holds one of two brackets or quotes takes the other, if it is adjacent."""
        starts, ends, scores = ranges
        for first, last in self._there.brackets:
            if last not in edges:
                ends = np.where((starts <= first) & (ends == last), last + 1, ends)
            if first not in edges:
                starts = np.where((starts == first + 1) & (ends > last), first, starts)
        return Ranges(starts, ends, scores)

    def _hangers_on(self, span: Span, is_name: bool) -> np.ndarray:
        """The tokens that cannot start or end the span's range, however well they are linked.

        "Parliament" is linked to both words of "el Parlamento", and only one is the name. A minor
        word may be an edge if it stands for a word at the span's own edge.
        """
        here, there = self._here, self._there
        # A short word in lower case covers the languages that have no list.
        minor = there.minor | (there.short & is_name)
        barred = minor.copy()
        for edge in {span[0], span[1] - 1}:
            strengths = self._strengths[edge]
            leads = strengths > strengths[~minor].max(initial=0) + _CLEAR_LEAD
            same = np.array([word == here.folded[edge] for word in there.folded])
            if here.minor[edge]:
                barred &= ~((there.mark == here.mark[edge]) & (strengths >= _WEAKEST_EDGE))
            elif here.titled[edge]:
                barred &= ~(leads & ~there.minor)
            else:
                barred &= ~(leads & ~there.mark)
            if _is_punctuation(here.folded[edge][-1:] or " "):
                # One tokenizer keeps the stop of "Inc." and another cuts it off.
                same |= np.array([word == here.folded[edge][-1] for word in there.folded])
            barred &= ~same
        return barred
