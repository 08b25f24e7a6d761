"""The marker in torch: the deep network under a head that tags the words of a shared span."""

import copy
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from manli.training.deep.network import PHRASE_WIDTH, DeepNetwork
from manli.training.scorer.grid import CHANNELS
from manli.training.scorer.layers import Dense, dropout

_HIDDEN = 64
_ROUNDS = 2
_REACHES = (1.0, 4.0)
"""In words: how fast a neighbour's say falls with its distance."""


class SpanTagger(nn.Module):
    """Lets each word see its neighbours, its head and its partners, since spans are clauses."""

    def __init__(self) -> None:
        super().__init__()
        self.read = Dense(PHRASE_WIDTH + CHANNELS + 2, _HIDDEN)
        views = 4 + 2 * len(_REACHES)
        self.rounds = nn.ModuleList(Dense(views * _HIDDEN, _HIDDEN, 0.7) for _ in range(_ROUNDS))
        self.marks = Dense(_HIDDEN, 1, 0.3)
        self.gist = Dense(PHRASE_WIDTH + CHANNELS + 2, _HIDDEN)
        self.related = Dense(2 * _HIDDEN + 3, 1, 0.3)

    def forward(
        self,
        words: Sequence[Tensor],
        heads: Sequence[Tensor],
        links: Tensor,
        cells: Tensor,
        verdict: Tensor,
        mask: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        """`mask` is (pairs, source words, target words), and 0 where either is padding."""
        chances = links[:, :2].sigmoid().permute(0, 2, 3, 1) * mask[..., None]
        grid = torch.cat([cells + 10 * (mask[..., None] - 1), 3 * chances], 3)
        present = [mask.amax(2)[..., None], mask.amax(1)[..., None]]
        facts = [
            dropout(torch.cat([side, grid.amax(other)], 2) * kept, self.training)
            for side, other, kept in zip(words, (2, 1), present, strict=True)
        ]
        partners = [chances[..., 1], chances[..., 1].transpose(1, 2)]
        partners = [table / (table.sum(2, keepdim=True) + 0.3) for table in partners]
        states = [self.read(side).tanh() * kept for side, kept in zip(facts, present, strict=True)]
        for layer in self.rounds:
            seen = [
                _views(states[k], present[k], heads[k], partners[k] @ states[1 - k]) for k in (0, 1)
            ]
            states = [
                (states[k] + layer(dropout(seen[k], self.training)).tanh()) * present[k]
                for k in (0, 1)
            ]
        gists = [self.gist(side).tanh() * kept for side, kept in zip(facts, present, strict=True)]
        means = [side.sum(1) / kept.sum(1) for side, kept in zip(gists, present, strict=True)]
        whole = [means[0] + means[1], (gists[0].amax(1) + gists[1].amax(1)) / 2, verdict / 3]
        source, target = (self.marks(side)[..., 0].float() for side in states)
        return self.related(torch.cat(whole, 1))[:, 0].float(), source, target


def _views(states: Tensor, present: Tensor, heads: Tensor, partners: Tensor) -> Tensor:
    places = torch.arange(states.shape[1]).float()
    offsets = places[None] - places[:, None]
    near = [
        ((-(offsets.abs() - 1) / reach).exp() * side / (reach + 0.5)) @ states
        for reach in _REACHES
        for side in (offsets < 0, offsets > 0)
    ]
    mean = states.sum(1, keepdim=True) / present.sum(1, keepdim=True)
    return torch.cat([states, *near, heads @ states, partners, mean * present], 2)


class MarkerNetwork(nn.Module):
    def __init__(self, start: DeepNetwork) -> None:
        super().__init__()
        self.network = copy.deepcopy(start)
        self.tagger = SpanTagger()

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From the deep network's inputs to logits: of a shared span, and of each text's words."""
        found = self.network(*inputs)
        tables, heads, masks = inputs[2], (inputs[5], inputs[8]), inputs[10:]
        mask = masks[0][:, 0] if masks else torch.ones_like(tables[..., 0])
        words = found.words[:, : tables.shape[1]], found.words[:, tables.shape[1] :]
        return self.tagger(words, heads, found.links, found.cells, found.verdict, mask)
