"""The judge's network in torch."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from manli.neural.judge.narrowing import cut_layers, kept_counts, word_layers
from manli.neural.judge.network import MARKS
from manli.neural.judge.weights import (
    EMBEDDINGS,
    EPSILON,
    HEAD_SIZE,
    LONGEST,
    PROJECTIONS,
    Arrays,
    count_layers,
    distance_bands,
    pretrained,
)
from manli.training.judge.batches import Batch, below

_WORD_WIDTH, _NEED_WIDTH = 192, 32
_PASSED_ON = 1.5
"""The weight of what a needed subword itself attends to, such as the "not" before it."""
_FIRST = 1e6


class Cut(NamedTuple):
    """The subwords that came to a cut."""

    needs: Tensor
    is_evidence: Tensor


class Outputs(NamedTuple):
    verdicts: Tensor
    faults: Tensor
    """For each subword of a claim. Past its end they mean nothing."""
    cuts: list[Cut]
    heeded: Tensor | None
    """How much the claim attends to each subword, if nothing is cut."""


class Frozen(nn.Module):
    """A weight and a bias that stay as published."""

    weight: Tensor
    bias: Tensor

    def __init__(self, arrays: dict[str, Tensor], name: str) -> None:
        super().__init__()
        for kind in ("weight", "bias"):
            self.register_buffer(kind, arrays[f"{name}.{kind}"], persistent=False)


class Projection(Frozen):
    def __init__(self, arrays: dict[str, Tensor], name: str, rank: int) -> None:
        super().__init__(arrays, name)
        (inputs, outputs), self.rank = self.weight.shape, rank
        if rank:
            self.down = nn.Parameter(torch.randn(inputs, rank) / inputs**0.5)
            self.up = nn.Parameter(torch.zeros(rank, outputs))

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, 1).to(self.weight.dtype)
        outputs = torch.addmm(self.bias, rows, self.weight)
        if self.rank:
            outputs = torch.addmm(outputs, rows @ self.down, self.up)
        return outputs.unflatten(0, inputs.shape[:2])


class Head(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        super().__init__()
        self.weight = nn.Parameter(weight.clone())
        self.bias = nn.Parameter(torch.zeros(weight.shape[1]) if bias is None else bias.clone())

    def forward(self, inputs: Tensor) -> Tensor:
        return functional.linear(inputs, self.weight.T, self.bias)


class Scorer(nn.Module):
    """One number for each subword."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.features = Head(torch.randn(inputs, width) / inputs**0.5)
        self.score = Head(torch.randn(width, 1) * 0.01)

    def forward(self, states: Tensor) -> Tensor:
        return self.score(functional.gelu(self.features(states)))[..., 0].float()


class Norm(Frozen):
    def forward(self, states: Tensor) -> Tensor:
        return functional.layer_norm(states, self.bias.shape, self.weight, self.bias, EPSILON)


class Layer(nn.Module):
    place_keys: Tensor
    place_queries: Tensor

    def __init__(self, arrays: dict[str, Tensor], name: str, rank: int) -> None:
        super().__init__()
        self.attend, self.merge, self.widen, self.narrow = (
            Projection(arrays, f"{name}.{part}", rank) for part in PROJECTIONS
        )
        self.first_norm = Norm(arrays, f"{name}.first_norm")
        self.second_norm = Norm(arrays, f"{name}.second_norm")
        for table in ("place_keys", "place_queries"):
            self.register_buffer(table, arrays[f"{name}.{table}"], persistent=False)

    def forward(
        self, states: Tensor, bands: Tensor, is_real: Tensor, kept: Tensor | None, dropout: float
    ) -> tuple[Tensor, Tensor]:
        """The states of the subwords that are kept, and their attention to all."""
        projected = self.attend(states).unflatten(2, (3, -1, HEAD_SIZE))
        queries, keys, values = projected.permute(2, 0, 3, 1, 4)
        if kept is not None:
            queries = queries.take_along_dim(kept[:, None, :, None], 2)
            states = states.take_along_dim(kept[..., None], 1)
        bands = bands[:, None].expand(-1, keys.shape[1], -1, -1)
        to_place = (queries @ self.place_keys).float().gather(3, bands)
        from_place = (keys @ self.place_queries).float().mT.gather(2, bands)
        scores = to_place + from_place + queries @ keys.mT
        attention = scores.masked_fill(~is_real[:, None, None], -torch.inf).softmax(-1)
        mixed = self.merge((attention @ values).transpose(1, 2).flatten(2))
        states = self.first_norm(states + functional.dropout(mixed, dropout))
        change = self.narrow(functional.gelu(self.widen(states)))
        return self.second_norm(states + functional.dropout(change, dropout)), attention


class JudgeNetwork(nn.Module):
    """Its parameters are the difference: low-rank adapters, and the heads."""

    embeddings: Tensor
    bands: Tensor

    def __init__(
        self, checkpoint: Arrays, rank: int, frozen: int = 0, dtype: torch.dtype = torch.float32
    ) -> None:
        """The `frozen` lowest layers get no adapters. Products are computed in `dtype`."""
        super().__init__()
        self.dtype = dtype
        arrays = {k: torch.tensor(np.ascontiguousarray(v)) for k, v in pretrained(checkpoint)}
        self.register_buffer("embeddings", torch.tensor(checkpoint[EMBEDDINGS]), persistent=False)
        self.register_buffer("bands", torch.tensor(distance_bands()), persistent=False)
        depth, width = count_layers(checkpoint), self.embeddings.shape[1]
        self.norm = Norm(arrays, "norm")
        self.layers = nn.ModuleList(
            Layer(arrays, f"layers.{k}", rank * (k >= frozen)) for k in range(depth)
        )
        for module in self.layers.modules():
            if isinstance(module, Projection):
                module.weight = module.weight.to(dtype)
        self.needs = nn.ModuleDict({str(k): Scorer(width, _NEED_WIDTH) for k in cut_layers(depth)})
        self.pooler = Frozen(arrays, "pooler")
        self.verdict = Head(arrays["verdict.weight"], arrays["verdict.bias"])
        self.words = Scorer(width * len(word_layers(depth)), _WORD_WIDTH)

    @property
    def device(self) -> torch.device:
        return self.bands.device

    def forward(self, batch: Batch, breadth: float | None, dropout: float = 0.0) -> Outputs:
        """Without a `breadth`, nothing is cut."""
        with torch.autocast(self.device.type, torch.bfloat16, self.dtype == torch.bfloat16):
            return self._outputs(batch, breadth, dropout)

    def _outputs(self, batch: Batch, breadth: float | None, dropout: float) -> Outputs:
        depth, (ids, places, lengths, claims) = len(self.layers), batch
        counts = np.array([kept_counts(claim, breadth or 0) for claim in claims])
        limits = dict(zip(cut_layers(depth), counts.T, strict=True)) if breadth else {}
        states, words, cuts = self.norm(self.embeddings[ids].float()), [], []
        is_claim = below(claims, ids.shape[1], self.device)
        is_real = below(lengths, ids.shape[1], self.device)
        bands, heeded = self._bands(places, places), torch.zeros_like(states[..., 0])
        for k, layer in enumerate(self.layers):
            if str(k) in self.needs:
                needs, is_fixed = (
                    self.needs[str(k)](states.detach()),
                    is_claim[:, : states.shape[1]],
                )
                cuts.append(Cut(needs, is_real & ~is_fixed))
            if k in limits:
                lengths = np.minimum(lengths, limits[k])
                kept = _most_needed(needs.detach(), is_fixed, is_real, int(lengths.max()))
                every, places = places, places.gather(1, kept)
                states, _ = layer(states, self._bands(places, every), is_real, kept, dropout)
                bands = self._bands(places, places)
                is_real = below(lengths, kept.shape[1], self.device)
            else:
                states, attention = layer(states, bands, is_real, None, dropout)
                if not limits and depth // 6 <= k < depth - 2:
                    heeded += _heeded(attention.detach(), is_claim, is_real)
            if k in word_layers(depth):
                words.append(states[:, MARKS : claims.max()])
        pooled = torch.addmm(self.pooler.bias, states[:, 0], self.pooler.weight)
        verdicts = self.verdict(functional.gelu(pooled))
        faults = self.words(torch.cat(words, 2))
        return Outputs(verdicts.float(), faults, cuts, None if limits else heeded)

    def _bands(self, queries: Tensor, keys: Tensor) -> Tensor:
        return self.bands[keys[:, None] - queries[..., None] + LONGEST]


def _most_needed(needs: Tensor, is_fixed: Tensor, is_real: Tensor, count: int) -> Tensor:
    """The marks and the claim stay first, in their order, and padding last."""
    first = _FIRST - torch.arange(needs.shape[1], device=needs.device)
    return torch.where(is_fixed, first, needs.masked_fill(~is_real, -_FIRST)).topk(count).indices


def _heeded(attention: Tensor, is_claim: Tensor, is_real: Tensor) -> Tensor:
    direct = (attention * is_claim[:, None, :, None]).amax(2).sum(1) * (is_real & ~is_claim)
    return direct + _PASSED_ON * (direct[..., None] * attention.mean(1)).sum(1)
