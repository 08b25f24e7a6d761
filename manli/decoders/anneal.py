"""MANLI's search (MacCartney, Galley and Manning 2008): hill climbing with annealing."""

from dataclasses import dataclass

import numpy as np

from manli.core.program import TOLERANCE
from manli.decoders.problem import Decoding, Problem
from manli.errors import SolverError

_FIRST_TEMPERATURE = 40.0
_COOLING = 0.9
# Bounds the memory on long input, where only the edits with the largest gains are successors.
_MOST_CELLS = 20_000_000


@dataclass(frozen=True)
class Annealer:
    """Temperatures and penalties are in units of the pair's largest gain for one token.

    So they scale with the weights. The defaults did best on development data.
    """

    seed: int = 0
    iterations: int = 100
    temperature_unit: float = 0.005
    penalty: float = 1.0
    """For each broken row, at the last iteration. It grows from zero."""

    def __call__(self, problem: Problem) -> Decoding:
        moves = _moves(problem)
        spans = problem.candidates.spans_of(moves)
        effects, start = _effects(problem, moves)
        top, bottom, left, right = spans.T
        sizes = spans @ (-1, 1, -1, 1)
        unit = float((effects[0] / sizes).max(initial=0)) or 1.0
        random = np.random.default_rng(self.seed)

        # Column k of `successors` is the gain and each row's excess after making move k.
        successors = effects + start[:, None]
        state: dict[int, np.ndarray] = {}
        best: list[int] | None = [] if (start[1:] <= TOLERANCE).all() else None
        best_gain = -np.inf if best is None else 0.0
        idle = np.arange(len(moves)) < problem.candidates.gaps
        for iteration in range(self.iterations):
            if idle.all():
                break
            broken = (successors[1:] > 100 * TOLERANCE).sum(axis=0, dtype=np.int16)
            valid = np.where(broken, -np.inf, successors[0])
            if valid[move := int(valid.argmax())] > best_gain:
                best = [edit for edit, clashes in state.items() if not clashes[move]] + [move]
                best_gain = valid[move]

            penalty = self.penalty * unit * (iteration + 1) / self.iterations
            merit = successors[0] - np.float32(penalty) * broken
            merit[idle] = -np.inf
            temperature = _FIRST_TEMPERATURE * _COOLING**iteration * self.temperature_unit * unit
            merit = (merit - merit.max()) / np.float32(temperature)
            likely = (merit > -20).nonzero()[0]
            odds = np.exp(merit[likely]).cumsum(dtype=float)
            move = int(likely[odds.searchsorted(random.random() * odds[-1])])

            changes = [(edit, -1) for edit, clashes in state.items() if clashes[move]]
            if move >= problem.candidates.gaps:
                in_source = (top < bottom[move]) & (bottom > top[move])
                state[move] = in_source | (left < right[move]) & (right > left[move])
                changes.append((move, 1))
            for edit, sign in changes:
                clashes = state[edit] if sign > 0 else state.pop(edit)
                # A move that clashes with an edit removes it, and so is not affected by it.
                touched = effects[:, edit].nonzero()[0]
                successors[touched] += sign * effects[touched, edit, None] * ~clashes
                idle[: problem.candidates.gaps][clashes[: problem.candidates.gaps]] = sign < 0
                idle[edit] = sign > 0
        if best is None:
            raise SolverError("annealing found no valid alignment; use the exact decoder")
        boxes = np.sort(moves[best])
        chosen = problem.completed(boxes[boxes >= problem.candidates.gaps])
        return problem.decoding(chosen, optimal=False)


def _moves(problem: Problem) -> np.ndarray:
    """The candidates that a successor may add. Adding a gap just removes an edit."""
    gaps, most = problem.candidates.gaps, _MOST_CELLS // (len(problem.rows) + 100)
    if len(problem.candidates) - gaps <= most:
        return np.arange(len(problem.candidates))
    boxes = np.sort(np.argsort(-problem.gains[gaps:], kind="stable")[:most]) + gaps
    return np.concatenate([np.arange(gaps), boxes])


def _effects(problem: Problem, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What each move adds to the gain and each row's excess, and those of the empty alignment."""
    candidates, rows = problem.candidates, problem.rows
    effects = np.empty((1 + len(rows), len(moves)), dtype=np.float32)
    start = np.zeros(1 + len(rows), dtype=np.float32)
    effects[0] = problem.gains[moves]
    for row, at_most in enumerate(rows.at_most):
        terms = rows.row_of == row
        weights = np.bincount(rows.columns[terms], rows.weights[terms], len(candidates))
        of_gaps = weights[: candidates.gaps]
        effects[1 + row] = (weights - candidates.token_sums(of_gaps))[moves]
        start[1 + row] = of_gaps.sum() - at_most
    return effects, start
