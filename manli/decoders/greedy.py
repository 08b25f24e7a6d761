"""A quick valid alignment, for when the exact decoder runs out of time."""

import numpy as np

from manli.decoders.problem import Problem

_TRIED_PER_TOKEN = 20


def greedy_alignment(problem: Problem) -> np.ndarray | None:
    """Take the best edits that fit, then drop those that break rows. None if that fails."""
    candidates, rows = problem.candidates, problem.rows
    boxes = np.flatnonzero(problem.gains[candidates.gaps :] > 0) + candidates.gaps
    spans = candidates.boxes_of(boxes)
    density = problem.gains[boxes] / (spans @ (-1, 1, -1, 1))
    order = np.argsort(-density, kind="stable")[: _TRIED_PER_TOKEN * candidates.gaps]
    n = candidates.pair.shape[0]
    holders = np.full(candidates.gaps, -1)
    for box, (top, bottom, left, right) in zip(boxes[order], spans[order].tolist(), strict=True):
        if max(holders[top:bottom].max(), holders[n + left : n + right].max()) < 0:
            holders[top:bottom] = holders[n + left : n + right] = box
    while True:
        chosen = problem.completed(np.unique(holders[holders >= 0]))
        if not len(broken := rows.broken(chosen)):
            return chosen
        terms = np.isin(rows.row_of, broken)
        wanted_gaps = rows.columns[terms & (rows.weights < 0) & (rows.columns < candidates.gaps)]
        harmful = np.append(rows.columns[terms & (rows.weights > 0)], holders[wanted_gaps])
        dropped = np.isin(holders, harmful) & (holders >= 0)
        if not dropped.any():
            return None
        holders[dropped] = -1
