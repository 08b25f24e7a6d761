"""A trained multilingual network as the files of a model's scorer, and back."""

import copy
import io

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from manli.core.resources import Part
from manli.features.spelling import SPELLING_NAMES
from manli.neural.translation.inference import DIFFERENCE_FILE, ENCODER_FILE, GRID_FILE
from manli.neural.translation.weights import (
    KEPT,
    Arrays,
    is_multiplied,
    published_weights,
    rounded,
    trained_weights,
)
from manli.training.scorer import onnx_files
from manli.training.translation.grid import Grid, Mirrored
from manli.training.translation.likeness import DEPTHS, Reading, likeness
from manli.training.translation.network import SubwordEncoder, TranslationNetwork

_STEPS_OF_A_SPREAD = 24
"""A matrix's difference is kept in steps of this part of the spread of the matrix itself."""


class _Comparison(nn.Module):
    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.grid = copy.deepcopy(grid)
        for module in self.grid.modules():
            if isinstance(module, Mirrored):
                module.settle()

    def forward(self, *arrays: Tensor) -> Tensor:
        source, target = (Reading(arrays[k].unbind(1), arrays[2 + k]) for k in (0, 1))
        return self.grid(
            likeness(source, target), arrays[4], (source.words(), target.words()), None
        )


def export(network: TranslationNetwork, published: Arrays) -> Part:
    """The network's two conventions are that a link is sure, and that it is sure or possible."""
    weights = {name: value.numpy() for name, value in network.encoder.state_dict().items()}
    width = network.encoder.width
    shapes: dict[str, onnx_files.Shape] = {
        "source_states": (DEPTHS, "source_subwords", width),
        "target_states": (DEPTHS, "target_subwords", width),
        "source_pooling": ("rows", "source_subwords"),
        "target_pooling": ("columns", "target_subwords"),
        "tables": (len(SPELLING_NAMES) + 1, "rows", "columns"),
    }
    grid = onnx_files.trace(_Comparison(network.grid), shapes, ["logits"])
    return {
        ENCODER_FILE: _bare_graph(network.encoder, rounded(weights)),
        DIFFERENCE_FILE: _difference(weights, published, network.encoder.kept),
        GRID_FILE: grid.SerializeToString(),
    }


def restore(part: Part, published: Arrays) -> TranslationNetwork:
    """The network that `export` saved, up to the rounding of its difference."""
    with np.load(io.BytesIO(part[DIFFERENCE_FILE])) as saved:
        encoder = SubwordEncoder(trained_weights(published, part[DIFFERENCE_FILE]), saved[KEPT])
    network, arrays = TranslationNetwork(encoder, 2), onnx_files.saved_weights(part[GRID_FILE])
    # A settled weight is the sum of one and its mirror image, which are equal from now on.
    network.grid.load_state_dict(
        {
            name: torch.tensor(arrays[f"grid.{name}"]) / (1 if name == "word.weight" else 2)
            for name in network.grid.state_dict()
        }
    )
    return network.eval()


def _bare_graph(encoder: SubwordEncoder, given: Arrays) -> bytes:
    shapes: dict[str, onnx_files.Shape] = {
        "embeddings": ("subwords", encoder.width),
        "places": ("subwords",),
    }
    model = onnx_files.quantise(onnx_files.trace(encoder, shapes, ["states"]), ("layers.",))
    for tensor in model.graph.initializer:
        if tensor.name in given:
            for data in ("raw_data", "float_data", "int32_data"):
                tensor.ClearField(data)
            tensor.data_location = onnx.TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value="given-when-opened")
    for node in model.graph.node:
        node.ClearField("doc_string")
    return model.SerializeToString()


def _difference(weights: Arrays, published: Arrays, kept: np.ndarray) -> bytes:
    arrays: dict[str, np.ndarray] = {KEPT: kept.astype(np.int16)}
    for name, start in published_weights(published, kept).items():
        change = weights[name] - start
        step = max(np.abs(change).max(), 1e-9) / 127
        if is_multiplied(name, start):
            step = max(step, start.std() / _STEPS_OF_A_SPREAD)
        arrays[name] = np.rint(change / step).astype(np.int8)
        arrays[f"{name}:step"] = np.array(step, np.float32)
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)  # type: ignore[arg-type]
    return file.getvalue()
