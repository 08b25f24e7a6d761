"""A word's vector before its neighbours are seen. A word is embedded once, not once a use."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np
from blis.py import gemm

from manli.parsing.shortcut.extraction import Extract
from manli.parsing.shortcut.hashing import row_keys, string_hash

Form = tuple[str, str | None, bool]
"""A word, its norm where that is special, and whether a space follows."""

_CACHED_FORMS = 16_384


def affine(rows: np.ndarray, weights: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """By spaCy's own BLAS, which rounds a row alike wherever it is in the matrix."""
    return gemm(rows, weights.reshape(bias.size, -1), trans2=True, beta=0.0) + bias.ravel()


class Embedding:
    def __init__(self, extract: Extract) -> None:
        rules = extract.rules
        self._symbols, self._norms = rules["symbols"], rules["norms"]
        self._norms_by_id = dict(rules["norms_by_id"])
        self._seeds = np.array(rules["seeds"], dtype=np.uint64)
        self._tables = [extract.arrays[f"table{k}.E"] for k in range(len(self._seeds))]
        self._sizes = np.array([len(table) for table in self._tables], dtype=np.uint64)
        self._weights, self._bias = extract.layer("mix.maxout", "W", "b")
        self._gain, self._shift = extract.layer("mix.layernorm", "G", "b")
        self._id = lru_cache(maxsize=_CACHED_FORMS)(self._string_id)
        self._rows: dict[Form, int] = {}
        self._table = np.empty((_CACHED_FORMS, len(self._gain)), dtype=np.float32)

    def __call__(self, forms: Sequence[Form]) -> np.ndarray:
        rows = self._rows
        if len(forms) > len(self._table):
            return self._embed(forms)
        if len(rows) + len(forms) > len(self._table):
            rows.clear()
        if new := [form for form in dict.fromkeys(forms) if form not in rows]:
            places = range(len(rows), len(rows) + len(new))
            self._table[places.start : places.stop] = self._embed(new)
            rows.update(zip(new, places, strict=True))
        return self._table[[rows[form] for form in forms]]

    def _embed(self, forms: Sequence[Form]) -> np.ndarray:
        ids = np.array([self._ids(*form) for form in forms], dtype=np.uint64)
        keys = (row_keys(ids, self._seeds) % self._sizes).astype(np.intp)
        sums = [table[keys[..., k]].sum(axis=0) for k, table in enumerate(self._tables)]
        pieces = affine(np.concatenate(sums, axis=1), self._weights, self._bias)
        first, second, third = pieces.reshape(len(forms), *self._bias.shape).transpose(2, 0, 1)
        best = np.maximum(np.maximum(first, second), third)
        variance = best.var(axis=1, keepdims=True) + 1e-8
        return (best - best.mean(axis=1, keepdims=True)) * variance**-0.5 * self._gain + self._shift

    def _ids(self, word: str, norm: str | None, spaced: bool) -> tuple[int, ...]:
        """spaCy's NORM, PREFIX, SUFFIX, SHAPE, SPACY and IS_SPACE."""
        norm = norm or self._norms_by_id.get(self._id(word)) or self._norms.get(word, word.lower())
        return *map(self._id, (norm, word[0], word[-3:], _shape(word))), spaced, False

    def _string_id(self, string: str) -> int:
        return self._symbols[string] if string in self._symbols else string_hash(string)


def _shape(word: str) -> str:
    """Such as Xxxxx-dd, with no run longer than four."""
    if len(word) >= 100:
        return "LONG"
    kinds = ["xX"[c.isupper()] if c.isalpha() else "d" if c.isdigit() else c for c in word]
    return "".join(["".join(run)[:4] for _, run in groupby(kinds)])
