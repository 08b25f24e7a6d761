"""The judge's ONNX graph, for one pair. It names its weights, and holds none."""

from itertools import count
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from manli.neural.judge.narrowing import cut_layers, word_layers
from manli.neural.judge.network import MARKS
from manli.neural.judge.weights import (
    EPSILON,
    HEAD_SIZE,
    LONGEST,
    MIXED,
    Arrays,
    count_layers,
    distance_bands,
)

_INPUTS = {
    "embedded": TensorProto.FLOAT,
    "places": TensorProto.INT64,
    "claim": TensorProto.INT64,
    "counts": TensorProto.INT64,
}
_END = np.iinfo(np.int64).max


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
        return self._product(self._evened(inputs, name), name, "", f"{name}.bias")

    def rounded_by_rows(self, inputs: str, name: str) -> str:
        """Each subword has its own scale, so a loud one does not drown the rest. It is slower."""
        even = self._evened(inputs, name)
        highest, lowest = (side(even, [1]) for side in (self.ReduceMax, self.ReduceMin))
        size = self.Max(highest, self.Neg(lowest), 1e-6)
        product = self._product(self.Mul(even, self.Reciprocal(size)), name)
        return self.Add(self.Mul(product, size), f"{name}.bias")

    def _evened(self, inputs: str, name: str) -> str:
        even = self.Mul(self.Sub(inputs, f"{name}.centre"), f"{name}.evening")
        rotated = self.MatMul(self.Reshape(even, [-1, MIXED]), "rotation")
        return self.Reshape(rotated, self.Shape(even))

    def _product(self, inputs: str, name: str, *rest: str) -> str:
        weights = f"{name}.weight", f"{name}.step"
        return self.DynamicQuantizeMatMul(inputs, *weights, *rest, domain="com.microsoft")

    def norm(self, inputs: str, name: str) -> str:
        return self.LayerNormalization(inputs, f"{name}.weight", f"{name}.bias", epsilon=EPSILON)

    def scorer(self, inputs: str, name: str) -> str:
        features = self.Gelu(self.dense(inputs, f"{name}.features"))
        return self.Reshape(self.dense(features, f"{name}.score"), [-1])


def judge_graph(checkpoint: Arrays, weights: Arrays) -> bytes:
    """`weights` gives only names and shapes."""
    graph, depth = _Builder(), count_layers(checkpoint)
    heads, _, bands = weights["layers.0.place_keys"].shape
    cuts, words = cut_layers(depth), []
    states, places = graph.norm("embedded", "norm"), "places"
    look_ups = _look_ups(graph, places, places, bands)
    for k in range(depth):
        name = f"layers.{k}"
        projected = graph.Reshape(graph.rounded_dense(states, f"{name}.attend"), [0, -1, HEAD_SIZE])
        by_head = graph.Transpose(projected, perm=[1, 0, 2])
        queries, keys, values = graph.Split(by_head, [heads] * 3, outputs=3)
        if k in cuts:
            kept = _most_needed(graph, graph.scorer(states, f"needs.{k}"), cuts.index(k))
            every, places = places, graph.Gather(places, kept)
            states, queries = graph.Gather(states, kept), graph.Gather(queries, kept, axis=1)
            look_ups = _look_ups(graph, places, every, bands)
        attention = _attention(graph, queries, keys, look_ups, name, heads)
        if k in cuts:
            look_ups = _look_ups(graph, places, places, bands)
        mixed = graph.Transpose(graph.MatMul(attention, values), perm=[1, 0, 2])
        change = graph.rounded_dense(graph.Reshape(mixed, [0, -1]), f"{name}.merge")
        states = graph.norm(graph.Add(states, change), f"{name}.first_norm")
        wide = graph.Gelu(graph.rounded_dense(states, f"{name}.widen"))
        change = graph.rounded_by_rows(wide, f"{name}.narrow")
        states = graph.norm(graph.Add(states, change), f"{name}.second_norm")
        if k in word_layers(depth):
            words.append(graph.Slice(states, [MARKS], "claim"))
    pooled = graph.Gelu(graph.dense(graph.Slice(states, [0], [1]), "pooler"))
    graph.Reshape(graph.dense(pooled, "verdict"), [-1], name="verdicts")
    graph.Identity(graph.scorer(graph.Concat(*words, axis=1), "words"), name="faults")
    return _serialised(graph, weights)


def _look_ups(graph: _Builder, queries: str, keys: str, bands: int) -> tuple[str, str]:
    """For each query and key, the row of their distance among the query's, and the key's."""
    apart = graph.Sub(graph.Add(keys, LONGEST), graph.Unsqueeze(queries, [1]))
    band = graph.Gather(distance_bands(), apart)
    of_query, of_key = (
        graph.Range(0, graph.Mul(graph.Size(side), bands), bands) for side in (queries, keys)
    )
    return graph.Add(band, graph.Unsqueeze(of_query, [1])), graph.Add(band, of_key)


def _attention(
    graph: _Builder, queries: str, keys: str, look_ups: tuple[str, str], name: str, heads: int
) -> str:
    def by_distance(content: str, table: str, rows: str) -> str:
        # With the heads last, one look-up serves them all.
        scores = graph.Reshape(graph.MatMul(content, f"{name}.{table}"), [heads, -1])
        return graph.Gather(graph.Transpose(scores), rows)

    to_place = by_distance(queries, "place_keys", look_ups[0])
    by_place = graph.Add(to_place, by_distance(keys, "place_queries", look_ups[1]))
    by_content = graph.FusedMatMul(queries, keys, transB=1, domain="com.microsoft")
    return graph.Softmax(graph.Add(by_content, graph.Transpose(by_place, perm=[2, 0, 1])))


def _most_needed(graph: _Builder, needs: str, cut: int) -> str:
    """The marks and the claim stay first, in their order."""
    more = graph.Sub(graph.Slice("counts", [cut], [cut + 1]), "claim")
    _, evidence = graph.TopK(graph.Slice(needs, "claim", [_END]), more, outputs=2)
    fixed = graph.Range(0, graph.Squeeze("claim"), 1)
    return graph.Concat(fixed, graph.Add(evidence, "claim"), axis=0)


def _serialised(graph: _Builder, weights: Arrays) -> bytes:
    external = []
    for name, array in weights.items():
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        external.append(TensorProto(name=name, dims=array.shape, data_type=kind))
        external[-1].data_location = TensorProto.EXTERNAL
        external[-1].external_data.add(key="location", value="given at run time")
    outputs = dict.fromkeys(("verdicts", "faults"), TensorProto.FLOAT)
    given, made = (
        [helper.make_tensor_value_info(name, kind, None) for name, kind in side.items()]
        for side in (_INPUTS, outputs)
    )
    body = helper.make_graph(graph.nodes, "judge", given, made, [*graph.constants, *external])
    versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(body, opset_imports=versions, ir_version=9).SerializeToString()
