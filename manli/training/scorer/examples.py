"""Labelled pairs as padded batches of tensors."""

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from manli.alignment import Link
from manli.core.candidates import Pair
from manli.features.tables import token_tables
from manli.neural.encoder.minilm import Encoder
from manli.neural.scorer.inputs import Inputs, Side, window_inputs
from manli.neural.scorer.windows import windows
from manli.text import Text

Annotations = Sequence[Collection[Link]]
"""One set of links for each annotator. None at all means that the kind was not labelled."""

_SORTED_BATCHES = 24
# torch compiles kernels for every new shape, which costs more than a little padding.
_SIZE_STEP = 3


@dataclass(frozen=True)
class Example:
    inputs: Inputs
    labels: np.ndarray
    """(2, rows, columns): how sure each link is, then how possible. NaN where not labelled."""


def link_labels(shape: tuple[int, int], sure: Annotations, possible: Annotations) -> np.ndarray:
    """Soft labels that lean to the majority, which is what gold files hold."""
    labels = np.full((2, *shape), np.nan, dtype=np.float32)
    for channel, annotations in zip(labels, (sure, possible), strict=True):
        if annotations:
            share = np.zeros(shape)
            for links in annotations:
                for link in links:
                    share[link] += 1 / len(annotations)
            channel[:] = share**2 / (share**2 + (1 - share) ** 2)
    return labels


def examples_of(encoder: Encoder, source: Text, target: Text, labels: np.ndarray) -> list[Example]:
    """One example for each window of a pair."""
    sides = Side.of(source, encoder), Side.of(target, encoder)
    tables = token_tables(Pair(source, target)).astype(np.float16)
    return [
        Example(
            window_inputs(encoder, *sides, tables, rows, columns),
            labels[:, slice(*rows), slice(*columns)],
        )
        for rows, columns in windows(sides[0].sizes, sides[1].sizes)
    ]


def batches(examples: Sequence[Example], size: int, rng: random.Random) -> Iterator[list[Example]]:
    """Shuffled batches of similar shapes, so that little time goes on padding."""
    shuffled = sorted(examples, key=lambda item: item.labels.shape[1] * rng.uniform(0.95, 1.05))
    found = []
    for start in range(0, len(shuffled), size * _SORTED_BATCHES):
        run = shuffled[start : start + size * _SORTED_BATCHES]
        run.sort(key=lambda example: len(example.inputs.subwords))
        found += [run[first : first + size] for first in range(0, len(run), size)]
    return iter(rng.sample(found, len(found)))


def tensors(encoder: Encoder, batch: Sequence[Example]) -> tuple[list[Tensor], Tensor]:
    """The arguments of Network.forward, and the labels."""
    inputs = [example.inputs for example in batch]
    largest = np.max([(len(item.subwords), *item.tables.shape[:2]) for item in inputs], axis=0)
    length, n, m = (largest + -largest % _SIZE_STEP).tolist()
    embedded = [item._replace(subwords=encoder.embeddings[item.subwords]) for item in inputs]
    sizes = [(length,), (length,), (n, m), (n, length), (n,), (n, n), (m, length), (m,), (m, m)]
    arguments = [
        *map(_padded, zip(*embedded, strict=True), sizes),
        _padded([np.zeros((1, 1, len(item.subwords))) for item in inputs], (1, 1, length), -1e4),
        _padded([np.ones((1, *item.tables.shape[:2])) for item in inputs], (1, n, m)),
    ]
    return arguments, _padded([example.labels for example in batch], (2, n, m), np.nan)


def _padded(arrays: Sequence[np.ndarray], sizes: tuple[int, ...], fill: float = 0) -> Tensor:
    """Stack arrays, with their first axes grown to `sizes`."""
    kind = np.int64 if arrays[0].dtype.kind == "i" else np.float32
    batch = np.full((len(arrays), *sizes, *arrays[0].shape[len(sizes) :]), fill, dtype=kind)
    for place, array in zip(batch, arrays, strict=True):
        place[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(batch)
