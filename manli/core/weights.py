"""Weights by feature name, and the scores that they give."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from manli.core.columns import Block

_MOST_REMEMBERED = 256


class Weights:
    """A feature that has no weight counts for nothing."""

    def __init__(self, by_name: Mapping[str, float]) -> None:
        self._by_name = by_name
        # By identity: hashing a thousand names would cost more than weighing them.
        self._vectors: dict[int, tuple[Sequence[str], np.ndarray]] = {}

    def vector(self, names: Sequence[str]) -> np.ndarray:
        if known := self._vectors.get(id(names)):
            return known[1]
        vector = np.array([self._by_name.get(name, 0.0) for name in names], dtype=float)
        if isinstance(names, tuple):
            if len(self._vectors) > _MOST_REMEMBERED:
                self._vectors.clear()
            self._vectors[id(names)] = names, vector
        return vector

    def scores(self, blocks: Iterable[Block], candidates: int) -> np.ndarray:
        scores = np.zeros(candidates)
        for block in blocks:
            block.add_scores(self.vector(block.names), scores)
        return scores

    def contributions(
        self, blocks: Iterable[Block], candidate: int
    ) -> tuple[tuple[str, float], ...]:
        """Each feature's part of one candidate's score, the largest first."""
        parts: dict[str, float] = {}
        chosen = np.array([candidate])
        for block in blocks:
            values = self.vector(block.names) * block.total(chosen)
            for index in values.nonzero()[0].tolist():
                name = block.names[index]
                parts[name] = parts.get(name, 0.0) + float(values[index])
        return tuple(sorted(parts.items(), key=lambda part: -abs(part[1])))
