"""A BERT encoder whose attention can be steered by known relations between subwords."""

import re
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

_HEADS = 12
_DROPOUT = 0.1


class Dense(nn.Module):
    """A linear map stored as (inputs, outputs), so that its weight keeps its name in ONNX."""

    def __init__(self, inputs: int, outputs: int, gain: float = 1.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * gain / inputs**0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))
        self.smoothing: Tensor | None
        self.register_buffer("smoothing", None)

    def forward(self, values: Tensor) -> Tensor:
        if self.smoothing is not None:
            values = values * self.smoothing
        if self.training:
            return functional.linear(values, self.weight.T, self.bias)
        return values @ self.weight + self.bias

    def smooth(self, factors: Tensor) -> None:
        """Scale the inputs, and the weights the other way, which changes only their rounding."""
        self.smoothing = factors
        self.weight.data /= factors[:, None]


def dropout(values: Tensor, training: bool) -> Tensor:
    """Drop by rolling one random row, since drawing every number is slow on a CPU."""
    if not training:
        return values
    width = values.shape[-1]
    pool = (torch.rand(16 * width) >= _DROPOUT).to(values.dtype) / (1 - _DROPOUT)
    return values * pool.unfold(0, width, 1)[torch.randint(15 * width, values.shape[:-1])]


class Layer(nn.Module):
    def __init__(self, width: int, relations: int) -> None:
        super().__init__()
        self.attend = Dense(width, 3 * width)
        self.merge = Dense(width, width)
        self.widen = Dense(width, 4 * width)
        self.narrow = Dense(4 * width, width)
        self.first_norm = nn.LayerNorm(width, eps=1e-12)
        self.second_norm = nn.LayerNorm(width, eps=1e-12)
        self.steering = nn.Parameter(torch.zeros(_HEADS, relations))

    def keep_neurons(self, kept: Tensor) -> None:
        """Narrow the feed-forward part, where most of the time goes, to some of its neurons."""
        self.widen.weight = nn.Parameter(self.widen.weight.data[:, kept])
        self.widen.bias = nn.Parameter(self.widen.bias.data[kept])
        self.narrow.weight = nn.Parameter(self.narrow.weight.data[kept])

    def keep_heads(self, kept: Tensor) -> None:
        own = torch.arange(len(self.attend.bias)).reshape(3, len(self.steering), -1)[:, kept]
        self.attend.weight = nn.Parameter(self.attend.weight.data[:, own.flatten()])
        self.attend.bias = nn.Parameter(self.attend.bias.data[own.flatten()])
        self.merge.weight = nn.Parameter(self.merge.weight.data[own[0].flatten()])
        self.steering = nn.Parameter(self.steering.data[kept])

    def forward(self, states: Tensor, relations: Tensor, padding: Tensor | None) -> Tensor:
        """`states` is (pairs, subwords, width), `relations` (pairs, kinds, subwords²)."""
        count, length = len(self.steering), states.shape[1]
        size = len(self.merge.weight) // count
        heads = self.attend(states).reshape(-1, length, 3 * count, size).transpose(1, 2)
        queries, keys, values = heads.split(count, dim=1)
        scores = queries @ keys.transpose(2, 3) * size**-0.5
        scores = scores + (self.steering @ relations).reshape(-1, count, length, length)
        if padding is not None:
            scores = scores + padding.to(scores.dtype)
        mixed = (scores.softmax(-1) @ values).transpose(1, 2).reshape(-1, length, count * size)
        states = self.first_norm(states + dropout(self.merge(mixed), self.training))
        change = self.narrow(functional.gelu(self.widen(states)))
        return self.second_norm(states + dropout(change, self.training))


def pretrained_state(arrays: Mapping[str, np.ndarray], layers: int) -> dict[str, Tensor]:
    """A BERT checkpoint's arrays under the names that SmallNetwork uses."""
    named = {
        re.sub("gamma$", "weight", re.sub("beta$", "bias", name)): array
        for name, array in arrays.items()
    }
    state = {
        "positions": named["embeddings.position_embeddings.weight"],
        "segments": named["embeddings.token_type_embeddings.weight"],
    }
    sources = {
        "attend": [f"attention.self.{name}" for name in ("query", "key", "value")],
        "merge": ["attention.output.dense"],
        "widen": ["intermediate.dense"],
        "narrow": ["output.dense"],
        "first_norm": ["attention.output.LayerNorm"],
        "second_norm": ["output.LayerNorm"],
    }
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = named[f"embeddings.LayerNorm.{kind}"]
        for layer in range(layers):
            for ours, theirs in sources.items():
                parts = [named[f"encoder.layer.{layer}.{name}.{kind}"] for name in theirs]
                state[f"layers.{layer}.{ours}.{kind}"] = np.concatenate(parts).T
    return {name: torch.tensor(array) for name, array in state.items()}
