"""The narrower candidates for long input: phrases only around each token's likeliest link."""

from math import comb

import numpy as np

from manli.core.geometry import boxes_around
from manli.core.pair import Pair
from manli.features.lexical import phrase_matches
from manli.features.tables import TABLE_NAMES, token_tables

_LEAST_BELIEF = 0.1
_MOST_BOXES = 400_000


def likely_links(pair: Pair, link_scores: np.ndarray | None) -> np.ndarray:
    """(links, 2): each token's best link if it is good enough, the best first."""
    n, m = pair.shape
    belief = pair.once(token_tables)[TABLE_NAMES.index("belief")].copy()
    if link_scores is not None:
        np.maximum(belief, link_scores, out=belief)
    for matches in pair.once(phrase_matches).values():
        for (top, _, left, _), strength in matches.items():
            belief[top, left] = max(belief[top, left], strength / 2)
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
