"""GoldSpans links as targets for tokens, chunks and chunk pairs."""

import numpy as np

from manli.neural.pointer.chunks import Chunks
from manli.neural.pointer.voting import link_groups


class GoldSpans:
    """A chunk pair's target is its squared F1 against the group of links that it matches best.

    Exact matches alone would teach little, since half of all gold spans are not chunks.
    """

    def __init__(self, links: np.ndarray) -> None:
        self.links = links
        groups = link_groups(links)
        self._members = [np.zeros((size, len(groups) + 1)) for size in links.shape]
        self._counts = np.ones(len(groups) + 1)
        for number, (rows, columns) in enumerate(groups):
            self._members[0][rows, number] = self._members[1][columns, number] = 1
            self._counts[number] = links[rows].sum()
        self._sizes = [np.maximum(side.sum(0), 1) for side in self._members]
        members = np.concatenate(self._members)
        self.tokens = np.column_stack([members.sum(1), members @ (self._counts > 1)])

    def chunks(self, source: Chunks, target: Chunks) -> np.ndarray:
        found = [
            2 * side.sums(members) / (side.sizes[:, None] + sizes)
            for side, members, sizes in zip(
                (source, target), self._members, self._sizes, strict=True
            )
        ]
        return np.concatenate(found).max(axis=1) ** 2

    def pairs(self, source: Chunks, target: Chunks) -> np.ndarray:
        density = self._counts / (self._sizes[0] * self._sizes[1])
        shared = source.sums(self._members[0])[:, None] * target.sums(self._members[1]) * density
        areas = np.outer(source.sizes, target.sizes)[:, :, None]
        return (2 * shared / (areas + self._counts)).max(axis=2) ** 2
