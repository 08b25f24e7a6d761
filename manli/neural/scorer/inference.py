"""The link scorer on ONNX Runtime."""

import json
import os
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from manli.core.candidates import Pair
from manli.core.resources import Part, Resources
from manli.errors import ModelError, ResourceError
from manli.features.tables import token_tables
from manli.neural.encoder.minilm import Encoder, load_encoder
from manli.neural.scorer.inputs import Inputs, Side, window_inputs
from manli.neural.scorer.windows import taper, windows
from manli.text import Span

PART = "scorer"
NETWORK_FILE = "network.onnx"
SETTINGS_FILE = "scorer.json"
OUTPUT = "logits"


@dataclass(frozen=True)
class Evidence:
    """What the scorer makes of one pair."""

    logits: np.ndarray
    """(2, source tokens, target tokens): that a link is sure, and that it is sure or possible."""

    @cached_property
    def probabilities(self) -> np.ndarray:
        return 0.5 + 0.5 * np.tanh(self.logits / 2)


class LinkScorer:
    """Maps a Pair to its Evidence. Threads may share one, and it loads when first called."""

    def __init__(self, part: Part, encoder_folder: str | None = None) -> None:
        self._part = part
        self._encoder_folder = encoder_folder
        self._lock = threading.Lock()
        self._loaded: tuple[int, Encoder, Any] | None = None

    @classmethod
    def from_resources(cls, resources: Resources) -> "LinkScorer":
        if PART not in resources.parts:
            raise ModelError("the model has no link scorer; start from precise or broad")
        return cls(resources.parts[PART], resources.encoder)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._part, self._encoder_folder)

    def link_logits(self, pairs: Sequence[Pair]) -> list[np.ndarray]:
        return [pair.once(self).logits for pair in pairs]

    def __call__(self, pair: Pair) -> Evidence:
        encoder, session = self._load()
        source, target = Side.of(pair.source, encoder), Side.of(pair.target, encoder)
        tables, places = pair.once(token_tables), windows(source.sizes, target.sizes)

        def run(rows: Span, columns: Span) -> np.ndarray:
            # Never a batch: quantised activations are scaled by all that runs together.
            inputs = window_inputs(encoder, source, target, tables, rows, columns)
            return session.run([OUTPUT], network_feed(encoder, inputs))[0][0]

        if len(places) == 1:
            return Evidence(run(*places[0]))
        logits, totals = np.zeros((2, *pair.shape), np.float32), np.zeros(pair.shape, np.float32)
        for rows, columns in places:
            weights = np.outer(taper(rows), taper(columns))
            logits[:, slice(*rows), slice(*columns)] += weights * run(rows, columns)
            totals[slice(*rows), slice(*columns)] += weights
        return Evidence(logits / totals)

    @property
    def encoder(self) -> Encoder:
        return self._load()[0]

    def _load(self) -> tuple[Encoder, Any]:
        with self._lock:
            # A session does not survive a fork.
            if self._loaded is None or self._loaded[0] != os.getpid():
                encoder = part_encoder(self._part, self._encoder_folder)
                self._loaded = os.getpid(), encoder, _session(self._part)
            return self._loaded[1:]


def network_feed(encoder: Encoder, inputs: Inputs) -> dict[str, np.ndarray]:
    arrays = inputs._replace(subwords=encoder.embeddings[inputs.subwords])
    return {name: array[None] for name, array in zip(Inputs._fields, arrays, strict=True)}


def part_settings(part: Part) -> dict[str, Any]:
    try:
        settings = json.loads(part[SETTINGS_FILE])
        return settings | {
            "encoder": str(settings["encoder"]),
            "fingerprint": int(settings["fingerprint"]),
            "layers": int(settings["layers"]),
        }
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"the model's {PART}/{SETTINGS_FILE} is missing or damaged") from error


def part_encoder(part: Part, folder: str | None) -> Encoder:
    """The encoder that a scorer was trained from."""
    settings = part_settings(part)
    encoder = load_encoder(settings["encoder"], folder)
    if encoder.fingerprint != settings["fingerprint"]:
        raise ResourceError(
            f"{encoder.folder}: not the encoder {settings['encoder']} that the model was trained on"
        )
    return encoder


def _session(part: Part) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Sentence pairs are too small to share out; more cores are used through jobs.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    # Shapes seldom repeat, so plans kept for each would only pile up.
    options.enable_mem_pattern = False
    try:
        return onnxruntime.InferenceSession(
            part[NETWORK_FILE],
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # It is slower than its two parts.
        )
    except Exception as error:  # ONNX Runtime's errors share no other base.
        raise ModelError(f"the model's {PART}/{NETWORK_FILE} is missing or damaged") from error
