"""One vector for each chunk, fixed while the pointer trains."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from manli.neural.pointer.chunks import Chunks


class WordVectors(NamedTuple):
    """(tokens, width) each."""

    in_context: np.ndarray
    alone: np.ndarray


class Embedder(Protocol):
    def __call__(self, words: WordVectors, chunks: Chunks) -> np.ndarray:
        """(chunks, width) unit vectors."""


def units(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def pooled(words: WordVectors, chunks: Chunks) -> np.ndarray:
    """The mean of the encoder's vectors."""
    return units(chunks.sums(words.in_context))


@dataclass(frozen=True)
class GlossLstm:
    """An LSTM that learned to map definitions to their words (Hill et al. 2016)."""

    weights: Mapping[str, np.ndarray]

    def __call__(self, words: WordVectors, chunks: Chunks) -> np.ndarray:
        weights = self.weights
        inputs = units(words.alone) @ weights["input"] + weights["bias"]
        # Chunks with the same start share one run.
        starts, runs = np.unique(chunks.starts, return_inverse=True)
        state, memory = np.zeros((2, len(starts), len(weights["state"])), dtype=inputs.dtype)
        found, sizes = np.zeros((len(chunks), state.shape[1])), chunks.sizes
        for step in range(sizes.max(initial=0)):
            gates = inputs[np.minimum(starts + step, len(inputs) - 1)] + state @ weights["state"]
            write, keep, _, show = np.split(0.5 + 0.5 * np.tanh(gates / 2), 4, axis=1)
            memory = keep * memory + write * np.tanh(np.split(gates, 4, axis=1)[2])
            state = show * np.tanh(memory)
            found[sizes == step + 1] = state[runs[sizes == step + 1]]
        return units(found @ weights["output"])
