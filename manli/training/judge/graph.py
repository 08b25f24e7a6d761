"""The judge's ONNX graph, for one pair. It names its weights, and holds none."""

from itertools import count
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from manli.neural.judge.narrowing import PASSED_ON, first_trained, kept_counts, word_layers
from manli.neural.judge.weights import EPSILON, HEAD_SIZE, MIXED, Arrays, count_layers

_INPUTS = {
    "embedded": TensorProto.FLOAT,
    "places": TensorProto.INT64,
    "distance_rows": TensorProto.INT64,
    "is_evidence": TensorProto.FLOAT,
    "claim_start": TensorProto.INT64,
    "counts": TensorProto.INT64,
}
_END = np.iinfo(np.int64).max
_FIRST = 1e9


class _Builder:
    """Calling an attribute, such as ``graph.Add(a, b)``, adds that operator."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._numbers = count()

    def __getattr__(self, operator: str) -> Any:
        def add(*inputs: Any, outputs: int = 1, name: str = "", **attributes: Any) -> Any:
            names = [name or f"t{next(self._numbers)}" for _ in range(outputs)]
            given = [each if isinstance(each, str) else self._constant(each) for each in inputs]
            self.nodes.append(helper.make_node(operator, given, names, **attributes))
            return names[0] if outputs == 1 else names

        return add

    def _constant(self, value: Any) -> str:
        array = np.float32(value) if isinstance(value, float) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(np.asarray(array), f"c{next(self._numbers)}"))
        return self.constants[-1].name

    def dense(self, inputs: str, name: str) -> str:
        return self.Add(self.MatMul(inputs, f"{name}.weight"), f"{name}.bias")

    def rounded_dense(self, inputs: str, name: str) -> str:
        """Each subword has its own scale, so a loud one does not drown the rest."""
        even = self.Mul(self.Sub(inputs, f"{name}.centre"), f"{name}.evening")
        rotated = self.MatMul(self.Reshape(even, [-1, MIXED]), "rotation")
        even = self.Reshape(rotated, self.Shape(even))
        highest, lowest = (side(even, [1]) for side in (self.ReduceMax, self.ReduceMin))
        size = self.Max(highest, self.Neg(lowest), 1e-6)
        product = self.DynamicQuantizeMatMul(
            self.Mul(even, self.Reciprocal(size)),
            f"{name}.weight",
            f"{name}.step",
            domain="com.microsoft",
        )
        return self.Add(self.Mul(product, size), f"{name}.bias")

    def norm(self, inputs: str, name: str) -> str:
        return self.LayerNormalization(inputs, f"{name}.weight", f"{name}.bias", epsilon=EPSILON)

    def times_transposed(self, left: str, right: str) -> str:
        return self.FusedMatMul(left, right, transB=1, domain="com.microsoft")


def judge_graph(checkpoint: Arrays, weights: Arrays) -> bytes:
    """`weights` gives only names and shapes. The outputs `middle*` are where training starts."""
    graph, depth = _Builder(), count_layers(checkpoint)
    heads = weights["norm.bias"].size // HEAD_SIZE
    cuts = list(kept_counts(depth, 0))
    states, places, is_evidence = graph.norm("embedded", "norm"), "places", "is_evidence"
    words, apart = [], _distances(graph, places, heads)
    for k in range(depth):
        if k == first_trained(depth):
            graph.Identity(states, name="middle")
            graph.Identity(places, name="middle_places")
        name = f"layers.{k}"
        attention, values = _attention(graph, states, apart, name, heads)
        if k in cuts:
            kept = _most_heeded(graph, attention, is_evidence, cuts.index(k))
            attention = graph.Gather(attention, kept, axis=1)
            states, places, is_evidence = (
                graph.Gather(each, kept) for each in (states, places, is_evidence)
            )
            apart = _distances(graph, places, heads)
        mixed = graph.Reshape(
            graph.Transpose(graph.MatMul(attention, values), perm=[1, 0, 2]), [0, -1]
        )
        states = graph.Add(states, graph.rounded_dense(mixed, f"{name}.merge"))
        states = graph.norm(states, f"{name}.first_norm")
        wide = graph.Gelu(graph.rounded_dense(states, f"{name}.widen"))
        states = graph.Add(states, graph.rounded_dense(wide, f"{name}.narrow"))
        states = graph.norm(states, f"{name}.second_norm")
        if k in word_layers(depth):
            words.append(graph.Slice(states, graph.Add("claim_start", [1]), [-1]))
    pooled = graph.Gelu(graph.dense(graph.Slice(states, [0], [1]), "pooler"))
    graph.Reshape(graph.dense(pooled, "verdict"), [-1], name="verdicts")
    features = graph.Gelu(graph.dense(graph.Concat(*words, axis=1), "word_features"))
    graph.Reshape(graph.dense(features, "word_fault"), [-1], name="faults")
    return _serialised(graph, weights)


def _distances(graph: _Builder, places: str, heads: int) -> str:
    """(heads, queries, keys): where each pair's distance stands in `distance_rows`."""
    reach = graph.Slice(places, [-1], [_END])
    apart = graph.Add(graph.Sub(places, graph.Unsqueeze(places, [1])), reach)
    return graph.Expand(apart, [heads, 1, 1])


def _attention(graph: _Builder, states: str, apart: str, name: str, heads: int) -> tuple[str, str]:
    projected = graph.Reshape(graph.rounded_dense(states, f"{name}.attend"), [0, -1, HEAD_SIZE])
    by_head = graph.Transpose(projected, perm=[1, 0, 2])
    queries, keys, values = graph.Split(by_head, [heads] * 3, outputs=3)
    to_rows, from_rows = "distance_rows", graph.Slice("distance_rows", [-1], [-_END], [0], [-1])
    to_place, from_place = (
        graph.GatherElements(
            graph.times_transposed(content, graph.Gather(f"{name}.{table}", rows, axis=1)),
            apart,
            axis=2,
        )
        for content, table, rows in (
            (queries, "place_keys", to_rows),
            (keys, "place_queries", from_rows),
        )
    )
    scores = graph.Add(graph.times_transposed(queries, keys), to_place)
    return graph.Softmax(graph.Add(scores, graph.Transpose(from_place, perm=[0, 2, 1]))), values


def _most_heeded(graph: _Builder, attention: str, is_evidence: str, cut: int) -> str:
    of_claim = graph.Slice(attention, "claim_start", [_END], [1])
    heeded = graph.ReduceSum(graph.ReduceMax(of_claim, [1], keepdims=0), [0], keepdims=0)
    heeded = graph.Mul(heeded, is_evidence)
    passed_on = graph.MatMul(heeded, graph.ReduceMean(attention, [0], keepdims=0))
    heeded = graph.Add(heeded, graph.Mul(passed_on, PASSED_ON))
    heeded = graph.Add(heeded, graph.Mul(graph.Sub(1.0, is_evidence), _FIRST))
    most = graph.Min(graph.Slice("counts", [cut], [cut + 1]), graph.Shape(heeded))
    _, kept = graph.TopK(heeded, most, outputs=2)
    return graph.TopK(kept, most, largest=0, outputs=2)[0]


def _serialised(graph: _Builder, weights: Arrays) -> bytes:
    external = []
    for name, array in weights.items():
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        external.append(TensorProto(name=name, dims=array.shape, data_type=kind))
        external[-1].data_location = TensorProto.EXTERNAL
        external[-1].external_data.add(key="location", value="given at run time")
    outputs = dict.fromkeys(("verdicts", "faults", "middle"), TensorProto.FLOAT)
    outputs["middle_places"] = TensorProto.INT64
    given, made = (
        [helper.make_tensor_value_info(name, kind, None) for name, kind in side.items()]
        for side in (_INPUTS, outputs)
    )
    body = helper.make_graph(graph.nodes, "judge", given, made, [*graph.constants, *external])
    versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(body, opset_imports=versions, ir_version=9).SerializeToString()
