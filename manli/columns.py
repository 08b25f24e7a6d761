"""Named feature columns over the candidates, stored without repeating shared values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Columns:
    """Real-valued features.

    `values` is (names, items). Candidate ``where[k]`` has the values of item ``items[k]``, and
    every other candidate has zeros. Without `where`, k runs over all candidates; without `items`,
    the item is k. An item may be a token pair or a phrase that many candidates share.
    """

    names: Sequence[str]
    values: np.ndarray
    where: np.ndarray | None = None
    """Ascending candidate indices."""
    items: np.ndarray | None = None

    def add_scores(self, weights: np.ndarray, scores: np.ndarray) -> None:
        """Add w·Φ to every candidate's score, given one weight per name."""
        weighed = self._weigh(weights)
        if self.items is not None:
            weighed = weighed.take(self.items)
        if self.where is None:
            scores += weighed
        else:
            scores[self.where] += weighed

    def total(self, chosen: np.ndarray) -> np.ndarray:
        """The sum of Φ over the chosen candidates, one number per name."""
        if self.where is not None:
            if not len(self.where):
                return np.zeros(len(self.names))
            places = np.minimum(np.searchsorted(self.where, chosen), len(self.where) - 1)
            chosen = places[self.where[places] == chosen]
        return self._sum(chosen if self.items is None else self.items[chosen])

    def _weigh(self, weights: np.ndarray) -> np.ndarray:
        # Not BLAS, whose rounding can depend on its number of threads.
        return np.einsum("f,fk->k", weights, self.values)

    def _sum(self, items: np.ndarray) -> np.ndarray:
        return self.values[:, items].sum(axis=1, dtype=float)


@dataclass(frozen=True)
class Indicators(Columns):
    """Features that are 0 or 1. `values` is (slots, items): the indices of the names that are 1."""

    def _weigh(self, weights: np.ndarray) -> np.ndarray:
        return weights.take(self.values).sum(axis=0)

    def _sum(self, items: np.ndarray) -> np.ndarray:
        return np.bincount(self.values[:, items].ravel(), minlength=len(self.names)).astype(float)
