"""A trained network as the files of a model's scorer, and back."""

import io
import json
import logging
import tempfile
import warnings
from pathlib import Path

import onnx
import torch

from manli.core.resources import Part
from manli.features.tables import TABLE_NAMES
from manli.neural.encoder.minilm import Encoder
from manli.neural.scorer.inference import NETWORK_FILE, OUTPUT, SETTINGS_FILE, part_settings
from manli.neural.scorer.inputs import TRAITS, Inputs
from manli.training.scorer.network import Network

_QUANTISED = ("layers.", "grid.project.")


def export(network: Network, encoder: Encoder, name: str, *, quantise: bool = True) -> Part:
    """`name` is the encoder's on the hub."""
    graph = _trace(network, encoder)
    settings = {"encoder": name, "fingerprint": encoder.fingerprint, "layers": len(network.layers)}
    return {
        NETWORK_FILE: _quantise(graph) if quantise else graph.SerializeToString(),
        SETTINGS_FILE: (json.dumps(settings, indent=1) + "\n").encode(),
    }


def restore(part: Part, encoder: Encoder) -> Network:
    """The network that `export` saved, up to the rounding of its weights."""
    graph = onnx.load_from_string(part[NETWORK_FILE]).graph
    arrays = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    # The exporter keeps one copy of equal weights.
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in arrays:
            arrays[node.output[0]] = arrays[node.input[0]]
    network = Network(encoder, part_settings(part)["layers"])
    state = {
        name: arrays[name]
        if name in arrays
        else arrays[f"{name}_quantized"] * arrays[f"{name}_scale"]
        for name in network.state_dict()
    }
    network.load_state_dict({name: torch.tensor(array) for name, array in state.items()})
    return network.eval()


def _trace(network: Network, encoder: Encoder) -> onnx.ModelProto:
    sizes = {"subwords": 11, "rows": 3, "columns": 5}
    shapes: list[tuple[str | int, ...]] = [
        ("subwords", encoder.embeddings.shape[1]),
        ("subwords",),
        ("rows", "columns", len(TABLE_NAMES)),
    ]
    for words in ("rows", "columns"):
        shapes += [(words, "subwords"), (words, len(TRAITS)), (words, words)]
    sample = [torch.ones(1, *(sizes.get(str(axis)) or int(axis) for axis in s)) for s in shapes]
    sample[1] = sample[1].long()
    varying = {
        name: {number: axis for number, axis in enumerate(shape, 1) if isinstance(axis, str)}
        for name, shape in zip(Inputs._fields, shapes, strict=True)
    }
    saved = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        # The tracing exporter is deprecated, but keeps the names of weights, which restore needs.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            tuple(sample),
            saved,  # type: ignore[arg-type]
            input_names=list(Inputs._fields),
            output_names=[OUTPUT],
            dynamic_axes=varying,
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    return onnx.load_from_string(saved.getvalue())


def _quantise(graph: onnx.ModelProto) -> bytes:
    from onnxruntime.quantization import QuantType, quantize_dynamic

    large = [
        node.name
        for node in graph.graph.node
        if node.op_type == "MatMul" and node.input[1].startswith(_QUANTISED)
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, NETWORK_FILE)
        # The quantiser gives general advice on the root logger.
        disabled = logging.root.manager.disable
        logging.disable(logging.WARNING)
        try:
            # Seven bits, since eight can overflow on processors without VNNI.
            quantize_dynamic(
                graph,
                path,
                ["MatMul"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
                nodes_to_quantize=large,
            )
        finally:
            logging.disable(disabled)
        return path.read_bytes()
