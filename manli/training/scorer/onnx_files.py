"""From a torch network to an ONNX file with 8-bit weights, and back."""

import io
import logging
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper
from torch import nn

Shape = Sequence[str | int]
"""Without the batch axis. A name stands for an axis whose size varies."""


def trace(
    network: nn.Module, inputs: Mapping[str, Shape], outputs: Sequence[str]
) -> onnx.ModelProto:
    """The inputs called `sides` and `places` hold integers."""
    names = dict.fromkeys(
        axis for shape in inputs.values() for axis in shape if isinstance(axis, str)
    )
    sizes: dict[str | int, int] = {name: 3 + 2 * number for number, name in enumerate(names)}
    sample = tuple(
        torch.ones(
            1,
            *(sizes.get(axis) or int(axis) for axis in shape),
            dtype=torch.int64 if name in ("sides", "places") else torch.float32,
        )
        for name, shape in inputs.items()
    )
    varying = {
        name: {number: axis for number, axis in enumerate(shape, 1) if isinstance(axis, str)}
        for name, shape in inputs.items()
    }
    saved = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        # The tracing exporter is deprecated, but keeps the names of weights, which restore needs.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network.eval(),
            sample,
            saved,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=varying,
            opset_version=17,
            do_constant_folding=False,
            dynamo=False,
        )
    return onnx.load_from_string(saved.getvalue())


def quantise(model: onnx.ModelProto, prefixes: tuple[str, ...]) -> onnx.ModelProto:
    """Multiply in 8 bits by the weights whose names begin with one of the `prefixes`."""
    from onnxruntime.quantization import QuantType, quantize_dynamic

    large = [
        node.name
        for node in model.graph.node
        if node.op_type == "MatMul" and node.input[1].startswith(prefixes)
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "quantised.onnx")
        # The quantiser gives general advice on the root logger.
        disabled = logging.root.manager.disable
        logging.disable(logging.WARNING)
        try:
            # Seven bits, since eight can overflow on processors without VNNI.
            quantize_dynamic(
                model,
                path,
                ["MatMul"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
                nodes_to_quantize=large,
            )
        finally:
            logging.disable(disabled)
        quantised = onnx.load(path)
    _make_foldable(quantised.graph)
    del quantised.graph.value_info[:]
    return quantised


def _make_foldable(graph: onnx.GraphProto) -> None:
    """ONNX Runtime repeats a DequantizeLinear in every call, but folds a cast and a product."""
    for node in [each for each in graph.node if each.op_type == "DequantizeLinear"]:
        (rounded, scale, _), (name,) = node.input, node.output
        graph.node.remove(node)
        steps, real = f"{name}_steps", onnx.TensorProto.FLOAT
        graph.node.insert(0, helper.make_node("Cast", [rounded], [steps], to=real))
        graph.node.insert(1, helper.make_node("Mul", [steps, scale], [name]))


def saved_weights(content: bytes) -> dict[str, np.ndarray]:
    """A file's weights under their torch names, up to their rounding, with smoothing undone."""
    graph = onnx.load_from_string(content).graph
    arrays = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    # The exporter keeps one copy of equal weights.
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in arrays:
            arrays[node.output[0]] = arrays[node.input[0]]
    for name in [each.removesuffix("_quantized") for each in arrays if each.endswith("_quantized")]:
        arrays[name] = arrays[f"{name}_quantized"] * arrays[f"{name}_scale"]
    for name in [each.removesuffix("smoothing") for each in arrays if each.endswith(".smoothing")]:
        arrays[f"{name}weight"] = arrays[f"{name}weight"] * arrays[f"{name}smoothing"][:, None]
    return arrays


def load_weights(network: nn.Module, arrays: Mapping[str, np.ndarray]) -> None:
    network.load_state_dict({name: torch.tensor(arrays[name]) for name in network.state_dict()})
