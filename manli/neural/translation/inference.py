"""A logit for every token pair of a text and its translation, of any length."""

import threading
from collections.abc import Sequence
from itertools import pairwise
from zipfile import BadZipFile

import numpy as np

from manli.core.pair import Pair
from manli.core.resources import Part, Resources
from manli.errors import ModelError
from manli.neural.runtime import Graph
from manli.neural.translation.encoder import multilingual_encoder
from manli.neural.translation.pair_arrays import PASSAGE, PairArrays, pair_arrays
from manli.neural.translation.weights import rounded, trained_weights

PART = "scorer"
ENCODER_FILE = "encoder.onnx"
"""A graph without weights."""
DIFFERENCE_FILE = "difference.npz"
GRID_FILE = "grid.onnx"


class TranslationScorer:
    """Threads may share one, and it loads when first called."""

    def __init__(self, part: Part, encoder_folder: str | None = None, gpu: bool = False) -> None:
        self._part, self._folder, self._gpu = part, encoder_folder, gpu
        self._grid = self._graph(GRID_FILE)
        self._reader: Graph | None = None
        self._lock = threading.Lock()

    @classmethod
    def from_resources(cls, resources: Resources) -> "TranslationScorer":
        return cls(resources.parts.get(PART, {}), resources.encoder, resources.gpu)

    def link_logits(self, pairs: Sequence[Pair]) -> list[np.ndarray]:
        subwords = multilingual_encoder(self._folder).subwords
        arrays = [pair_arrays(pair, subwords) for pair in pairs]
        return list(map(self._compare, arrays, list(map(self._read, arrays))))

    def _read(self, arrays: PairArrays) -> np.ndarray:
        # Never two pairs at once: quantised activations are scaled by all that runs together.
        reader, embeddings = self._loaded(), multilingual_encoder(self._folder).embeddings
        length = len(arrays.places)
        starts = [0] if length <= PASSAGE else np.flatnonzero(arrays.places == 0).tolist()
        feeds = (
            {
                "embeddings": embeddings[None, arrays.subwords[start:end]],
                "places": arrays.places[None, start:end].astype(np.int64),
            }
            for start, end in pairwise([*starts, length])
        )
        return np.concatenate([reader.run(feed)["states"] for feed in feeds], axis=2)

    def _compare(self, arrays: PairArrays, states: np.ndarray) -> np.ndarray:
        split = arrays.source_pooling.shape[1]
        feed = {
            "source_states": states[:, :, :split],
            "target_states": states[:, :, split:],
            "source_pooling": arrays.source_pooling[None],
            "target_pooling": arrays.target_pooling[None],
            "tables": arrays.tables[None],
        }
        return self._grid.run(feed)["logits"][0]

    def _loaded(self) -> Graph:
        with self._lock:
            if self._reader is None:
                published = multilingual_encoder(self._folder).arrays
                try:
                    weights = trained_weights(published, self._part[DIFFERENCE_FILE])
                except (KeyError, ValueError, IndexError, EOFError, BadZipFile) as error:
                    raise ModelError(
                        f"the model's {PART}/{DIFFERENCE_FILE} is missing or damaged"
                    ) from error
                self._reader = self._graph(ENCODER_FILE, rounded(weights))
            return self._reader

    def _graph(self, file: str, weights: dict[str, np.ndarray] | None = None) -> Graph:
        content = self._part.get(file, b"")
        return Graph(content, f"the model's {PART}/{file}", gpu=self._gpu, weights=weights)
