"""A trained small network as the files of a model's scorer, and back."""

import json
from collections.abc import Iterable
from typing import cast

import torch

from manli.core.resources import Part
from manli.features.tables import TABLE_NAMES
from manli.neural.encoder import MINILM, Encoder, Published
from manli.neural.scorer.inference import OUTPUT
from manli.neural.scorer.network import NETWORK_FILE, SETTINGS_FILE, part_settings
from manli.neural.scorer.window_arrays import TRAITS, ScorerInputs
from manli.training.scorer import onnx_files
from manli.training.scorer.layers import Layer
from manli.training.scorer.network import SmallNetwork

_QUANTISED = ("layers.", "grid.project.")


def export(network: SmallNetwork, encoder: Encoder, *, quantise: bool = True) -> Part:
    model = onnx_files.trace(network, input_shapes(encoder), [OUTPUT])
    model = onnx_files.quantise(model, _QUANTISED) if quantise else model
    return {
        NETWORK_FILE: model.SerializeToString(),
        SETTINGS_FILE: settings_file(MINILM, len(network.layers)),
    }


def restore(part: Part, encoder: Encoder) -> SmallNetwork:
    """The network that `export` saved, up to the rounding of its weights."""
    network = SmallNetwork(encoder, part_settings(part)["layers"])
    arrays = onnx_files.saved_weights(part[NETWORK_FILE])
    for number, layer in enumerate(cast(Iterable[Layer], network.layers)):
        layer.keep_neurons(torch.arange(len(arrays[f"layers.{number}.widen.bias"])))
        layer.keep_heads(torch.arange(len(arrays[f"layers.{number}.steering"])))
    onnx_files.load_weights(network, arrays)
    return network.eval()


def settings_file(encoder: Published, layers: int) -> bytes:
    settings = {"encoder": encoder.name, "fingerprint": encoder.fingerprint, "layers": layers}
    return (json.dumps(settings, indent=1) + "\n").encode()


def input_shapes(encoder: Encoder) -> dict[str, onnx_files.Shape]:
    shapes: list[onnx_files.Shape] = [
        ("subwords", encoder.embeddings.shape[1]),
        ("subwords",),
        ("rows", "columns", len(TABLE_NAMES)),
    ]
    for words in ("rows", "columns"):
        shapes += [(words, "subwords"), (words, len(TRAITS)), (words, words)]
    return dict(zip(ScorerInputs._fields, shapes, strict=True))
