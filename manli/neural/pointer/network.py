"""The pointer's arithmetic, written once for NumPy (inference) and torch (training)."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from manli.neural.pointer.embeddings import Embedder
from manli.neural.pointer.feeds import PointerInputs, sigmoid

Array = Any
"""A NumPy array or a torch tensor."""

HIDDEN = 40
LAYERS = 3
_LEAST_SHORTLIST = 24


class PointerLogits(NamedTuple):
    """Everything but the shortlists is a logit."""

    related: Array
    """That the texts have anything to align. All the rest supposes that they do."""
    tokens: Array
    """(tokens, 2): that a token has a link, and that it lies in a phrase pair."""
    chunks: Array
    """(source chunks + target chunks,): that a chunk has a partner. Negated, its null entry."""
    shortlists: tuple[np.ndarray, np.ndarray]
    """Each side's likeliest chunks, which alone are scored against each other."""
    pairs: Array
    """a(e, c), for the two shortlists."""


class PointerNetwork:
    xp: ModuleType = np

    def __init__(self, weights: Mapping[str, Array], embedder: Embedder) -> None:
        self.weights, self.embedder = weights, embedder

    def array(self, values: np.ndarray) -> Array:
        return np.asarray(values, dtype=float)

    def plain(self, values: Array) -> np.ndarray:
        return values

    def dense(self, name: str, values: Array, size: int = HIDDEN, dropout: float = 0.0) -> Array:
        """Training makes its weights from `size`, and uses `dropout`."""
        return values @ self.weights[name] + self.weights[f"{name}_bias"]

    def sigmoid(self, values: Array) -> Array:
        return sigmoid(values)

    def __call__(self, inputs: PointerInputs) -> PointerLogits:
        states = self._token_states(inputs)
        tokens = self.dense("token_logits", states, 2)
        hidden, fits = self._chunk_states(inputs, states, self.sigmoid(tokens))
        chunks = self.dense("chunk_logits", self.xp.concatenate([hidden, fits], 1), 1)[:, 0]
        split = len(inputs.chunks[0])
        sides = self.plain(chunks)[:split], self.plain(chunks)[split:]
        source, target = map(self.shortlist, sides, inputs.shape)
        rows = source, target + split
        facts = [self.xp.concatenate([fits[k], self.sigmoid(chunks[k, None])], 1) for k in rows]
        pairs = self._pair_logits(inputs, (source, target), [hidden[k] for k in rows], facts)
        return PointerLogits(self.related(inputs), tokens, chunks, (source, target), pairs)

    def related(self, inputs: PointerInputs) -> Array:
        # Few weights carry this decision, so they must be able to grow fast.
        return 3 * self.dense("related", self.array(inputs.overall), 1)[0]

    def shortlist(self, logits: np.ndarray, tokens: int) -> np.ndarray:
        best = np.argsort(-logits, kind="stable")
        return np.sort(best[: _LEAST_SHORTLIST + min(tokens, 200 + tokens // 4)])

    def _means(self, values: Array, ranges: np.ndarray) -> Array:
        """The mean of the rows in each range, or zeros for an empty one."""
        prefix = self.xp.concatenate([values[:1] * 0, values.cumsum(0)], 0)
        shares = self.array(1 / np.maximum(ranges[1] - ranges[0], 1)[..., None])
        return (prefix[ranges[1]] - prefix[ranges[0]]) * shares

    def _token_states(self, inputs: PointerInputs) -> Array:
        xp, n, links = self.xp, inputs.shape[0], inputs.links[1]
        across = self.array(links / (links.sum(1, keepdims=True) + 0.3))
        back = self.array(links.T / (links.sum(0)[:, None] + 0.3))
        states = xp.tanh(self.dense("facts", self.array(inputs.tokens), dropout=0.1))
        for layer in range(LAYERS):
            around = self._means(states, inputs.contexts).reshape(len(states), -1)
            partners = xp.concatenate([across @ states[n:], back @ states[:n]], 0)
            seen = xp.concatenate([states, around, partners], 1)
            states = states + xp.tanh(self.dense(f"layer{layer}", seen, dropout=0.2)) / 2
        return states

    def _chunk_states(
        self, inputs: PointerInputs, states: Array, chances: Array
    ) -> tuple[Array, Array]:
        """Each chunk's state, and its expected precision, recall and F1 for the linked tokens."""
        xp, n, whole = self.xp, inputs.shape[0], inputs.chunk_ranges[:, :, 0]
        sizes = self.array((whole[1] - whole[0])[:, None])
        totals = xp.stack([chances[:n].sum(0), chances[n:].sum(0)])[(whole[0] >= n) * 1] + 0.3
        means = self._means(chances, whole)
        fits = xp.concatenate(
            [means, means * sizes / totals, 2 * means * sizes / (sizes + totals)], 1
        )
        hidden = self.dense(
            "chunk_facts", xp.concatenate([self.array(inputs.chunk_facts), fits], 1)
        )
        hidden = hidden + self._means(self.dense("chunk_mean", states), whole)
        for kind in range(1, inputs.chunk_ranges.shape[2]):
            starts, ends = inputs.chunk_ranges[:, :, kind]
            edges = xp.concatenate([self.dense(f"chunk_edge{kind}", states), hidden[:1] * 0], 0)
            hidden = hidden + edges[np.where(ends > starts, starts, len(states))]
        return xp.tanh(hidden), fits * 3

    def _pair_logits(
        self,
        inputs: PointerInputs,
        shortlists: tuple[np.ndarray, ...],
        hidden: list[Array],
        fits: list[Array],
    ) -> Array:
        """vᵀ tanh(W₁e + W₂c + W₃f), where f holds what only the two chunks together show."""
        xp = self.xp
        chunks = [side[kept] for side, kept in zip(inputs.chunks, shortlists, strict=True)]
        embeddings = list(map(self.embedder, inputs.words, chunks))
        source, target = (side.members().astype(float) for side in chunks)
        inside = source @ inputs.links @ target.T
        sizes = chunks[0].sizes[:, None], chunks[1].sizes
        known = [
            3 * embeddings[0].astype(float) @ embeddings[1].T,
            *(3 * inside / (sizes[0] * sizes[1])),
            2 * inside[1] / (source @ inputs.links[1].sum(1) + 0.3)[:, None],
            2 * inside[1] / (target @ inputs.links[1].sum(0) + 0.3),
            np.log1p(inside[1]),
            np.abs(np.log(sizes[0] / sizes[1])),
        ]
        products = fits[0][:, None] * fits[1][None] / 3
        together = xp.concatenate([self.array(np.stack(known, 2)), products], 2)
        left, right = (
            self.dense(name, xp.concatenate([state, fit], 1))
            + self.dense("embeddings", self.array(embedding), dropout=0.5)
            for name, state, fit, embedding in zip(
                ("w1", "w2"), hidden, fits, embeddings, strict=True
            )
        )
        mixed = xp.tanh(left[:, None] + right[None] + self.dense("w3", together))
        return (self.dense("v", mixed, 1) + self.dense("direct", together, 1))[:, :, 0] - 2
