"""Weights by feature name, and the scores that they give."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from manli.core.columns import FeatureBlock
from manli.core.joint import NO_TERMS, JointColumns, JointTerms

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

    def scores(self, blocks: Iterable[FeatureBlock], candidates: int) -> np.ndarray:
        scores = np.zeros(candidates)
        for block in blocks:
            block.add_scores(self.vector(block.names), scores)
        return scores

    def joint_terms(self, blocks: Sequence[JointColumns], token_pairs: int) -> JointTerms:
        if not blocks:
            return NO_TERMS
        scores = np.concatenate([block.table.weigh(self.vector(block.names)) for block in blocks])
        links = np.concatenate([block.links for block in blocks])
        return JointTerms(links[scores != 0], scores[scores != 0], token_pairs)

    def contributions(self, totals: Iterable[tuple[Sequence[str], np.ndarray]]) -> dict[str, float]:
        """Each feature's part of a score, given the names and the values of some blocks."""
        parts: dict[str, float] = {}
        for names, total in totals:
            values = self.vector(names) * total
            for index in values.nonzero()[0].tolist():
                parts[names[index]] = parts.get(names[index], 0.0) + float(values[index])
        return parts
