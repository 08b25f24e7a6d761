"""The narrower candidates for long input: phrases only around each token's likeliest link."""

from math import comb

import numpy as np

from manli.core.geometry import boxes_around

_LEAST_BELIEF = 0.1
_MOST_BOXES = 400_000


def likely_links(belief: np.ndarray) -> np.ndarray:
    """(links, 2): each token's best link if it is good enough, the best first."""
    n, m = belief.shape
    best_in_rows = np.arange(n) * m + belief.argmax(axis=1)
    cells = np.union1d(best_in_rows, belief.argmax(axis=0) * m + np.arange(m))
    cells = cells[belief.take(cells) >= _LEAST_BELIEF]
    cells = cells[np.argsort(-belief.take(cells), kind="stable")]
    return np.column_stack(np.divmod(cells, m))


def phrases_around(links: np.ndarray, shape: tuple[int, int], longest: int) -> np.ndarray:
    """(boxes, 4): the phrase pairs that hold one of the links, only the smaller if too many."""
    while len(links) * comb(longest + 1, 2) ** 2 > _MOST_BOXES and longest > 2:
        longest -= 1
    return boxes_around(links, shape, longest)
