"""Arrays of different sizes as padded batches of tensors."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from manli.neural.encoder import Encoder
from manli.training.scorer.lessons import Lesson

# torch compiles kernels for every new shape, which costs more than a little padding.
_SIZE_STEP = 3


def padded_inputs(encoder: Encoder, batch: Sequence[Lesson]) -> list[Tensor]:
    """A network's arguments: the inputs, and the masks of its attention and of its grid."""
    inputs = [lesson.inputs(encoder) for lesson in batch]
    largest = np.max([(len(item.subwords), *item.tables.shape[:2]) for item in inputs], axis=0)
    length, n, m = (largest + -largest % _SIZE_STEP).tolist()
    embedded = [item._replace(subwords=encoder.embeddings[item.subwords]) for item in inputs]
    sizes = [(length,), (length,), (n, m), (n, length), (n,), (n, n), (m, length), (m,), (m, m)]
    return [
        *map(padded, zip(*embedded, strict=True), sizes),
        padded([np.zeros((1, 1, len(item.subwords))) for item in inputs], (1, 1, length), -1e4),
        padded([np.ones((1, *item.tables.shape[:2])) for item in inputs], (1, n, m)),
    ]


def padded_links(batch: Sequence[Lesson], logits: Tensor) -> Tensor:
    """The labels for (pairs, conventions, rows, columns) logits."""
    given = [lesson.links[: logits.shape[1]] for lesson in batch if lesson.links is not None]
    return padded(given, logits.shape[1:], np.nan)


def padded(arrays: Sequence[np.ndarray], sizes: Sequence[int], fill: float = 0) -> Tensor:
    """Stack arrays, with their first axes grown to `sizes`."""
    kind = np.int64 if arrays[0].dtype.kind == "i" else np.float32
    batch = np.full((len(arrays), *sizes, *arrays[0].shape[len(sizes) :]), fill, dtype=kind)
    for place, array in zip(batch, arrays, strict=True):
        place[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(batch)
