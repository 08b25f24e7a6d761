"""The encoder's trained weights, kept as a difference from the published ones."""

import io
from collections.abc import Mapping

import numpy as np

Arrays = Mapping[str, np.ndarray]

KEPT = "kept"
"""(layers, neurons): the feed-forward neurons of the published layers that the scorer keeps."""
_SOURCES = {
    "attend": [f"attention.self.{name}" for name in ("query", "key", "value")],
    "merge": ["attention.output.dense"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "first_norm": ["attention.output.LayerNorm"],
    "second_norm": ["output.LayerNorm"],
}
_LARGEST_STEP = 63
"""Seven bits, since eight can overflow on processors without VNNI."""


def published_weights(arrays: Arrays, kept: np.ndarray) -> dict[str, np.ndarray]:
    """A BERT checkpoint's lower layers under the scorer's names, with matrices as (in, out)."""
    positions = arrays["embeddings.position_embeddings.weight"]
    weights = {"positions": positions + arrays["embeddings.token_type_embeddings.weight"][0]}
    for kind in ("weight", "bias"):
        weights[f"norm.{kind}"] = arrays[f"embeddings.LayerNorm.{kind}"]
        for layer, neurons in enumerate(kept):
            for ours, theirs in _SOURCES.items():
                parts = [arrays[f"encoder.layer.{layer}.{name}.{kind}"] for name in theirs]
                array = np.concatenate(parts).T
                if ours == "widen":
                    array = array[..., neurons]
                elif ours == "narrow" and kind == "weight":
                    array = array[neurons]
                weights[f"layers.{layer}.{ours}.{kind}"] = array
    return weights


def trained_weights(arrays: Arrays, difference: bytes) -> dict[str, np.ndarray]:
    with np.load(io.BytesIO(difference)) as saved:
        weights = published_weights(arrays, saved[KEPT])
        return {
            name: start + saved[name] * saved[f"{name}:step"] for name, start in weights.items()
        }


def is_multiplied(name: str, array: np.ndarray) -> bool:
    return name.startswith("layers.") and array.ndim == 2


def rounded(weights: Arrays) -> dict[str, np.ndarray]:
    """The graph's initialisers: each large matrix becomes whole numbers and a scale per column."""
    found = {}
    for name, array in weights.items():
        if is_multiplied(name, array):
            scale = np.abs(array).max(axis=0).clip(min=1e-9) / _LARGEST_STEP
            found[f"{name}_quantized"] = np.rint(array / scale).astype(np.int8)
            found[f"{name}_scale"] = scale
        else:
            found[name] = array
    return {name: np.ascontiguousarray(array) for name, array in found.items()}
