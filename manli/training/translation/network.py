"""The multilingual scorer's network: a BERT's lower layers under the grid."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from manli.training.scorer.layers import Dense, dropout
from manli.training.translation.grid import Grid

_HEADS = 12
_BARRED = -50.0
"""Any lower, and a softmax gives subnormal numbers, which are slow."""


class Layer(nn.Module):
    def __init__(self, width: int, neurons: int) -> None:
        super().__init__()
        self.attend = Dense(width, 3 * width)
        self.merge = Dense(width, width)
        self.widen = Dense(width, neurons)
        self.narrow = Dense(neurons, width)
        self.first_norm = nn.LayerNorm(width, eps=1e-12)
        self.second_norm = nn.LayerNorm(width, eps=1e-12)

    def forward(self, states: Tensor, barred: Tensor) -> Tensor:
        width = len(self.merge.weight)
        size = width // _HEADS
        heads = self.attend(states).unflatten(2, (3 * _HEADS, size)).transpose(1, 2)
        queries, keys, values = heads.split(_HEADS, dim=1)
        scores = queries @ keys.transpose(2, 3) * size**-0.5 + barred
        mixed = (scores.softmax(-1) @ values).transpose(1, 2).flatten(2)
        states = self.first_norm(states + dropout(self.merge(mixed), self.training))
        change = self.narrow(functional.gelu(self.widen(states)))
        return self.second_norm(states + dropout(change, self.training))


class SubwordEncoder(nn.Module):
    """`weights` are those of a BERT, and `kept` the published neurons that they stand for."""

    def __init__(self, weights: Mapping[str, np.ndarray], kept: np.ndarray) -> None:
        super().__init__()
        self.kept, self.width = kept, weights["positions"].shape[1]
        # Training sees few late positions, and must not set the early ones apart from them.
        self.positions = nn.Parameter(torch.empty(weights["positions"].shape), requires_grad=False)
        self.norm = nn.LayerNorm(self.width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(self.width, len(neurons)) for neurons in kept)
        self.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})

    def forward(self, embeddings: Tensor, places: Tensor) -> Tensor:
        """(pairs, DEPTHS, subwords, width). A place of 0 starts a passage, so padding has that."""
        passages = (places == 0).long().cumsum(1)
        barred = (passages.unsqueeze(1) != passages.unsqueeze(2)).unsqueeze(1).float() * _BARRED
        states = [self.norm(embeddings + functional.embedding(places, self.positions))]
        for layer in self.layers:
            states.append(layer(states[-1], barred))
        return torch.stack([states[1], states[-2], states[-1]], 1)


class TranslationNetwork(nn.Module):
    def __init__(self, encoder: SubwordEncoder, conventions: int) -> None:
        super().__init__()
        self.encoder, self.grid = encoder, Grid(encoder.width, conventions)
