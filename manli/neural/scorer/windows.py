"""Overlapping windows for pairs that are too long to encode at once."""

from itertools import product

import numpy as np

from manli.text import Span

Window = tuple[Span, Span]
"""Source words and target words that the network reads together."""

WINDOW = 256
"""Subwords of both texts together. The encoders take 512, but learned from short pairs."""


def windows(source_sizes: np.ndarray, target_sizes: np.ndarray, room: int = WINDOW) -> list[Window]:
    """Ranges of words that cover every token pair, given each word's number of subwords."""
    source, target = int(source_sizes.sum()), int(target_sizes.sum())
    if not source or not target:
        return []
    if source + target <= room:
        return [((0, len(source_sizes)), (0, len(target_sizes)))]
    source_room = max(room // 2, room - target)
    target_room = max(room // 2, room - source)
    return list(product(_ranges(source_sizes, source_room), _ranges(target_sizes, target_room)))


def _ranges(sizes: np.ndarray, room: int) -> list[Span]:
    edges = np.concatenate([[0], sizes.cumsum()])
    found, start = [], 0
    while True:
        end = int(np.searchsorted(edges, edges[start] + room, "right")) - 1
        found.append((start, end))
        if end == len(sizes):
            return found
        start = end - (end - start) // 4


def taper(span: Span) -> np.ndarray:
    """Each word's weight in its window: less near an edge, where it has lost context."""
    steps = np.arange(1, span[1] - span[0] + 1, dtype=np.float32)
    return np.minimum(steps, steps[::-1])
