"""A pair of texts, and its candidate edits as one integer array."""

from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import numpy as np

from manli.text import Text

Value = TypeVar("Value")


class Pair:
    """Two parsed texts, with the evidence that proposers and features share about them."""

    def __init__(self, source: Text, target: Text) -> None:
        self.source = source
        self.target = target
        self.shape = len(source), len(target)
        self._evidence: dict[Hashable, Any] = {}

    def once(self, compute: Callable[["Pair"], Value]) -> Value:
        """Return ``compute(self)``, running it only the first time."""
        if compute not in self._evidence:
            self._evidence[compute] = compute(self)
        return self._evidence[compute]


@lru_cache(maxsize=256)
def _phrases_up_to(tokens: int, longest: int) -> np.ndarray:
    """(phrases, 2) starts and ends, by size and then by start."""
    sizes, starts = np.nonzero(np.arange(longest)[:, None] + np.arange(tokens) < tokens)
    phrases = np.asfortranarray(np.column_stack([starts, starts + sizes + 1]))
    phrases.flags.writeable = False
    return phrases


class Candidates:
    """The edits that an alignment may be built from, numbered from 0.

    The `gaps` come first: a DEL for each source token, then an INS for each target token. The EQ
    and SUB candidates, called boxes, follow: first the grid of all phrase pairs up to `max_phrase`
    tokens a side (or up to `grid`, if that is given), then the other distinct `boxes`.

    A box is a row of `source_phrases` with a row of `target_phrases`. Values are computed per
    phrase and spread over the boxes by `pairwise`, so that the grid needs no index of its own.
    """

    def __init__(
        self,
        pair: Pair,
        boxes: np.ndarray | None = None,
        max_phrase: int = 0,
        *,
        grid: int | None = None,
    ) -> None:
        n, m = pair.shape
        self.pair = pair
        self.gaps = n + m
        self.max_phrase = max_phrase
        self._grid_size = max_phrase if grid is None else grid
        self.source_phrases = _phrases_up_to(n, min(self._grid_size, n))
        self.target_phrases = _phrases_up_to(m, min(self._grid_size, m))
        self._grid = len(self.source_phrases), len(self.target_phrases)
        self._grid_end = self.gaps + self._grid[0] * self._grid[1]
        self._extra_codes = self._extra_rows = self._extra_columns = np.zeros(0, dtype=np.intp)
        self.overlong = self._extra_codes
        """The boxes with more than `max_phrase` tokens on a side."""
        if boxes is not None and len(boxes):
            self._add(np.asarray(boxes, dtype=np.intp))

    def _add(self, boxes: np.ndarray) -> None:
        boxes = boxes[_longer_side(boxes) > self._grid_size]
        self._extra_codes, first = np.unique(self._codes(boxes), return_index=True)
        self.source_phrases, self._extra_rows = _extend(self.source_phrases, boxes[first, :2])
        self.target_phrases, self._extra_columns = _extend(self.target_phrases, boxes[first, 2:])
        self.overlong = self._grid_end + np.flatnonzero(
            _longer_side(boxes[first]) > self.max_phrase
        )

    def _codes(self, boxes: np.ndarray) -> np.ndarray:
        n, m = self.pair.shape
        return np.ravel_multi_index(tuple(boxes.T), (n + 1, n + 1, m + 1, m + 1))

    def __len__(self) -> int:
        return self._grid_end + len(self._extra_codes)

    def forget(self) -> None:
        """Free what is large and can be computed again."""
        self.pair = Pair(self.pair.source, self.pair.target)
        for name in ("spans", "source_sizes", "target_sizes", "areas"):
            vars(self).pop(name, None)

    @cached_property
    def spans(self) -> np.ndarray:
        """(candidates, 4): source start and end, target start and end. An absent side is 0, 0."""
        return self.spans_of(np.arange(len(self)))

    @property
    def boxes(self) -> np.ndarray:
        return self.spans[self.gaps :]

    @cached_property
    def source_sizes(self) -> np.ndarray:
        return self.token_sums(np.arange(self.gaps) < self.pair.shape[0]).astype(np.intp)

    @cached_property
    def target_sizes(self) -> np.ndarray:
        return self.token_sums(np.arange(self.gaps) >= self.pair.shape[0]).astype(np.intp)

    @cached_property
    def areas(self) -> np.ndarray:
        """How many links each candidate makes."""
        return self.source_sizes * self.target_sizes

    @cached_property
    def singles(self) -> np.ndarray:
        """The candidate of each token pair, row by row. It needs a `max_phrase` of 1 or more."""
        n, m = self.pair.shape
        return (np.arange(n)[:, None] * self._grid[1] + np.arange(self.gaps, self.gaps + m)).ravel()

    def phrases_of(self, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows of `source_phrases` and `target_phrases` for candidates that are not gaps."""
        rows, columns = np.divmod(boxes - self.gaps, max(self._grid[1], 1))
        if len(self._extra_codes):
            extra = boxes >= self._grid_end
            rows[extra] = self._extra_rows[boxes[extra] - self._grid_end]
            columns[extra] = self._extra_columns[boxes[extra] - self._grid_end]
        return rows, columns

    def boxes_of(self, boxes: np.ndarray) -> np.ndarray:
        """``spans[boxes]`` for candidates that are not gaps, without building `spans`."""
        rows, columns = self.phrases_of(boxes)
        return np.concatenate([self.source_phrases[rows], self.target_phrases[columns]], axis=1)

    def spans_of(self, chosen: np.ndarray) -> np.ndarray:
        """``spans[chosen]`` for ascending candidates, without building `spans`."""
        n = self.pair.shape[0]
        deleted, gaps = chosen.searchsorted((n, self.gaps))
        spans = np.zeros((len(chosen), 4), dtype=np.intp, order="F")
        spans[:deleted, :2] = chosen[:deleted, None] + (0, 1)
        spans[deleted:gaps, 2:] = chosen[deleted:gaps, None] + (-n, 1 - n)
        spans[gaps:] = self.boxes_of(chosen[gaps:])
        return spans

    def covered_tokens(self, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The gap of each token in each of these boxes, and the place of its box among them."""
        n = self.pair.shape[0]
        phrases = (self.boxes_of(boxes) + (0, 0, n, n)).reshape(-1, 2)
        sizes = phrases[:, 1] - phrases[:, 0]
        owners = np.arange(len(phrases)).repeat(sizes)
        return np.arange(len(owners)) + (phrases[:, 1] - sizes.cumsum())[owners], owners >> 1

    def long_boxes(self, chosen: np.ndarray) -> np.ndarray:
        """Those of the ascending candidates that make more than one link."""
        boxes = chosen[chosen.searchsorted(self.gaps) :]
        rows, columns = self.phrases_of(boxes)
        return boxes[(rows >= self.pair.shape[0]) | (columns >= self.pair.shape[1])]

    def find(self, boxes: np.ndarray) -> np.ndarray:
        """The candidate for each row of (boxes, 4), or -1 where there is none."""
        starts, shorter = boxes[:, ::2], boxes[:, 1::2] - boxes[:, ::2] - 1
        # Before the phrases of one size stand all the shorter ones.
        phrases = starts + shorter * self.pair.shape - shorter * (shorter - 1) // 2
        found = self.gaps + phrases[:, 0] * self._grid[1] + phrases[:, 1]
        outside = shorter.max(axis=1) >= self._grid_size
        found[outside] = -1
        if len(self._extra_codes):
            codes = self._codes(boxes)
            places = np.minimum(self._extra_codes.searchsorted(codes), len(self._extra_codes) - 1)
            known = self._extra_codes[places] == codes
            found[known] = self._grid_end + places[known]
        return found

    def linking(self, source_token: int, target_token: int) -> np.ndarray:
        """The candidates that link these two tokens."""
        table = np.zeros(self.pair.shape)
        table[source_token, target_token] = 1
        return np.flatnonzero(self.link_sums(table))

    def pairwise(self, table: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """For each box, the table's value at its source phrase's row and target phrase's column."""
        height, width = self._grid
        grid = table.take(columns[:width], axis=1).take(rows[:height], axis=0).ravel()
        if not len(self._extra_codes):
            return grid
        return np.concatenate([grid, table[rows[self._extra_rows], columns[self._extra_columns]]])

    def link_sums(self, table: np.ndarray) -> np.ndarray:
        """Sum a (source tokens, target tokens) table over each candidate's links."""
        n, m = self.pair.shape
        prefix = np.zeros((n + 1, m + 1))
        prefix[1:, 1:] = table.cumsum(0, dtype=float).cumsum(1)
        (tops, bottoms), (lefts, rights) = self.source_phrases.T, self.target_phrases.T
        height, width = self._grid
        sums = np.zeros(len(self))
        strips = prefix.take(rights[:width], axis=1) - prefix.take(lefts[:width], axis=1)
        below, above = strips.take(bottoms[:height], axis=0), strips.take(tops[:height], axis=0)
        np.subtract(below.ravel(), above.ravel(), out=sums[self.gaps : self._grid_end])
        if len(self._extra_codes):
            top, bottom = tops[self._extra_rows], bottoms[self._extra_rows]
            left, right = lefts[self._extra_columns], rights[self._extra_columns]
            up_to_bottom = prefix[bottom, right] - prefix[bottom, left]
            sums[self._grid_end :] = up_to_bottom - (prefix[top, right] - prefix[top, left])
        return sums

    def token_sums(self, values: np.ndarray) -> np.ndarray:
        """Sum one value per token (the source's, then the target's) over each candidate."""
        prefix = np.zeros(self.gaps + 1)
        values.cumsum(out=prefix[1:])
        source = prefix.take(self.source_phrases.T)
        target = prefix[self.pair.shape[0] :].take(self.target_phrases.T)
        sums = self.phrase_sums(source[1] - source[0], target[1] - target[0])
        sums[: self.gaps] = values
        return sums

    def phrase_sums(self, source_values: np.ndarray, target_values: np.ndarray) -> np.ndarray:
        """For each box, its source phrase's value plus its target phrase's. Gaps get 0."""
        height, width = self._grid
        sums = np.zeros(len(self))
        grid = sums[self.gaps : self._grid_end].reshape(height, width)
        np.add(source_values[:height, None], target_values[:width], out=grid)
        if len(self._extra_codes):
            extra = source_values[self._extra_rows] + target_values[self._extra_columns]
            sums[self._grid_end :] = extra
        return sums


def _longer_side(boxes: np.ndarray) -> np.ndarray:
    return np.maximum(boxes[:, 1] - boxes[:, 0], boxes[:, 3] - boxes[:, 2])


def _extend(phrases: np.ndarray, more: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Append the distinct rows of `more`, and say where each of its rows now is."""
    codes = more[:, 0] << 32 | more[:, 1]
    _, first, places = np.unique(codes, return_index=True, return_inverse=True)
    return np.asfortranarray(np.concatenate([phrases, more[first]])), places + len(phrases)
