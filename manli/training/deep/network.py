"""The deep network in torch: one encoder, with heads for links, entailment and relations."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from manli.features.tables import LEXICAL_NAMES, TABLE_NAMES
from manli.neural.encoder import Encoder
from manli.neural.judge.weights import EPSILON, LONGEST, distance_rows
from manli.neural.relations import RELATIONS
from manli.neural.scorer.window_arrays import TRAITS
from manli.training.deep.deberta import DisentangledLayer, pretrained_state
from manli.training.scorer.grid import CHANNELS, Grid
from manli.training.scorer.layers import Dense, dropout
from manli.training.scorer.network import STEERING_KINDS, steering_relations

LAYERS = 12
FROZEN_LAYERS = 4
"""The lowest layers keep their pretrained weights, which saves a quarter of the training time."""
CONVENTIONS = ("sure", "possible", "loose", "strict")
"""The models use the first two. The others take the links of corpora with other guidelines."""

_WORD_DEPTHS = (FROZEN_LAYERS, 8)
PHRASE_WIDTH = 96
_MATCH = LEXICAL_NAMES.index("match")


class HeadOutputs(NamedTuple):
    verdict: Tensor
    """(pairs, 3) logits of entailment, neutral and contradiction."""
    used: Tensor
    """(pairs, source words) logits that a word is linked."""
    unsupported: Tensor
    """(pairs, target words) logits that the source does not back a word."""
    words: Tensor
    """(pairs, source and then target words, width) vectors for the relation head."""
    links: Tensor | None
    """(pairs, CONVENTIONS, source words, target words) logits."""
    cells: Tensor | None
    """(pairs, source words, target words, channels) vectors for the relation head."""


class DeepNetwork(nn.Module):
    """Starts as the pretrained entailment model, and gives its verdicts until it is trained."""

    def __init__(self, encoder: Encoder, layers: int = LAYERS) -> None:
        super().__init__()
        width = encoder.embeddings.shape[1]
        hints = len(TRAITS) + len(TABLE_NAMES)
        state = pretrained_state(encoder.arrays, layers)
        self.register_buffer("distances", state["distances"])
        self.norm = nn.LayerNorm(width, eps=EPSILON)
        self.layers = nn.ModuleList(DisentangledLayer(width, STEERING_KINDS) for _ in range(layers))
        self.hints = Dense(hints, width, 0.0)
        self.late_hints = Dense(hints, width, 0.01)
        self.pooler = Dense(width, width)
        self.verdict = Dense(width, 3)
        self.tagger = nn.Sequential(Dense(2 * width, 128), nn.GELU(), Dense(128, 2, 0.1))
        self.phrase_words = Dense(2 * width, PHRASE_WIDTH)
        self.grid = Grid(width, len(_WORD_DEPTHS) + 2, len(CONVENTIONS))
        self.relation_head = RelationHead()
        self.load_state_dict(state, strict=False)
        self._rows = torch.from_numpy(distance_rows())
        for frozen in (self.norm, *self.layers[:FROZEN_LAYERS]):
            frozen.requires_grad_(False)

    def train(self, mode: bool = True) -> "DeepNetwork":
        super().train(mode)
        self.layers[:FROZEN_LAYERS].eval()
        return self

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
        *,
        links: bool = True,
    ) -> HeadOutputs:
        """The arguments are those of the small scorer's network."""
        length, rows = subwords.shape[1], tables.shape[1]
        pieces = torch.cat([source_pieces, target_pieces], 1)
        source_hints = torch.cat([source_traits, tables.amax(2)], 2)
        target_hints = torch.cat([target_traits, tables.amax(1)], 2)
        hints = torch.cat([source_hints, target_hints], 1)
        heads = source_heads, target_heads
        relations = steering_relations(sides, tables, (source_pieces, target_pieces), heads)
        relations = relations.transpose(0, 1).flatten(1)
        distances = self.get_buffer("distances"), self._rows[LONGEST - length :][: 2 * length + 1]
        states = self.norm(subwords)
        depths = [states]
        for number, layer in enumerate(self.layers):
            if number in _WORD_DEPTHS:
                depths.append(states)
            if number == FROZEN_LAYERS:
                states = dropout(states + pieces.transpose(1, 2) @ self.hints(hints), self.training)
            states = layer(
                states, distances, relations if number >= FROZEN_LAYERS else None, padding
            )
        means = pieces / pieces.sum(2, keepdim=True).clamp(min=1)
        vectors = [means @ depth for depth in depths]
        vectors.append(means @ states + self.late_hints(hints))
        stacked, top = torch.stack(vectors, 1), torch.cat(vectors[-2:], 2)
        tags = self.tagger(top).float()
        logits = cells = None
        if links:
            # The top layers serve the verdict, so the grid reads the middle ones too.
            both = torch.cat([stacked[:, :-1], stacked[:, -2:].sum(1, keepdim=True) * 0.6], 1)
            cells = self.grid.cells(both[:, :, :rows], both[:, :, rows:], tables, heads, mask)
            logits = self.grid.read(cells)
        verdict = self.verdict(functional.gelu(self.pooler(states[:, 0]))).float()
        used, unsupported = tags[:, :rows, 0], tags[:, rows:, 1]
        return HeadOutputs(verdict, used, unsupported, self.phrase_words(top), logits, cells)


class RelationHead(nn.Module):
    """What one phrase is to another, from their words and from the cells between them."""

    def __init__(self) -> None:
        super().__init__()
        inputs = 6 * PHRASE_WIDTH + CHANNELS + 2 * len(LEXICAL_NAMES) + 4
        self.hidden = Dense(inputs, 192)
        self.logits = Dense(192, len(RELATIONS), 0.3)

    def forward(
        self, source: Tensor, target: Tensor, cells: Tensor, tables: Tensor, mask: Tensor
    ) -> Tensor:
        """From padded (phrase pairs, words, ...) arrays to (phrase pairs, relations) logits.

        `mask` is (phrase pairs, source words, target words, 1).
        """
        lexical = tables[..., : len(LEXICAL_NAMES)] * mask
        area = mask.sum((1, 2))
        means, extras, counts = [], [], []
        for words, other_axis in ((source, 2), (target, 1)):
            present = mask.amax(other_axis)
            unmatched = present - lexical.amax(other_axis)[..., _MATCH : _MATCH + 1] * 0.9
            means.append((words * present).sum(1) / present.sum(1))
            extras.append((words * unmatched).sum(1) / (1 + unmatched.sum(1)).sqrt())
            counts += [present.sum(1).log(), unmatched.sum(1).log1p()]
        features = [
            *means,
            *extras,
            means[0] * means[1],
            (means[0] - means[1]).abs(),
            (cells * mask).sum((1, 2)) / area,
            3 * lexical.sum((1, 2)) / area,
            3 * lexical.amax((1, 2)),
            *(2 * count for count in counts),
        ]
        hidden = self.hidden(dropout(torch.cat(features, 1), self.training))
        return self.logits(functional.gelu(hidden))
