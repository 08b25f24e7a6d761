"""The token vectors of ``en_core_web_sm``, from spaCy's weights but with less work.

The convolutions run on NumPy's BLAS, which is about three times as fast as spaCy's.
"""

from collections.abc import Sequence
from itertools import accumulate, chain

import numpy as np

from manli._util.blas import one_thread
from manli.parsing.shortcut.embedding import Embedding, Form
from manli.parsing.shortcut.extraction import Extract


class _Convolution:
    """A window of three tokens, maxout, layer normalisation and a residual connection."""

    def __init__(self, extract: Extract, name: str) -> None:
        weights, bias = extract.layer(f"{name}.maxout", "W", "b")
        self._width, self._pieces, inputs = weights.shape
        self._weights = np.ascontiguousarray(weights.transpose(2, 1, 0).reshape(inputs, -1))
        self._bias = bias.T.ravel()
        self._gain, self._shift = extract.layer(f"{name}.layernorm", "G", "b")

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
    def __init__(self, extract: Extract) -> None:
        self._embed = Embedding(extract)
        self._blocks = [_Convolution(extract, f"block{k}") for k in range(extract.rules["blocks"])]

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
