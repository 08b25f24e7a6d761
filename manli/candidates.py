"""A pair of texts, and its candidate edits as one integer array."""

from collections.abc import Callable, Hashable
from functools import cached_property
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


class Candidates:
    """The edits that an alignment may be built from.

    `spans` is (candidates, 4): source start, source end, target start, target end. It opens with
    the `gaps`: a DEL for each source token, then an INS for each target token, whose absent side
    is (0, 0). The distinct EQ and SUB candidates follow; `boxes` is that part.
    """

    def __init__(self, pair: Pair, boxes: np.ndarray) -> None:
        n, m = pair.shape
        self.pair = pair
        self.gaps = n + m
        # Column-major, since each of the four columns is used whole as an index.
        self.spans = np.zeros((self.gaps + len(boxes), 4), dtype=np.intp, order="F")
        self.spans[:n, 0], self.spans[:n, 1] = np.arange(n), np.arange(1, n + 1)
        self.spans[n : n + m, 2], self.spans[n : n + m, 3] = np.arange(m), np.arange(1, m + 1)
        self.spans[self.gaps :] = boxes
        self.boxes = self.spans[self.gaps :]

    def __len__(self) -> int:
        return len(self.spans)

    @cached_property
    def source_sizes(self) -> np.ndarray:
        return self.spans[:, 1] - self.spans[:, 0]

    @cached_property
    def target_sizes(self) -> np.ndarray:
        return self.spans[:, 3] - self.spans[:, 2]

    @cached_property
    def areas(self) -> np.ndarray:
        """How many links each candidate makes."""
        return self.source_sizes * self.target_sizes

    @cached_property
    def _corners(self) -> tuple[np.ndarray, ...]:
        width = self.pair.shape[1] + 1
        top, bottom = self.spans[:, 0] * width, self.spans[:, 1] * width
        left, right = self.spans[:, 2], self.spans[:, 3]
        return bottom + right, top + right, bottom + left, top + left

    def link_sums(self, table: np.ndarray) -> np.ndarray:
        """Sum a (source tokens, target tokens) table over each candidate's links."""
        n, m = self.pair.shape
        prefix = np.zeros((n + 1, m + 1))
        prefix[1:, 1:] = table.cumsum(0, dtype=float).cumsum(1)
        whole, above, before, overlap = (prefix.take(corner) for corner in self._corners)
        return (whole - above) - (before - overlap)

    def token_sums(self, values: np.ndarray) -> np.ndarray:
        """Sum one value per token (the source's, then the target's) over each candidate."""
        prefix = np.zeros(self.gaps + 1)
        np.cumsum(values, out=prefix[1:])
        target = prefix[self.pair.shape[0] :]
        spans = self.spans
        total = prefix.take(spans[:, 1])
        total -= prefix.take(spans[:, 0])
        total += target.take(spans[:, 3])
        total -= target.take(spans[:, 2])
        return total

    def linking(self, source_token: int, target_token: int) -> np.ndarray:
        """The indices of the candidates that link these two tokens."""
        top, bottom, left, right = self.spans.T
        in_source = (top <= source_token) & (source_token < bottom)
        return np.flatnonzero(in_source & (left <= target_token) & (target_token < right))
