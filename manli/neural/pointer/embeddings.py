"""One vector for each chunk, fixed while the pointer trains."""

from typing import Protocol

import numpy as np

from manli.neural.pointer.chunks import Chunks
from manli.neural.sentences import WordVectors, units


class Embedder(Protocol):
    def __call__(self, words: WordVectors, chunks: Chunks) -> np.ndarray:
        """(chunks, width) unit vectors."""


def pooled(words: WordVectors, chunks: Chunks) -> np.ndarray:
    """The mean of the encoder's vectors."""
    return units(chunks.sums(words.in_context))
