"""Voting over all chunkings, in closed form."""

import numpy as np

from manli.neural.pointer.chunks import Chunks

FLAT = 1.0
"""The base that weighs all chunks alike. The paper's is 2, which starves long chunks."""


def chunk_weights(chunks: Chunks, base: float) -> np.ndarray:
    """With base 2, the share of all chunkings in which each chunk occurs.

    A chunk fixes the boundaries inside it and at its ends, and leaves the others free.
    """
    inside = chunks.last - chunks.first - 1
    ends = (chunks.first > 0) * 1 + (chunks.last < len(chunks.boundaries) - 1)
    return base ** -(inside + ends).astype(float)


def votes(source: Chunks, target: Chunks, scores: np.ndarray, base: float = FLAT) -> np.ndarray:
    """(source tokens, target tokens): the chunk pairs' scores, averaged over pairs of chunkings."""
    rows, columns = (
        side.members() * chunk_weights(side, base)[:, None] for side in (source, target)
    )
    return rows.T @ scores @ columns


def elected(scores: np.ndarray) -> np.ndarray:
    """Each source token takes the most target tokens, k, that all have over 1/(k+1) of its vote."""
    shares = scores / (scores.sum(1, keepdims=True) + 1e-300)
    ranked = -np.sort(-shares, axis=1)
    counts = np.arange(1, shares.shape[1] + 1)
    largest = ((ranked > 1 / (counts + 1)) * counts).max(axis=1, initial=0)
    return (shares > 1 / (largest[:, None] + 1)) & (largest[:, None] > 0)


def link_groups(links: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """The source and the target tokens of each connected group of links."""
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    (n, m), (rows, columns) = links.shape, links.nonzero()
    graph = coo_matrix((np.ones(len(rows)), (rows, columns + n)), (n + m, n + m))
    groups = connected_components(graph, directed=False)[1]
    return [
        (np.flatnonzero(groups[:n] == group), np.flatnonzero(groups[n:] == group))
        for group in np.unique(groups[rows])
    ]
