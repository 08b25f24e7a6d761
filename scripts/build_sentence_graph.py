"""Write the ONNX graph of all-MiniLM-L6-v2 that the pointer runs. It needs the train extra.

The graph holds no weights. It names them as the encoder's own file does, and ONNX Runtime is
handed them when it opens the graph, so nothing is downloaded or shipped twice.
"""

import math
from collections.abc import Mapping

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from manli.neural.encoder import MINILM, load_encoder
from manli.neural.sentences import GRAPH_FILE, INPUT, OUTPUT

_LAYERS, _HEADS, _WIDTH = 6, 12, 384
_HEAD_SIZE = _WIDTH // _HEADS


class BertGraph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self._arrays = arrays
        self._nodes: list[onnx.NodeProto] = []
        self._initialisers: list[TensorProto] = []

    def model(self) -> onnx.ModelProto:
        states = self._embeddings()
        for number in range(_LAYERS):
            states = self._layer(f"encoder.layer.{number}", states)
        self._nodes[-1].output[0] = OUTPUT
        ends = [
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["subwords", _WIDTH])]
            for name in (INPUT, OUTPUT)
        ]
        graph = helper.make_graph(self._nodes, "sentence encoder", *ends, self._initialisers)
        return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])

    def _embeddings(self) -> str:
        first = self._constant([0])
        places = self._weight("embeddings.position_embeddings.weight")
        places = self._node("Slice", places, first, self._node("Shape", INPUT, end=1), first)
        side = self._node("Gather", self._weight("embeddings.token_type_embeddings.weight"), first)
        return self._add_and_norm("embeddings", INPUT, self._node("Add", places, side))

    def _layer(self, name: str, states: str) -> str:
        mixed = self._attention(f"{name}.attention.self", states)
        merged = self._dense(f"{name}.attention.output.dense", mixed)
        states = self._add_and_norm(f"{name}.attention.output", states, merged)
        wide = self._gelu(self._dense(f"{name}.intermediate.dense", states))
        narrow = self._dense(f"{name}.output.dense", wide)
        return self._add_and_norm(f"{name}.output", states, narrow)

    def _attention(self, name: str, states: str) -> str:
        def by_head(kind: str, order: list[int]) -> str:
            shape = self._constant([-1, _HEADS, _HEAD_SIZE])
            heads = self._node("Reshape", self._dense(f"{name}.{kind}", states), shape)
            return self._node("Transpose", heads, perm=order)

        scores = self._node("MatMul", by_head("query", [1, 0, 2]), by_head("key", [1, 2, 0]))
        shares = self._node("Softmax", self._node("Mul", scores, self._constant(_HEAD_SIZE**-0.5)))
        mixed = self._node("MatMul", shares, by_head("value", [1, 0, 2]))
        mixed = self._node("Transpose", mixed, perm=[1, 0, 2])
        return self._node("Reshape", mixed, self._constant([-1, _WIDTH]))

    def _gelu(self, values: str) -> str:
        """The approximation by tanh, which trained pointers have seen."""
        cubes = self._node("Mul", values, self._node("Mul", values, values))
        inner = self._node("Add", values, self._node("Mul", cubes, self._constant(0.044715)))
        curve = self._node("Tanh", self._node("Mul", inner, self._constant(math.sqrt(2 / math.pi))))
        halves = self._node("Mul", values, self._constant(0.5))
        return self._node("Mul", halves, self._node("Add", curve, self._constant(1.0)))

    def _dense(self, name: str, values: str) -> str:
        return self._node("Gemm", values, *self._weight_and_bias(name), transB=1)

    def _add_and_norm(self, name: str, first: str, second: str) -> str:
        total, weights = (
            self._node("Add", first, second),
            self._weight_and_bias(f"{name}.LayerNorm"),
        )
        return self._node("LayerNormalization", total, *weights, epsilon=1e-12)

    def _weight_and_bias(self, name: str) -> tuple[str, str]:
        return self._weight(f"{name}.weight"), self._weight(f"{name}.bias")

    def _weight(self, name: str) -> str:
        tensor = TensorProto(name=name, data_type=TensorProto.FLOAT, dims=self._arrays[name].shape)
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="model.safetensors")
        self._initialisers.append(tensor)
        return name

    def _constant(self, value: float | list[int]) -> str:
        array = np.array(value, dtype=np.float32 if isinstance(value, float) else np.int64)
        return self._node("Constant", value=numpy_helper.from_array(array))

    def _node(self, kind: str, *inputs: str, **attributes: object) -> str:
        name = str(len(self._nodes))
        self._nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name


if __name__ == "__main__":
    GRAPH_FILE.write_bytes(BertGraph(load_encoder(MINILM).arrays).model().SerializeToString())
