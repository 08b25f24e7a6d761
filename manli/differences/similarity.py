"""How alike the sentences of two documents are, from their words alone."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_matrix

from manli.text import Span

_WORD = re.compile(r"\w+|[^\w\s]")
_STEM_LETTERS = 4
_FULL_WORD = 4
_CELLS_AT_ONCE = 4_000_000

_Vector = dict[int, float]


class Similarity:
    """The cosine of tf-idf vectors, for runs of sentences."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self._sides = old, new
        sentences_with = Counter(term for text in (*old, *new) for term in set(_terms(text)))
        total = len(old) + len(new)
        # A short document cannot show which words are common, but those are mostly short.
        self._weights = {
            term: (column, math.log((total + 10) / count) * _prior(term))
            for column, (term, count) in enumerate(sorted(sentences_with.items()))
        }
        self._vector = cache(self._make_vector)

    def between(self, old: Span, new: Span) -> float:
        first, second = self._vector(0, old), self._vector(1, new)
        return sum(first[column] * second[column] for column in sorted(first.keys() & second))

    def shared(self, old: Span, new: Span, side: int) -> float:
        """How much of one side, 0 or 1, the other one has too."""
        vectors = self._vector(0, old), self._vector(1, new)
        return sum(value**2 for term, value in vectors[side].items() if term in vectors[1 - side])

    def nearest(self, old: Sequence[int], new: Sequence[int], count: int) -> set[tuple[int, int]]:
        """For each of these sentences, the `count` most like it among those of the other side."""
        first, second = self._matrix(0, old), self._matrix(1, new)
        pairs = {(old[a], new[b]) for a, b in _best_columns(first, second, count)}
        return pairs | {(old[a], new[b]) for b, a in _best_columns(second, first, count)}

    def _make_vector(self, side: int, run: Span) -> _Vector:
        vector = {}
        for term, count in Counter(_terms(" ".join(self._sides[side][slice(*run)]))).items():
            column, weight = self._weights[term]
            vector[column] = weight * math.sqrt(count)
        length = math.hypot(*vector.values())
        return {column: value / length for column, value in vector.items()}

    def _matrix(self, side: int, sentences: Iterable[int]) -> csr_matrix:
        vectors = [self._vector(side, (k, k + 1)) for k in sentences]
        values = [value for vector in vectors for value in vector.values()]
        columns = [column for vector in vectors for column in vector]
        starts = np.cumsum([0, *map(len, vectors)])
        return csr_matrix((values, columns, starts), (len(vectors), len(self._weights)), "float32")


def _terms(text: str) -> list[str]:
    words = _WORD.findall(text.lower())
    return [word[:_STEM_LETTERS] if word.isalpha() else word for word in words]


def _prior(term: str) -> float:
    return 1.0 if term.isdigit() else min(len(term) / _FULL_WORD, 1.0)


def _best_columns(rows: csr_matrix, others: csr_matrix, count: int) -> Iterator[tuple[int, int]]:
    size = others.shape[0]
    count, step, columns = min(count, size), max(_CELLS_AT_ONCE // size, 1), others.T.tocsr()
    for start in range(0, rows.shape[0], step):
        cosines = (rows[start : start + step] @ columns).toarray()
        best = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
        for row, found in enumerate(best.tolist(), start):
            yield from ((row, column) for column in found)
