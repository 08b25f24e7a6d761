"""DeBERTa's layers, with attention that can be steered by known relations between subwords."""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from manli.neural.judge.weights import EPSILON
from manli.training.scorer.layers import Dense, dropout

_HEADS = 6
_SOURCES = {
    "attend": [f"attention.self.{name}_proj" for name in ("query", "key", "value")],
    "merge": ["attention.output.dense"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "first_norm": ["attention.output.LayerNorm"],
    "second_norm": ["output.LayerNorm"],
}


class DisentangledLayer(nn.Module):
    """Attention adds content to content, content to distance, and distance to content."""

    def __init__(self, width: int, relations: int) -> None:
        super().__init__()
        self.attend = Dense(width, 3 * width)
        self.merge = Dense(width, width)
        self.widen = Dense(width, 4 * width)
        self.narrow = Dense(4 * width, width)
        self.first_norm = nn.LayerNorm(width, eps=EPSILON)
        self.second_norm = nn.LayerNorm(width, eps=EPSILON)
        self.steering = nn.Parameter(torch.zeros(_HEADS, relations))

    def forward(
        self,
        states: Tensor,
        distances: tuple[Tensor, Tensor],
        relations: Tensor | None,
        padding: Tensor | None,
    ) -> Tensor:
        """`states` is (pairs, subwords, width), and `relations` (kinds, pairs × subwords²).

        `distances` is the table of relative positions, and the 2 × subwords + 1 rows of it for a
        key from that far before its query to that far after it.
        """
        pairs, length, width = states.shape
        size = width // _HEADS
        scale = (3 * size) ** -0.5
        heads = self.attend(states).reshape(pairs * length, 3, _HEADS, size).permute(1, 2, 0, 3)
        queries, keys, values = heads.contiguous()
        queries = queries * scale
        places = self._places(*distances)
        place_queries, place_keys = places.reshape(-1, 2, _HEADS, size).permute(1, 2, 3, 0)
        square = _HEADS, pairs, length, size
        scores = queries.reshape(square) @ keys.reshape(square).transpose(2, 3)
        scores = scores + _by_position(queries @ place_keys, length)
        reverse = _by_position(keys @ (place_queries.flip(2) * scale), length)
        scores = scores + reverse.transpose(2, 3)
        if relations is not None:
            scores = scores + (self.steering @ relations).reshape(scores.shape)
        if padding is not None:
            scores = scores + padding.transpose(0, 1).to(scores.dtype)
        mixed = (scores.softmax(-1) @ values.reshape(square)).permute(1, 2, 0, 3).flatten(2)
        states = self.first_norm(states + dropout(self.merge(mixed), self.training))
        change = self.narrow(functional.gelu(self.widen(states)))
        return self.second_norm(states + dropout(change, self.training))

    def _places(self, table: Tensor, rows: Tensor) -> Tensor:
        width = table.shape[1]
        weight, bias = self.attend.weight[:, : 2 * width], self.attend.bias[: 2 * width]
        if torch.onnx.is_in_onnx_export():
            # ONNX Runtime projects the whole table once, as it loads.
            return (table @ weight + bias)[rows]
        return functional.linear(table[rows], weight.T, bias)


def _by_position(by_distance: Tensor, length: int) -> Tensor:
    """Shift each row of (heads, pairs × subwords, distances) so that columns are subwords."""
    flat = by_distance.reshape(_HEADS, -1, length * (2 * length + 1))[:, :, length:]
    return flat.reshape(_HEADS, -1, length, 2 * length)[..., :length]


def pretrained_state(arrays: Mapping[str, np.ndarray], layers: int) -> dict[str, Tensor]:
    """A DeBERTa entailment checkpoint's arrays under the names that DeepNetwork uses."""
    state = {}
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = arrays[f"embeddings.LayerNorm.{kind}"]
        state[f"pooler.{kind}"] = arrays[f"pooler.dense.{kind}"].T
        # The checkpoint's order is contradiction, entailment, neutral.
        state[f"verdict.{kind}"] = arrays[f"classifier.{kind}"][[1, 2, 0]].T
        for layer in range(layers):
            for ours, theirs in _SOURCES.items():
                parts = [arrays[f"encoder.layer.{layer}.{name}.{kind}"] for name in theirs]
                state[f"layers.{layer}.{ours}.{kind}"] = np.concatenate(parts).T
    table, gain, shift = (
        torch.tensor(arrays[f"encoder.{name}"])
        for name in ("rel_embeddings.weight", "LayerNorm.weight", "LayerNorm.bias")
    )
    return {
        "distances": functional.layer_norm(table, gain.shape, gain, shift, EPSILON),
        **{name: torch.tensor(array) for name, array in state.items()},
    }
