"""What a judge learns from, and the same as padded tensors."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from manli.neural.judge.network import Subwords
from manli.text import Span

LABELS = {"entailment": [0], "neutral": [1], "contradiction": [2], "not_entailment": [1, 2]}

_SORTED_TOGETHER = 4_000
_LIKE_LENGTH = 12


class Lesson(NamedTuple):
    subwords: Subwords
    label: str
    """One of LABELS."""
    unsupported: Sequence[Span] | None = None
    """Characters of the claim, or None if nobody marked them."""


class Batch(NamedTuple):
    """Each row is in the order of `Subwords.places`."""

    ids: Tensor
    places: Tensor
    lengths: np.ndarray
    claims: np.ndarray


def padded(rows: Sequence[np.ndarray], device: torch.device) -> Tensor:
    table = np.zeros((len(rows), max(map(len, rows))), rows[0].dtype)
    for k, row in enumerate(rows):
        table[k, : len(row)] = row
    return on_device(table, device)


def on_device(array: np.ndarray, device: torch.device) -> Tensor:
    tensor = torch.from_numpy(array)
    # Only from pinned memory does a copy not wait for the GPU's earlier work.
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor


def below(counts: np.ndarray, width: int, device: torch.device) -> Tensor:
    """For each count, a row that is true in so many first columns."""
    return on_device(np.arange(width) < counts[:, None], device)


def batch_of(pairs: Sequence[Subwords], device: torch.device) -> Batch:
    places = [each.places for each in pairs]
    ids = [np.take(each.ids, order) for each, order in zip(pairs, places, strict=True)]
    lengths, claims = np.array([(len(each.ids), each.claim) for each in pairs]).T
    return Batch(padded(ids, device), padded(places, device), lengths, claims)


def grouped(pairs: Sequence[Subwords], subwords: int, seed: int = 0) -> list[list[int]]:
    """The pairs' numbers in shuffled batches of like shape, each with about so many subwords."""
    chance, batches = random.Random(seed), list[list[int]]()
    order = chance.sample(range(len(pairs)), len(pairs))
    for start in range(0, len(order), _SORTED_TOGETHER):
        pool = order[start : start + _SORTED_TOGETHER]
        pool.sort(key=lambda k: (len(pairs[k].ids) // _LIKE_LENGTH, pairs[k].claim))
        batches += _filled(pool, pairs, subwords)
    return chance.sample(batches, len(batches))


def _filled(numbers: list[int], pairs: Sequence[Subwords], subwords: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for number in numbers:
        if batch and (len(batch) + 1) * len(pairs[number].ids) > subwords:
            yield batch
            batch = []
        batch.append(number)
    yield batch
