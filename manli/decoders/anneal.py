"""MANLI's search (MacCartney, Galley and Manning 2008): hill climbing with annealing."""

from dataclasses import dataclass

import numpy as np

from manli.core.program import TOLERANCE, locate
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
        candidates, rows, terms = problem.candidates, len(problem.rows), problem.terms
        links, ends = np.unique(terms.links, return_inverse=True)
        first, second = ends.reshape(-1, 2).T + 1 + rows
        effects, start = _effects(problem, moves, links)
        sizes = (candidates.source_sizes + candidates.target_sizes)[moves]
        unit = float((effects[0] / sizes).max(initial=0)) or 1.0
        scores = terms.scores.astype(np.float32)
        random = np.random.default_rng(self.seed)

        # Column k of `successors` is the state after move k: the gain, each row's excess, and
        # whether it has each link of a joint term.
        successors = effects + start[:, None]
        state: dict[int, np.ndarray] = {}
        best: list[int] | None = [] if (start[1:] <= TOLERANCE).all() else None
        best_gain = -np.inf if best is None else 0.0
        idle = np.arange(len(moves)) < problem.candidates.indels
        for iteration in range(self.iterations):
            if idle.all():
                break
            broken = (successors[1 : 1 + rows] > 100 * TOLERANCE).sum(axis=0, dtype=np.int16)
            gains = successors[0]
            if terms:
                gains = gains + np.einsum("t,tk->k", scores, successors[first] * successors[second])
            valid = np.where(broken, -np.inf, gains)
            if valid[move := int(valid.argmax())] > best_gain:
                best = [edit for edit, clashes in state.items() if not clashes[move]] + [move]
                best_gain = valid[move]

            penalty = self.penalty * unit * (iteration + 1) / self.iterations
            merit = gains - np.float32(penalty) * broken
            merit[idle] = -np.inf
            temperature = _FIRST_TEMPERATURE * _COOLING**iteration * self.temperature_unit * unit
            merit = (merit - merit.max()) / np.float32(temperature)
            likely = (merit > -20).nonzero()[0]
            odds = np.exp(merit[likely]).cumsum(dtype=float)
            move = int(likely[odds.searchsorted(random.random() * odds[-1])])

            changes = [(edit, -1) for edit, clashes in state.items() if clashes[move]]
            if move >= problem.candidates.indels:
                state[move] = candidates.overlapping(moves[move : move + 1])[moves]
                changes.append((move, 1))
            for edit, sign in changes:
                clashes = state[edit] if sign > 0 else state.pop(edit)
                # A move that clashes with an edit removes it, and so is not affected by it.
                touched = effects[:, edit].nonzero()[0]
                successors[touched] += sign * effects[touched, edit, None] * ~clashes
                idle[: candidates.indels][clashes[: candidates.indels]] = sign < 0
                idle[edit] = sign > 0
        if best is None:
            raise SolverError("annealing found no valid alignment; use the exact decoder")
        chosen = problem.completed(candidates.matches_in(np.sort(moves[best])))
        return problem.decoding(chosen, optimal=False)


def _moves(problem: Problem) -> np.ndarray:
    """The candidates that a successor may add. Adding an indel just removes an edit."""
    indels = problem.candidates.indels
    most = _MOST_CELLS // (len(problem.rows) + 2 * len(problem.terms) + 100)
    if len(problem.candidates) - indels <= most:
        return np.arange(len(problem.candidates))
    matches = np.sort(np.argsort(-problem.gains[indels:], kind="stable")[:most]) + indels
    return np.concatenate([np.arange(indels), matches])


def _effects(
    problem: Problem, moves: np.ndarray, links: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What each move adds to the state, and the state of the empty alignment."""
    candidates, rows = problem.candidates, problem.rows
    effects = np.zeros((1 + len(rows) + len(links), len(moves)), dtype=np.float32)
    start = np.zeros(len(effects), dtype=np.float32)
    effects[0] = problem.gains[moves]
    for row, at_most in enumerate(rows.at_most):
        terms = rows.row_of == row
        weights = np.bincount(rows.columns[terms], rows.weights[terms], len(candidates))
        of_indels = weights[: candidates.indels]
        effects[1 + row] = (weights - candidates.token_sums(of_indels))[moves]
        start[1 + row] = of_indels.sum() - at_most
    if len(links):
        made, owners = candidates.links_of(candidates.matches_in(moves))
        places, present = locate(links, made)
        effects[1 + len(rows) + places[present], candidates.indels + owners[present]] = 1
    return effects, start
