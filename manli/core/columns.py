"""Named feature columns over the candidates, stored without repeating shared values.

A table holds features of items, such as token pairs. A block of columns says which items each
candidate has. Scoring weighs the table first and spreads the one result over the candidates.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from manli.core.candidates import Candidates
from manli.core.program import locate


class FeatureBlock(Protocol):
    @property
    def names(self) -> Sequence[str]: ...

    def add_scores(self, weights: np.ndarray, scores: np.ndarray) -> None:
        """Add w·Φ to every candidate's score, given one weight per name."""

    def total(self, chosen: np.ndarray) -> np.ndarray:
        """The sum of Φ over these ascending candidates, one number per name."""


@dataclass(frozen=True)
class Columns:
    """Real-valued features.

    `values` is (names, items). Candidate ``where[k]`` has the values of item ``items[k]``, and
    every other candidate has zeros. Without `where`, k runs over all candidates; without `items`,
    the item is k.
    """

    names: Sequence[str]
    values: np.ndarray
    where: np.ndarray | None = None
    """Ascending candidate indices."""
    items: np.ndarray | None = None

    def add_scores(self, weights: np.ndarray, scores: np.ndarray) -> None:
        weighed = self.weigh(weights)
        if self.items is not None:
            weighed = weighed.take(self.items)
        if self.where is None:
            scores += weighed
        else:
            scores[self.where] += weighed

    def total(self, chosen: np.ndarray) -> np.ndarray:
        if self.where is not None:
            places, present = locate(self.where, chosen)
            chosen = places[present]
        return self.sum(chosen if self.items is None else self.items[chosen])

    def weigh(self, weights: np.ndarray) -> np.ndarray:
        """w·Φ for each item."""
        # Not BLAS, whose rounding can depend on its number of threads.
        return np.einsum("f,fk->k", weights, self.values)

    def sum(self, items: np.ndarray) -> np.ndarray:
        return self.values[:, items].sum(axis=1, dtype=float)


@dataclass(frozen=True)
class Indicators(Columns):
    """Features that are 0 or 1. `values` is (slots, items): the indices of the names that are 1."""

    def weigh(self, weights: np.ndarray) -> np.ndarray:
        return weights.take(self.values).sum(axis=0)

    def sum(self, items: np.ndarray) -> np.ndarray:
        return np.bincount(self.values[:, items].ravel(), minlength=len(self.names)).astype(float)


@dataclass(frozen=True, kw_only=True)
class Grouped(Columns):
    """Each item's values count under its own group's names.

    `names` has one run for each group, and each run a name for each row of `values`.
    """

    groups: np.ndarray

    def weigh(self, weights: np.ndarray) -> np.ndarray:
        by_item = weights.reshape(-1, len(self.values)).take(self.groups, axis=0)
        return np.einsum("kf,fk->k", by_item, self.values)

    def sum(self, items: np.ndarray) -> np.ndarray:
        rows = len(self.values)
        places = self.groups[items] * rows + np.arange(rows)[:, None]
        return np.bincount(places.ravel(), self.values[:, items].ravel(), len(self.names)) * 1.0


@dataclass(frozen=True)
class LinkSums(Columns):
    """`values` is (names, source tokens, target tokens), summed over each candidate's links."""

    candidates: Candidates = field(kw_only=True)

    def add_scores(self, weights: np.ndarray, scores: np.ndarray) -> None:
        scores += self.candidates.link_sums(np.einsum("f,fnm->nm", weights, self.values))

    def total(self, chosen: np.ndarray) -> np.ndarray:
        links, _ = self.candidates.links_of(self.candidates.matches_in(chosen))
        return self.values.reshape(len(self.names), -1)[:, links].sum(axis=1, dtype=float)


@dataclass(frozen=True)
class _Except:
    block: FeatureBlock
    left_out: np.ndarray

    @property
    def names(self) -> Sequence[str]:
        return self.block.names

    def add_scores(self, weights: np.ndarray, scores: np.ndarray) -> None:
        kept = scores[self.left_out]
        self.block.add_scores(weights, scores)
        scores[self.left_out] = kept

    def total(self, chosen: np.ndarray) -> np.ndarray:
        return self.block.total(chosen[~locate(self.left_out, chosen)[1]])


def for_short_edits(
    blocks: Iterable[FeatureBlock], candidates: Candidates
) -> Iterable[FeatureBlock]:
    """Leave overlong edits to their proposer's features.

    Evidence about words adds up over a clause to far more than it was trained to weigh.
    """
    if not len(candidates.overlong):
        return blocks
    return [_Except(block, candidates.overlong) for block in blocks]


@dataclass(frozen=True)
class _Spread:
    """A table's features for the matches with more than one link."""

    table: Columns
    candidates: Candidates

    @property
    def names(self) -> Sequence[str]:
        return self.table.names

    def add_scores(self, weights: np.ndarray, scores: np.ndarray) -> None:
        singles = self.candidates.singles
        kept = scores.take(singles)
        self._add(self.table.weigh(weights), scores)
        scores[singles] = kept

    def total(self, chosen: np.ndarray) -> np.ndarray:
        matches = self.candidates.phrase_matches_in(chosen)
        return self.table.sum(self._items(matches)) if len(matches) else np.zeros(len(self.names))

    def _add(self, weighed: np.ndarray, scores: np.ndarray) -> None:
        raise NotImplementedError

    def _items(self, matches: np.ndarray) -> np.ndarray:
        raise NotImplementedError


@dataclass(frozen=True)
class ByPhrasePair(_Spread):
    """The items are a grid. Each source phrase has a row in it, and each target phrase a column."""

    rows: np.ndarray
    columns: np.ndarray
    width: int

    def _add(self, weighed: np.ndarray, scores: np.ndarray) -> None:
        grid = weighed.reshape(-1, self.width)
        scores[self.candidates.indels :] += self.candidates.pairwise(grid, self.rows, self.columns)

    def _items(self, matches: np.ndarray) -> np.ndarray:
        source, target = self.candidates.phrases_of(matches)
        return self.rows[source] * self.width + self.columns[target]


class ByPhrase(_Spread):
    """The items are the source phrases and then the target phrases. A match has one of each."""

    def _add(self, weighed: np.ndarray, scores: np.ndarray) -> None:
        split = len(self.candidates.source_phrases)
        scores += self.candidates.phrase_sums(weighed[:split], weighed[split:])

    def _items(self, matches: np.ndarray) -> np.ndarray:
        source, target = self.candidates.phrases_of(matches)
        return np.concatenate([source, target + len(self.candidates.source_phrases)])


class ByLink(_Spread):
    """The items are the token pairs, row by row. A match has all that it links."""

    def _add(self, weighed: np.ndarray, scores: np.ndarray) -> None:
        scores += self.candidates.link_sums(weighed.reshape(self.candidates.pair.shape))

    def _items(self, matches: np.ndarray) -> np.ndarray:
        return self.candidates.links_of(matches)[0]


class ByToken(_Spread):
    """The items are the source tokens and then the target tokens. A match has all its own."""

    def _add(self, weighed: np.ndarray, scores: np.ndarray) -> None:
        indels = self.candidates.indels
        scores[indels:] += self.candidates.token_sums(weighed)[indels:]

    def _items(self, matches: np.ndarray) -> np.ndarray:
        return self.candidates.covered_tokens(matches)[0]
