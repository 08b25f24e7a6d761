"""Joint terms: scores that count only when an alignment makes both of two links."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from manli.core.columns import Columns

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


@dataclass(frozen=True)
class JointColumns:
    """Features of pairs of links, which a feature may yield beside those of candidates."""

    table: Columns
    """Its items are the terms."""
    links: np.ndarray
    """(terms, 2): places in the flat table of token pairs."""

    @property
    def names(self) -> Sequence[str]:
        return self.table.names

    def total(self, linked: np.ndarray) -> np.ndarray:
        """The sum of Φ for an alignment's table of links."""
        return self.table.sum(np.flatnonzero(linked.take(self.links).all(axis=1)))

    def share(self, own: np.ndarray, linked: np.ndarray) -> np.ndarray:
        """One edit's part of that sum: half of a term for each of its links that the edit makes."""
        ends = own.take(self.links) & linked.take(self.links).all(axis=1, keepdims=True)
        return self.table.sum(ends.nonzero()[0]) / 2


class Ties(NamedTuple):
    """``of_links @ y + of_terms @ z <= at_most``, for y of token pairs and z of terms."""

    of_links: "csr_matrix"
    of_terms: "csr_matrix"
    at_most: np.ndarray


@dataclass(frozen=True)
class JointTerms:
    links: np.ndarray
    """(terms, 2): places in the flat table of token pairs."""
    scores: np.ndarray
    token_pairs: int = 0

    def __len__(self) -> int:
        return len(self.scores)

    def active(self, linked: np.ndarray) -> np.ndarray:
        """Which terms count, given an alignment's table of links."""
        return np.all(linked.take(self.links), axis=1)

    def halves(self, counted: np.ndarray) -> np.ndarray:
        """A flat table of token pairs, where each of these terms gives half to both its links."""
        halves = (self.scores * counted / 2).repeat(2)
        return np.bincount(self.links.ravel(), halves, self.token_pairs)

    @cached_property
    def ties(self) -> Ties:
        """The rows that tie a term's variable z to its two links.

        A maximiser raises a rewarded z as far as it may, so that needs only z <= y for each link.
        It lowers a penalised one, which needs only y + y' - z <= 1.
        """
        from scipy.sparse import csr_matrix

        rewarded, penalised = np.flatnonzero(self.scores > 0), np.flatnonzero(self.scores <= 0)
        terms = np.concatenate([rewarded.repeat(2), penalised])
        is_penalty = np.arange(len(terms)) >= 2 * len(rewarded)
        signs = np.where(is_penalty, 1.0, -1.0)
        links = np.concatenate([self.links[rewarded], self.links[penalised]]).ravel()
        starts = np.append(0, (1 + is_penalty).cumsum())
        return Ties(
            csr_matrix(
                (signs.repeat(1 + is_penalty), links, starts), (len(terms), self.token_pairs)
            ),
            csr_matrix((-signs, terms, np.arange(len(terms) + 1)), (len(terms), len(self))),
            is_penalty.astype(float),
        )


NO_TERMS = JointTerms(np.zeros((0, 2), dtype=np.intp), np.zeros(0))
