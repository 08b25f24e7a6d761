"""A small program that no solver finishes: market split (Cornuéjols and Dawande 1999)."""

import numpy as np
from scipy.sparse import csr_matrix

from manli.solvers import Program

_ROWS, _ITEMS, _BITS = 7, 60, 12


def hard_program():
    """Bring seven sums of the same items as near as possible to their targets, from below."""
    sizes = np.random.default_rng(0).integers(0, 100, (_ROWS, _ITEMS))
    shortfalls = np.kron(np.eye(_ROWS), 2 ** np.arange(_BITS))
    objective = np.concatenate([np.zeros(_ITEMS), -shortfalls.sum(axis=0)])
    targets = (sizes.sum(axis=1) // 2).astype(float)
    return Program(objective, csr_matrix(np.hstack([sizes, shortfalls])), targets, targets)
