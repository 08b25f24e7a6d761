"""The base encoder as it was published, reading each text alone.

A link scorer's copy has learned to match words, and has lost its sense of what a text is about.
"""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from manli.neural.encoder import MINILM, Encoder, load_encoder
from manli.neural.runtime import Graph
from manli.text import Text

GRAPH_FILE = Path(__file__).parents[1] / "data" / "sentence_encoder.onnx"
"""Made by scripts/build_sentence_graph.py. Its weights are the encoder's own arrays."""
INPUT, OUTPUT = "embeddings", "states"

_UNUSED_WEIGHTS = ("embeddings.word_embeddings", "pooler")
_SUBWORDS = 128


class WordVectors(NamedTuple):
    """(tokens, width) each."""

    in_context: np.ndarray
    alone: np.ndarray


def units(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


class SentenceEncoder:
    """Threads may share one, and it loads when first called."""

    def __init__(self, encoder_folder: str | None = None, gpu: bool = False) -> None:
        self._encoder_folder, self._gpu = encoder_folder, gpu
        self._lock = threading.Lock()
        self._loaded: tuple[Encoder, Graph] | None = None

    def __call__(self, text: Text) -> WordVectors:
        """The text must not be empty."""
        return self.of_words(text.tokens)

    def alone(self, words: Sequence[str]) -> np.ndarray:
        """A vector for each word out of context, which costs next to nothing."""
        encoder, _ = self.load()
        return np.array([encoder.embeddings[list(ids)].mean(0) for ids in encoder.subwords(words)])

    def of_words(self, words: Sequence[str]) -> WordVectors:
        encoder, graph = self.load()
        subwords = encoder.subwords(words)
        ids, sizes = np.concatenate(subwords), np.array(list(map(len, subwords)), dtype=np.int16)
        states = []
        for piece in np.array_split(ids, -(-len(ids) // _SUBWORDS)):
            embeddings = encoder.embeddings[[encoder.start, *piece, encoder.separator]]
            states.append(graph.run({INPUT: embeddings})[OUTPUT][1:-1])
        in_context, alone = (
            np.add.reduceat(vectors, sizes.cumsum() - sizes) / sizes[:, None]
            for vectors in (np.concatenate(states), encoder.embeddings[ids])
        )
        return WordVectors(in_context, alone)

    def load(self) -> tuple[Encoder, Graph]:
        with self._lock:
            if self._loaded is None:
                encoder = load_encoder(MINILM, self._encoder_folder)
                weights = {
                    name: array
                    for name, array in encoder.arrays.items()
                    if not name.startswith(_UNUSED_WEIGHTS)
                }
                content = GRAPH_FILE.read_bytes()
                graph = Graph(content, str(GRAPH_FILE), gpu=self._gpu, weights=weights)
                self._loaded = encoder, graph
            return self._loaded
