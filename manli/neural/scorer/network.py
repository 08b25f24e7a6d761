"""A trained network with its encoder, run on one window of a pair at a time."""

import json
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from manli.core.candidates import Pair
from manli.core.resources import Part, Resources
from manli.errors import ModelError
from manli.features.tables import token_tables
from manli.neural.encoder import Encoder, load_encoder, published
from manli.neural.runtime import Graph
from manli.neural.scorer.window_arrays import EncodedText, ScorerInputs, window_inputs
from manli.neural.scorer.windows import WINDOW, Window, windows

PART = "scorer"
NETWORK_FILE = "network.onnx"
SETTINGS_FILE = "scorer.json"
DEEP_FOLDER = Path(__file__).parents[2] / "models" / "deep-scorer"

Outputs = dict[str, np.ndarray]


class PairNetwork:
    """Threads may share one, and it loads when first used."""

    def __init__(self, part: Part, encoder_folder: str | None = None, gpu: bool = False) -> None:
        self.part, self.gpu, self._encoder_folder = part, gpu, encoder_folder
        self._graph = self.graph(NETWORK_FILE)
        self._lock = threading.Lock()
        self._encoder: Encoder | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.part, self._encoder_folder, self.gpu)

    def graph(self, file: str) -> Graph:
        return Graph(self.part.get(file, b""), f"the model's {PART}/{file}", gpu=self.gpu)

    @property
    def encoder(self) -> Encoder:
        with self._lock:
            if self._encoder is None:
                self._encoder = part_encoder(self.part, self._encoder_folder)
            return self._encoder

    def windows(self, pair: Pair, subwords: int = WINDOW) -> list[Window]:
        source, target = pair.once(self._encoded)
        return windows(source.sizes, target.sizes, subwords)

    def run(self, pair: Pair, window: Window, outputs: Sequence[str] | None = None) -> Outputs:
        """All outputs for a pair that fits one window are kept, for the other heads to use."""
        if outputs is None and window == ((0, pair.shape[0]), (0, pair.shape[1])):
            return pair.once(self._whole)
        return self._run(pair, window, outputs)

    def _whole(self, pair: Pair) -> Outputs:
        return self._run(pair, ((0, pair.shape[0]), (0, pair.shape[1])), None)

    def _run(self, pair: Pair, window: Window, outputs: Sequence[str] | None) -> Outputs:
        # Never a batch: quantised activations are scaled by all that runs together.
        encoder, texts = self.encoder, pair.once(self._encoded)
        inputs = window_inputs(encoder, *texts, pair.once(token_tables), *window)
        found = self._graph.run(network_feed(encoder, inputs), outputs)
        return {name: batch[0] for name, batch in found.items()}

    def _encoded(self, pair: Pair) -> tuple[EncodedText, EncodedText]:
        return EncodedText.of(pair.source, self.encoder), EncodedText.of(pair.target, self.encoder)


def model_network(resources: Resources) -> PairNetwork:
    if PART not in resources.parts:
        raise ModelError("the model has no link scorer; start from precise or broad")
    return PairNetwork(resources.parts[PART], resources.encoder, resources.gpu)


def deep_network(resources: Resources) -> PairNetwork:
    """The shipped deep network. If that is the model's scorer, one pass serves every head."""
    part = {file.name: file.read_bytes() for file in DEEP_FOLDER.iterdir()}
    if resources.parts.get(PART) == part:
        return resources.once(model_network)
    return PairNetwork(part, resources.encoder, resources.gpu)


def network_feed(encoder: Encoder, inputs: ScorerInputs) -> dict[str, np.ndarray]:
    arrays = inputs._replace(subwords=encoder.embeddings[inputs.subwords])
    return {name: array[None] for name, array in zip(ScorerInputs._fields, arrays, strict=True)}


def part_settings(part: Part) -> dict[str, Any]:
    try:
        settings = json.loads(part[SETTINGS_FILE])
        return settings | {"encoder": str(settings["encoder"]), "layers": int(settings["layers"])}
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"the model's {PART}/{SETTINGS_FILE} is missing or damaged") from error


def part_encoder(part: Part, folder: str | None) -> Encoder:
    """The encoder that a scorer was trained from."""
    return load_encoder(published(part_settings(part)["encoder"]), folder)
