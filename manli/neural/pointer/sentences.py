"""The base encoder as it was published, reading each text alone.

The link scorer's copy has learned to match words, and has lost its sense of what a text is about.
"""

from itertools import pairwise

import numpy as np

from manli.core.candidates import Pair
from manli.neural.encoder import Encoder
from manli.neural.pointer.embeddings import WordVectors

_HEADS = 12
_SUBWORDS = 128


def word_vectors(pair: Pair, encoder: Encoder) -> tuple[WordVectors, WordVectors]:
    subwords = [encoder.subwords(text.tokens) for text in (pair.source, pair.target)]
    pieces = [
        [encoder.start, *piece, encoder.separator]
        for ids in map(np.concatenate, subwords)
        for piece in np.array_split(ids, -(-len(ids) // _SUBWORDS))
    ]
    edges = np.cumsum([0, *map(len, pieces)])
    marks = [*edges[:-1], *edges[1:] - 1]
    alone = encoder.embeddings[np.concatenate(pieces)]
    sizes = np.array([len(word) for side in subwords for word in side], dtype=np.int16)
    in_context, alone = (
        np.add.reduceat(np.delete(vectors, marks, 0), sizes.cumsum() - sizes) / sizes[:, None]
        for vectors in (_encode(alone, edges, encoder), alone)
    )
    n = pair.shape[0]
    return WordVectors(in_context[:n], alone[:n]), WordVectors(in_context[n:], alone[n:])


def _attend(queries: np.ndarray, keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    shape = queries.shape
    queries, keys, values = (
        a.reshape(len(a), _HEADS, -1).swapaxes(0, 1) for a in (queries, keys, values)
    )
    scores = queries @ keys.swapaxes(1, 2) * keys.shape[2] ** -0.5
    odds = np.exp(scores - scores.max(2, keepdims=True))
    return (odds @ values / odds.sum(2, keepdims=True)).swapaxes(0, 1).reshape(shape)


def _encode(embeddings: np.ndarray, edges: np.ndarray, encoder: Encoder) -> np.ndarray:
    """BERT on the sequences between the `edges`."""
    arrays = encoder.arrays

    def dense(name: str, values: np.ndarray) -> np.ndarray:
        return values @ arrays[f"{name}.weight"].T + arrays[f"{name}.bias"]

    def norm(name: str, values: np.ndarray) -> np.ndarray:
        centred = values - values.mean(1, keepdims=True)
        centred /= np.sqrt((centred * centred).mean(1, keepdims=True) + 1e-12)
        return centred * arrays[f"{name}.LayerNorm.weight"] + arrays[f"{name}.LayerNorm.bias"]

    places = arrays["embeddings.position_embeddings.weight"][
        np.concatenate(list(map(np.arange, np.diff(edges))))
    ]
    places = places + arrays["embeddings.token_type_embeddings.weight"][0]
    states, number = norm("embeddings", embeddings + places), 0
    while f"{(layer := f'encoder.layer.{number}')}.output.dense.bias" in arrays:
        parts = [
            dense(f"{layer}.attention.self.{name}", states) for name in ("query", "key", "value")
        ]
        mixed = np.concatenate([_attend(*(p[a:b] for p in parts)) for a, b in pairwise(edges)])
        states = norm(
            f"{layer}.attention.output", states + dense(f"{layer}.attention.output.dense", mixed)
        )
        wide = dense(f"{layer}.intermediate.dense", states)
        wide *= 0.5 + 0.5 * np.tanh(wide * (0.7978846 + 0.0356774 * wide * wide))
        states = norm(f"{layer}.output", states + dense(f"{layer}.output.dense", wide))
        number += 1
    return states
