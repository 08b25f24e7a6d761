"""A published checkpoint and a trained difference, joined and rounded to 8 bits."""

from collections.abc import Iterator, Mapping

import numpy as np

Arrays = Mapping[str, np.ndarray]

LONGEST = 512
"""Subwords that the network reads at once."""
HEAD_SIZE = 64
MIXED = 32
"""Inputs that are rotated together before they are rounded."""
EPSILON = 1e-7
EMBEDDINGS = "embeddings.word_embeddings.weight"
PROJECTIONS = {
    "attend": [f"attention.self.{name}_proj" for name in ("query", "key", "value")],
    "merge": ["attention.output.dense"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
}

_NORMS = {"first_norm": "attention.output.LayerNorm", "second_norm": "output.LayerNorm"}
_EXACT_DISTANCES = 128
_AHEAD = np.r_[1:8, np.rint(np.geomspace(8, 300, 16))].astype(np.int64)
_DISTANCES = np.r_[-_AHEAD[::-1], 0, _AHEAD]
"""The published table's far rows differ little, and a tenth of them does as well."""
_LARGEST_WEIGHT = 63
"""Processors without VNNI add two products in 16 bits, which a full byte would overflow."""


def count_layers(checkpoint: Arrays) -> int:
    return sum(name.endswith("intermediate.dense.bias") for name in checkpoint)


def distance_rows() -> np.ndarray:
    """The row of DeBERTa's table for a key from LONGEST before its query to LONGEST after it."""
    distance = -np.arange(-LONGEST, LONGEST + 1)
    size, exact = np.abs(distance), _EXACT_DISTANCES
    far = np.ceil(np.log(np.maximum(size, 1) / exact) / np.log((LONGEST - 1) / exact) * (exact - 1))
    buckets = np.where(size <= exact, distance, (far + exact) * np.sign(distance))
    return (buckets + 2 * exact).clip(0, 4 * exact - 1).astype(np.int64)


def distance_bands() -> np.ndarray:
    """Like `distance_rows`, but the nearest of `_DISTANCES`."""
    return np.abs(np.arange(-LONGEST, LONGEST + 1)[:, None] - _DISTANCES).argmin(1)


def rotation() -> np.ndarray:
    """Hadamard's matrix, which is its own inverse. It spreads one large value over its block."""
    matrix = np.ones((1, 1))
    while len(matrix) < MIXED:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return (matrix / MIXED**0.5).astype(np.float32)


def pretrained(checkpoint: Arrays) -> Iterator[tuple[str, np.ndarray]]:
    """The checkpoint's arrays under our names. A weight is (inputs, outputs)."""

    def read(*names: str) -> np.ndarray:
        return np.concatenate([checkpoint[name] for name in names]).astype(np.float32).T

    for kind in ("weight", "bias"):
        yield f"norm.{kind}", read(f"embeddings.LayerNorm.{kind}")
        yield f"pooler.{kind}", read(f"pooler.dense.{kind}")
        yield f"verdict.{kind}", read(f"classifier.{kind}")
    table = read("encoder.rel_embeddings.weight").T[distance_rows()[LONGEST + _DISTANCES]]
    table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + EPSILON)
    table = table * read("encoder.LayerNorm.weight") + read("encoder.LayerNorm.bias")
    width = table.shape[1]
    for layer in range(count_layers(checkpoint)):
        found = {
            f"{ours}.{kind}": read(*(f"encoder.layer.{layer}.{name}.{kind}" for name in theirs))
            for ours, theirs in (PROJECTIONS | {k: [v] for k, v in _NORMS.items()}).items()
            for kind in ("weight", "bias")
        }
        for kind in ("weight", "bias"):
            found[f"attend.{kind}"][..., :width] *= (3 * HEAD_SIZE) ** -0.5
        # The distances keep their published projections, so training need not compute them.
        places = table @ found["attend.weight"][:, : 2 * width] + found["attend.bias"][: 2 * width]
        queries, keys = places.reshape(len(table), 2, -1, HEAD_SIZE).transpose(1, 2, 3, 0)
        found |= {"place_queries": queries, "place_keys": keys}
        yield from ((f"layers.{layer}.{name}", array) for name, array in found.items())


def joined(checkpoint: Arrays, difference: Arrays) -> dict[str, np.ndarray]:
    """The initialisers of the graph.

    For each projection the difference has a `centre`, which is taken from its inputs, `evening`,
    by which they are multiplied so that none dwarfs the rest (SmoothQuant), and perhaps the two
    halves of a low-rank adapter. Its other arrays replace the checkpoint's.
    """
    found = {"rotation": rotation()}
    shifts: dict[str, np.ndarray] = {}
    for name, array in pretrained(checkpoint):
        stem = name.removesuffix(".weight")
        if f"{stem}.evening" not in difference:
            found[name] = np.ascontiguousarray(array + shifts.pop(name, 0))
            continue
        if f"{stem}.down" in difference:
            down, up = (difference[f"{stem}.{half}"].astype(np.float32) for half in ("down", "up"))
            array = array + down @ up
        shifts[f"{stem}.bias"] = difference[f"{stem}.centre"].astype(np.float32) @ array
        array = array / difference[f"{stem}.evening"].astype(np.float32)[:, None]
        array = (rotation() @ array.reshape(-1, MIXED, array.shape[1])).reshape(array.shape)
        found[f"{stem}.step"] = step = np.abs(array).max(0) / _LARGEST_WEIGHT
        found[name] = np.ascontiguousarray(np.rint(array / step), dtype=np.int8)
    whole = (name for name in difference if not name.endswith((".down", ".up")))
    return found | {name: difference[name].astype(np.float32) for name in whole}
