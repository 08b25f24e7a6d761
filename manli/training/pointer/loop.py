"""Gradient descent for the pointer, with early stopping."""

import logging
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from manli.alignment import Link
from manli.core.pair import Pair
from manli.neural.pointer.embeddings import Embedder, pooled
from manli.neural.pointer.feeds import PointerInputs
from manli.neural.pointer.inference import PairReader
from manli.neural.pointer.network import HIDDEN, PointerNetwork
from manli.training.examples import gold_table
from manli.training.pointer.gold import GoldSpans

PointerWeights = dict[str, np.ndarray]

_BATCH = 8
_RATE = 3e-3
_PATIENCE = 2
_EXPLORED = 4
_MISMATCH_WEIGHT = 4
"""Makes up for there being fewer mismatched pairs than true ones."""
_log = logging.getLogger("manli")


@dataclass(frozen=True)
class PointerLesson:
    inputs: PointerInputs
    gold: GoldSpans

    @staticmethod
    def of(pair: Pair, links: Iterable[Link], reader: PairReader) -> "PointerLesson":
        return PointerLesson(reader(pair), GoldSpans(gold_table(pair, links)))


class TrainablePointer(PointerNetwork):
    """Makes each weight when it is first used, so the shapes are written down once."""

    xp = torch

    def __init__(self, start: Mapping[str, np.ndarray], embedder: Embedder, seed: int) -> None:
        self.parameters = {
            name: self.array(array).clone().requires_grad_() for name, array in start.items()
        }
        super().__init__(self.parameters, embedder)
        self.training = False
        self._random = np.random.default_rng(seed)

    def array(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, dtype=torch.float32)

    def plain(self, values: Tensor) -> np.ndarray:
        return values.detach().numpy()

    def sigmoid(self, values: Tensor) -> Tensor:
        return values.sigmoid()

    def dense(self, name: str, values: Tensor, size: int = HIDDEN, dropout: float = 0.0) -> Tensor:
        width = values.shape[-1]
        if name not in self.parameters:
            first = self._random.normal(0, 0.6 / width**0.5, (width, size))
            self.parameters[name] = self.array(first).requires_grad_()
            self.parameters[f"{name}_bias"] = torch.zeros(size, requires_grad=True)
        if self.training and dropout:
            kept = self._random.random(tuple(values.shape), dtype=np.float32) >= dropout
            values = values * self.array(kept / np.float32(1 - dropout))
        return functional.linear(values, self.parameters[name].T, self.parameters[f"{name}_bias"])

    def shortlist(self, logits: np.ndarray, tokens: int) -> np.ndarray:
        best = super().shortlist(logits, tokens)
        if not self.training:
            return best
        return np.union1d(best, self._random.integers(len(logits), size=_EXPLORED))

    def loss(self, lesson: PointerLesson) -> Tensor:
        """Each row's cosine distance from its gold row, and cross-entropies to fix the scale."""
        gold, chunks = lesson.gold, lesson.inputs.chunks
        if not gold.links.any():
            return _MISMATCH_WEIGHT * functional.softplus(self.related(lesson.inputs))
        found = self(lesson.inputs)
        source, target = found.shortlists
        wanted = self.array(gold.pairs(chunks[0][source], chunks[1][target]))
        partnered = self.array(gold.chunks(*chunks))
        entropy = functional.binary_cross_entropy_with_logits
        loss = functional.softplus(-found.related) + 2 * entropy(found.chunks, partnered)
        loss = loss + 2 * entropy(found.tokens, self.array(gold.tokens))
        if not self.training:
            # A better shortlist has harder rows, so their loss cannot compare two epochs.
            return loss + 1 - wanted.flatten()[found.pairs.argmax()]
        rows = torch.cat([found.pairs, -found.chunks[source, None]], 1).sigmoid()
        gold_rows = torch.cat([wanted, 1 - partnered[source, None]], 1)
        distance = 1 - functional.cosine_similarity(rows, gold_rows, dim=1).mean()
        return loss + distance + 2 * entropy(found.pairs, wanted)


def train_pointer(
    lessons: Sequence[PointerLesson],
    held_out: Sequence[PointerLesson] = (),
    *,
    epochs: int,
    start: Mapping[str, np.ndarray] | None = None,
    embedder: Embedder = pooled,
    seed: int = 0,
) -> tuple[PointerWeights, int]:
    """The averaged weights of the epoch with the least loss on `held_out`, and its number."""
    network, rng = TrainablePointer(start or {}, embedder, seed), random.Random(seed)
    network(lessons[0].inputs)
    average = TrainablePointer(_plain(network), embedder, seed)
    optimizer = torch.optim.AdamW(network.parameters.values(), _RATE, weight_decay=0.1, fused=True)
    best: tuple[float, int, PointerWeights] = (np.inf, 0, _plain(average))
    network.training = True
    for epoch in range(1, epochs + 1):
        pull = min(1.0, (4 if epoch == 1 else 1) * _BATCH / len(lessons))
        order = rng.sample(lessons, len(lessons))
        for first in range(0, len(order), _BATCH):
            optimizer.zero_grad()
            torch.stack(
                [network.loss(each) for each in order[first : first + _BATCH]]
            ).mean().backward()
            torch.nn.utils.clip_grad_norm_(network.parameters.values(), 1.0, foreach=True)
            optimizer.step()
            for name, mean in average.parameters.items():
                mean.data.lerp_(network.parameters[name].data, pull)
        with torch.no_grad():
            loss = float(np.mean([average.loss(each) for each in held_out])) if held_out else -epoch
        _log.info("pointer epoch %d%s", epoch, f": held-out loss {loss:.4f}" if held_out else "")
        if loss < best[0]:
            best = loss, epoch, _plain(average)
        elif epoch - best[1] >= _PATIENCE:
            break
    return best[2], best[1]


def _plain(network: TrainablePointer) -> PointerWeights:
    return {name: network.plain(tensor).copy() for name, tensor in network.parameters.items()}
