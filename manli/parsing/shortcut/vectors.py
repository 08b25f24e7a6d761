"""The token vectors of ``en_core_web_sm``, from spaCy's weights but with less work.

A word is embedded once, not once a use, and the convolutions run on NumPy's BLAS, which is about
three times as fast as spaCy's.
"""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np
from spacy import attrs
from spacy.strings import get_string_id

from manli._util.blas import one_thread

Form = tuple[str, str | None, bool]
"""A word, its norm where that is special, and whether a space follows."""

_CACHED_FORMS = 16_384


class Embedding:
    """spaCy's own embedding layers, behind a cache. They treat each row alone."""

    def __init__(self, vocab: Any, model: Any) -> None:
        self._vocab = vocab
        _, _, hashing, mixing, _ = model.layers
        self._hash, self._mix = hashing.layers[0], mixing.layers[0]
        self._rows: dict[Form, int] = {}
        self._table = np.empty((_CACHED_FORMS, model.get_dim("nO")), dtype=np.float32)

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
        return self._mix.predict(self._hash.predict(ids))

    def _ids(self, word: str, norm: str | None, spaced: bool) -> tuple[int, ...]:
        """NORM, PREFIX, SUFFIX, SHAPE, SPACY and IS_SPACE, without adding to the vocabulary."""
        if word in self._vocab:
            known = self._vocab[word]
            ids = [known.norm, known.prefix, known.suffix, known.shape]
        else:
            getters = self._vocab.lex_attr_getters
            names = attrs.NORM, attrs.PREFIX, attrs.SUFFIX, attrs.SHAPE
            ids = [get_string_id(getters[name](word)) for name in names]
        return get_string_id(norm) if norm else ids[0], *ids[1:], spaced, False


class _Convolution:
    """A window of three tokens, maxout, layer normalisation and a residual connection."""

    def __init__(self, model: Any) -> None:
        layers = {layer.name: layer for layer in model.walk()}
        weights, bias = layers["maxout"].get_param("W"), layers["maxout"].get_param("b")
        self._width, self._pieces, inputs = weights.shape
        self._weights = np.ascontiguousarray(weights.transpose(2, 1, 0).reshape(inputs, -1))
        self._bias = bias.T.ravel()
        self._gain, self._shift = map(layers["layernorm"].get_param, ("G", "b"))

    def update(self, states: np.ndarray, ranges: Sequence[tuple[int, int]]) -> None:
        """Change `states` in place. Only the rows in `ranges` come out right."""
        windows = np.concatenate([states[:-2], states[1:-1], states[2:]], axis=1)
        pieces = np.zeros((len(windows), self._weights.shape[1]), dtype=np.float32)
        # One product a sentence: BLAS rounds a row by its place in the matrix.
        for start, end in ranges:
            np.dot(windows[start - 1 : end - 1], self._weights, out=pieces[start - 1 : end - 1])
        pieces += self._bias
        first, second, third = np.split(pieces, self._pieces, axis=1)
        best = np.maximum(first, second)
        np.maximum(best, third, out=best)
        best -= best.sum(axis=1, keepdims=True) / self._width
        best /= np.sqrt(np.square(best).sum(axis=1, keepdims=True) / self._width + 1e-8)
        best *= self._gain
        best += self._shift
        states[1:-1] += best


class TokenVectors:
    def __init__(self, nlp: Any) -> None:
        model = nlp.get_pipe("tok2vec").model
        self._embed = Embedding(nlp.vocab, model.get_ref("embed"))
        self._blocks = [_Convolution(layer) for layer in model.get_ref("encode").layers[0].layers]

    def __call__(self, sentences: Sequence[Sequence[Form]]) -> list[np.ndarray]:
        """A (tokens, width) array for each sentence, whatever the other sentences are."""
        # As in spaCy, a sentence has a margin of rows that start at zero and then take part.
        margin = len(self._blocks)
        starts = list(accumulate((len(s) + 2 * margin for s in sentences), initial=margin))
        ranges = [(start, start + len(s)) for start, s in zip(starts, sentences, strict=False)]
        embedded = self._embed(list(chain.from_iterable(sentences)))
        states = np.zeros((starts[-1] - margin, embedded.shape[1]), dtype=np.float32)
        states[np.concatenate([np.arange(*span) for span in ranges])] = embedded
        with one_thread():
            for block in self._blocks:
                margin -= 1
                block.update(states, [(start - margin, end + margin) for start, end in ranges])
        return [states[start:end] for start, end in ranges]
