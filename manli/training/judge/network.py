"""The judge's network in torch. A batch is its pairs' subwords end to end, with no padding."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from manli.neural.judge.narrowing import PASSED_ON, kept_counts, word_layers
from manli.neural.judge.weights import (
    EPSILON,
    HEAD_SIZE,
    LONGEST,
    PROJECTIONS,
    Arrays,
    count_layers,
    distance_rows,
    pretrained,
)

WORD_WIDTH = 192
_ROWS = torch.tensor(distance_rows())


class Reading(NamedTuple):
    """A pair on its way through the layers. The claim's subwords come last."""

    states: Tensor
    places: Tensor
    """Where each subword stood before any was dropped."""
    claim: int
    """How many of them are the claim's, with the marks before and after it."""


class Projection(nn.Module):
    weight: Tensor
    bias: Tensor

    def __init__(self, arrays: dict[str, Tensor], name: str, rank: int) -> None:
        super().__init__()
        for kind in ("weight", "bias"):
            self.register_buffer(kind, arrays[f"{name}.{kind}"], persistent=False)
        self.rank = rank
        if rank:
            inputs, outputs = self.weight.shape
            self.down = nn.Parameter(torch.randn(inputs, rank) / inputs**0.5)
            self.up = nn.Parameter(torch.zeros(rank, outputs))

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = torch.addmm(self.bias, inputs, self.weight)
        return torch.addmm(outputs, inputs @ self.down, self.up) if self.rank else outputs


class Layer(nn.Module):
    def __init__(self, arrays: dict[str, Tensor], rank: int) -> None:
        super().__init__()
        self.arrays = arrays
        self.attend, self.merge, self.widen, self.narrow = (
            Projection(arrays, name, rank) for name in PROJECTIONS
        )

    def forward(self, readings: Sequence[Reading], counts: Sequence[int | None]) -> list[Reading]:
        """Each pair goes on with only as many of its subwords as its count says."""
        projected = self.attend(torch.cat([each.states for each in readings]))
        parts = projected.split([len(each.places) for each in readings])
        mixed, kept = zip(*map(self._attention, parts, readings, counts), strict=True)
        states = torch.cat([each.states[rows] for each, rows in zip(readings, kept, strict=True)])
        states = self._norm("first_norm", states + self.merge(torch.cat(mixed)))
        change = self.narrow(functional.gelu(self.widen(states)))
        parts = self._norm("second_norm", states + change).split([len(rows) for rows in kept])
        return [
            Reading(part, each.places[rows], each.claim)
            for part, each, rows in zip(parts, readings, kept, strict=True)
        ]

    def _attention(
        self, projected: Tensor, reading: Reading, count: int | None
    ) -> tuple[Tensor, Tensor]:
        length, reach = len(projected), int(reading.places[-1])
        queries, keys, values = projected.reshape(length, 3, -1, HEAD_SIZE).permute(1, 2, 0, 3)
        rows = _ROWS[LONGEST - reach : LONGEST + reach + 1]
        apart = (reading.places - reading.places[:, None] + reach).expand(len(keys), -1, -1)
        to_place = queries @ self.arrays["place_keys"][:, rows].mT
        from_place = keys @ self.arrays["place_queries"][:, rows].mT
        scores = queries @ keys.mT + to_place.gather(2, apart) + from_place.gather(2, apart.mT).mT
        weights = scores.softmax(-1)
        kept = torch.arange(length)
        if count is not None and count < length:
            kept = _most_heeded(weights.detach(), reading.claim, count)
            weights = weights[:, kept]
        return (weights @ values).transpose(0, 1).flatten(1), kept

    def _norm(self, name: str, states: Tensor) -> Tensor:
        gain, shift = self.arrays[f"{name}.weight"], self.arrays[f"{name}.bias"]
        return functional.layer_norm(states, gain.shape, gain, shift, EPSILON)


class JudgeNetwork(nn.Module):
    """Its parameters are the difference: adapters from layer `first_trained` on, and the heads."""

    def __init__(self, checkpoint: Arrays, first_trained: int, rank: int) -> None:
        super().__init__()
        arrays = {k: torch.tensor(np.ascontiguousarray(v)) for k, v in pretrained(checkpoint)}
        self.arrays, self.embeddings = arrays, checkpoint["embeddings.word_embeddings.weight"]
        self.layers = nn.ModuleList(
            Layer(_under(arrays, f"layers.{k}."), rank * (k >= first_trained))
            for k in range(count_layers(checkpoint))
        )
        width = self.embeddings.shape[1]
        self.pooler = Projection(arrays, "pooler", 0)
        self.verdict = _head(arrays["verdict.weight"])
        self.verdict["bias"].data.copy_(arrays["verdict.bias"])
        inputs = width * len(word_layers(len(self.layers)))
        self.word_features = _head(torch.randn(inputs, WORD_WIDTH) / inputs**0.5)
        self.word_fault = _head(torch.zeros(WORD_WIDTH, 1))

    def embedded(self, ids: Sequence[int], claim: int) -> Reading:
        gain, shift = self.arrays["norm.weight"], self.arrays["norm.bias"]
        states = torch.tensor(self.embeddings[list(ids)], dtype=torch.float32)
        states = functional.layer_norm(states, gain.shape, gain, shift, EPSILON)
        return Reading(states, torch.arange(len(ids)), claim)

    def forward(self, readings: Sequence[Reading], first: int = 0) -> tuple[Tensor, list[Tensor]]:
        """The logits of each pair's verdicts, and of a fault in each subword of its claim."""
        depth, words = len(self.layers), []
        counts = [kept_counts(depth, each.claim) for each in readings]
        for k in range(first, depth):
            readings = self.layers[k](readings, [each.get(k) for each in counts])
            if k in word_layers(depth):
                words.append(torch.cat([each.states[1 - each.claim : -1] for each in readings]))
        pooled = functional.gelu(self.pooler(torch.stack([each.states[0] for each in readings])))
        features = functional.gelu(_apply(self.word_features, torch.cat(words, 1)))
        faults = _apply(self.word_fault, features)[:, 0]
        return _apply(self.verdict, pooled), list(faults.split([r.claim - 2 for r in readings]))


def _most_heeded(weights: Tensor, claim: int, count: int) -> Tensor:
    heeded = weights[:, -claim:].amax(1).sum(0)
    heeded[0] = heeded[-claim:] = 0
    heeded = heeded + PASSED_ON * heeded @ weights.mean(0)
    heeded[0] = heeded[-claim:] = torch.inf
    return heeded.topk(count).indices.sort().values


def _under(arrays: dict[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}


def _head(weight: Tensor) -> nn.ParameterDict:
    return nn.ParameterDict({"weight": weight.clone(), "bias": torch.zeros(weight.shape[1])})


def _apply(head: nn.ParameterDict, inputs: Tensor) -> Tensor:
    return inputs @ head["weight"] + head["bias"]
