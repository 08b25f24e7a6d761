"""The link scorer in torch: the encoder reads both texts together, and the grid scores links."""

import torch
from torch import Tensor, nn

from manli.features.tables import TABLE_NAMES
from manli.neural.encoder import Encoder
from manli.neural.scorer.window_arrays import TRAITS
from manli.training.scorer.grid import Grid
from manli.training.scorer.layers import Dense, Layer, dropout, pretrained_state

_STEERING_TABLES = [TABLE_NAMES.index(name) for name in ("match", "belief")]
# Those tables, a word's head, its children, and being in the same text.
STEERING_KINDS = len(_STEERING_TABLES) + 3
_STEERING_GAIN = 4.0
_DEPTHS = 3


class SmallNetwork(nn.Module):
    """Starts from the first `layers` layers of a pretrained encoder."""

    def __init__(self, encoder: Encoder, layers: int = 4) -> None:
        super().__init__()
        width = encoder.embeddings.shape[1]
        state = pretrained_state(encoder.arrays, layers)
        self.positions = nn.Parameter(torch.zeros_like(state["positions"]))
        self.segments = nn.Parameter(torch.zeros(2, width))
        self.norm = nn.LayerNorm(width, eps=1e-12)
        self.hints = Dense(len(TRAITS) + len(TABLE_NAMES), width, 0.01)
        self.layers = nn.ModuleList(Layer(width, STEERING_KINDS) for _ in range(layers))
        self.late_hints = Dense(len(TRAITS) + len(TABLE_NAMES), width, 0.01)
        self.grid = Grid(width, _DEPTHS)
        self.load_state_dict(state, strict=False)

    def forward(
        self,
        subwords: Tensor,
        sides: Tensor,
        tables: Tensor,
        source_pieces: Tensor,
        source_traits: Tensor,
        source_heads: Tensor,
        target_pieces: Tensor,
        target_traits: Tensor,
        target_heads: Tensor,
        padding: Tensor | None = None,
        mask: Tensor | None = None,
    ) -> Tensor:
        """Give (pairs, 2, rows, columns) logits.

        The arguments are batches of ScorerInputs. A padded batch also has `padding`, which is
        added to attention scores, and `mask`, which is (pairs, 1, rows, columns).
        """
        pieces = torch.cat([source_pieces, target_pieces], 1)
        source_hints = torch.cat([source_traits, tables.amax(2)], 2)
        target_hints = torch.cat([target_traits, tables.amax(1)], 2)
        hints = torch.cat([source_hints, target_hints], 1)
        states = subwords + self.positions[: subwords.shape[1]] + self.segments[sides]
        states = self.norm(states) + pieces.transpose(1, 2) @ self.hints(hints)
        states = dropout(states, self.training)
        relations = steering_relations(
            sides, tables, (source_pieces, target_pieces), (source_heads, target_heads)
        )
        depths = [subwords]
        for number, layer in enumerate(self.layers, 1):
            states = layer(states, relations, padding)
            if number == len(self.layers) // 2:
                depths.append(states)
        means = pieces / pieces.sum(2, keepdim=True).clamp(min=1)
        words = [means @ depth for depth in depths]
        words.append(means @ states + self.late_hints(hints))
        vectors, rows = torch.stack(words, 1), tables.shape[1]
        source, target = vectors[:, :, :rows], vectors[:, :, rows:]
        heads = source_heads, target_heads
        return self.grid.read(self.grid.cells(source, target, tables, heads, mask))


def steering_relations(
    sides: Tensor, tables: Tensor, pieces: tuple[Tensor, Tensor], heads: tuple[Tensor, Tensor]
) -> Tensor:
    """How each subword relates to each other, as (pairs, STEERING_KINDS, subwords²)."""
    source, target = (side.unsqueeze(1) for side in pieces)
    matches = source.transpose(2, 3) @ tables[..., _STEERING_TABLES].permute(0, 3, 1, 2) @ target
    arcs = source.transpose(2, 3) @ heads[0].unsqueeze(1) @ source
    arcs = arcs + target.transpose(2, 3) @ heads[1].unsqueeze(1) @ target
    together = (sides[:, None, :, None] == sides[:, None, None, :]).to(arcs.dtype)
    kinds = [matches + matches.transpose(2, 3), arcs, arcs.transpose(2, 3), together]
    return torch.cat(kinds, 1).flatten(2) * _STEERING_GAIN
