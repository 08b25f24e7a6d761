"""A trained deep network as the files of a model's scorer, and back."""

import copy
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from manli.core.resources import Part
from manli.features.tables import TABLE_NAMES
from manli.neural.encoder import DEBERTA, Encoder
from manli.neural.entailment import HEADS
from manli.neural.relations import HEAD_FILE, HEAD_INPUTS, HEAD_OUTPUT
from manli.neural.scorer.inference import OUTPUT
from manli.neural.scorer.network import NETWORK_FILE, SETTINGS_FILE, part_settings
from manli.training.deep.loss import run
from manli.training.deep.network import PHRASE_WIDTH, DeepNetwork
from manli.training.scorer import onnx_files
from manli.training.scorer.export import input_shapes, settings_file
from manli.training.scorer.grid import CHANNELS
from manli.training.scorer.layers import Dense
from manli.training.scorer.lessons import Lesson

_PREFIX = "network."
QUANTISED = tuple(_PREFIX + name for name in ("layers.", "pooler.", "tagger.0.", "grid.project."))
_SMOOTHED = ("widen", "narrow", "merge")
_MOST_SAMPLES = 48
_SMOOTHING = 0.8
"""How much of the inputs' unevenness is moved into the weights."""


class _Shipped(nn.Module):
    """Without the conventions that only training uses."""

    def __init__(self, network: DeepNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        found = self.network(*inputs)
        return found.links[:, :2], *(getattr(found, name) for name in (*HEADS, "words", "cells"))


def export(network: DeepNetwork, encoder: Encoder, samples: Sequence[Lesson] | None) -> Part:
    """Some of the `samples` guide the rounding to 8 bits. With None, nothing is rounded."""
    network = copy.deepcopy(network).eval()
    if samples is not None:
        smooth(network, encoder, samples)
    outputs = [OUTPUT, *HEADS, "words", "cells"]
    model = onnx_files.trace(_Shipped(network), input_shapes(encoder), outputs)
    if samples is not None:
        model = onnx_files.quantise(model, QUANTISED)
    shapes: list[onnx_files.Shape] = [("rows", PHRASE_WIDTH), ("columns", PHRASE_WIDTH)]
    shapes += [("rows", "columns", width) for width in (CHANNELS, len(TABLE_NAMES), 1)]
    inputs = dict(zip(HEAD_INPUTS, shapes, strict=True))
    head = onnx_files.trace(network.relation_head, inputs, [HEAD_OUTPUT])
    return {
        NETWORK_FILE: model.SerializeToString(),
        HEAD_FILE: head.SerializeToString(),
        SETTINGS_FILE: settings_file(DEBERTA, len(network.layers)),
    }


def restore(part: Part, encoder: Encoder) -> DeepNetwork:
    """The network that `export` saved, up to the rounding of its weights."""
    network = DeepNetwork(encoder, part_settings(part)["layers"])
    # The frozen layers' steering is never used, so the file lacks it.
    arrays: dict[str, np.ndarray] = {k: v.numpy() for k, v in network.state_dict().items()}
    for name, array in onnx_files.saved_weights(part[NETWORK_FILE]).items():
        arrays[name.removeprefix(_PREFIX)] = array
    for name, array in onnx_files.saved_weights(part[HEAD_FILE]).items():
        arrays[f"relation_head.{name}"] = array
    onnx_files.load_weights(network, arrays)
    return network.eval()


def smooth(network: DeepNetwork, encoder: Encoder, samples: Sequence[Lesson]) -> None:
    """Even out inputs as SmoothQuant does: a few of DeBERTa's are twenty times the rest."""
    largest: dict[Dense, Tensor] = {}

    def note(layer: Dense, inputs: tuple[Tensor]) -> None:
        sizes = inputs[0].abs().amax((0, 1))
        largest[layer] = torch.maximum(largest.get(layer, sizes), sizes)

    layers = [layer.get_submodule(name) for layer in network.layers for name in _SMOOTHED]
    hooks = [layer.register_forward_pre_hook(note) for layer in layers]
    with torch.no_grad():
        for lesson in samples[:: 1 + len(samples) // _MOST_SAMPLES]:
            run(network, encoder, [lesson], links=False)
    for hook in hooks:
        hook.remove()
    for layer, sizes in largest.items():
        weights = layer.weight.detach().abs().amax(1)
        layer.smooth(weights ** (1 - _SMOOTHING) / sizes.clamp(min=sizes.median()) ** _SMOOTHING)
