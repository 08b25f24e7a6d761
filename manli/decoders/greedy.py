"""A quick valid alignment, for when the exact decoder runs out of time."""

import numpy as np

from manli.decoders.problem import Problem

_TRIED_PER_TOKEN = 20


def greedy_alignment(problem: Problem) -> np.ndarray | None:
    """Take the best edits that fit, then drop those that break rows. None if that fails."""
    candidates, rows = problem.candidates, problem.rows
    matches = np.flatnonzero(problem.gains[candidates.indels :] > 0) + candidates.indels
    density = problem.gains[matches] / candidates.sizes_of(matches)
    matches = matches[np.argsort(-density, kind="stable")[: _TRIED_PER_TOKEN * candidates.indels]]
    taken, fitting = 0, []
    for match, mask in zip(matches.tolist(), candidates.token_masks(matches), strict=True):
        if not taken & mask:
            taken |= mask
            fitting.append(match)
    kept = np.array(fitting, dtype=np.intp)
    tokens, owners = candidates.covered_tokens(kept)
    holders = np.full(candidates.indels, -1)
    holders[tokens] = kept[owners]
    while True:
        chosen = problem.completed(np.unique(holders[holders >= 0]))
        if not len(broken := rows.broken(chosen)):
            return chosen
        terms = np.isin(rows.row_of, broken)
        wanted_indels = rows.columns[
            terms & (rows.weights < 0) & (rows.columns < candidates.indels)
        ]
        harmful = np.append(rows.columns[terms & (rows.weights > 0)], holders[wanted_indels])
        dropped = np.isin(holders, harmful) & (holders >= 0)
        if not dropped.any():
            return None
        holders[dropped] = -1
