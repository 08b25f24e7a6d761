"""The exact decoder: column generation on the relaxation, and branching only where needed.

For any price on each token and any non-negative price on each row, no alignment gains more than
the prices' total plus the surpluses (gain less price) of its own edits. So prices bound the
optimum over all candidates, and show which candidates cannot be in it, however they were found.
The relaxation over a few promising candidates gives prices that nearly always close the bound.
The rows that tie joint terms to links are priced in the same way.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from manli.core.program import TOLERANCE, Program, Solution, Solver
from manli.decoders.greedy import greedy_alignment
from manli.decoders.packing import best_packing
from manli.decoders.problem import Decoding, Problem
from manli.errors import SolverError

_COLUMNS_PER_TOKEN = 3
_WORTH_ADDING = 1e-7

_Method = Callable[[Program, float | None], Solution]


@dataclass(frozen=True)
class ExactDecoder:
    solver: Solver
    time_limit: float | None = None
    prune: bool = True
    """Without it, the solver gets the textbook program."""
    presolve: bool = True
    """First try the best alignment without the rows. If it obeys them, it is the optimum."""

    def __call__(self, problem: Problem) -> Decoding | None:
        if self.prune and self.presolve and not problem.terms:
            chosen = best_packing(problem.candidates, problem.gains)
            if chosen is not None and not len(problem.rows.broken(chosen)):
                return problem.decoding(chosen, optimal=True)
        search = _Search(problem, self.solver, self.time_limit)
        try:
            if not problem.candidates.indels:
                search.offer(np.zeros(0, dtype=np.intp))
            elif self.prune and hasattr(self.solver, "relax"):
                search.price_and_branch()
            else:
                search.branch(np.arange(len(problem.candidates)))
        except _Stopped:
            if (greedy := greedy_alignment(problem)) is not None:
                search.offer(greedy)
            if search.best is None:
                raise SolverError("the solver found no valid alignment in the time limit") from None
            return problem.decoding(search.best, optimal=False)
        return None if search.best is None else problem.decoding(search.best, optimal=True)


class _Stopped(Exception):
    """The time ran out before a proof."""


class _Search:
    """One run. Unless it is stopped, it leaves the optimum in `best`, or None if there is none."""

    def __init__(self, problem: Problem, solver: Solver, time_limit: float | None) -> None:
        self.problem = problem
        self.solver = solver
        self.deadline = None if time_limit is None else time.monotonic() + time_limit
        self.best: np.ndarray | None = None
        self.best_gain = -np.inf

    def offer(self, chosen: np.ndarray) -> None:
        gain = self.problem.gains[chosen].sum() + self.problem.joint_score(chosen)
        if gain > self.best_gain and not len(self.problem.rows.broken(chosen)):
            self.best, self.best_gain = chosen, gain

    def price_and_branch(self) -> None:
        problem = self.problem
        indels, everything = problem.candidates.indels, len(problem.candidates)
        batch = _COLUMNS_PER_TOKEN * indels
        included = np.zeros(everything, dtype=bool)
        included[:indels] = included[self._most_promising(problem.gains, batch)] = True
        while True:
            columns = included.nonzero()[0]
            relaxed = self._run(self.solver.relax, columns)  # type: ignore[attr-defined]
            if relaxed.status == "infeasible":
                if len(columns) == everything:
                    return
                # The rows demand a losing edit. Those that they name are the likeliest.
                named = problem.rows.columns[
                    (problem.rows.weights < 0) & ~included[problem.rows.columns]
                ]
                included[
                    named[np.argsort(-problem.gains[named], kind="stable")[: len(columns)]]
                ] = True
                if len(named):
                    continue
                included[np.argsort(-problem.gains, kind="stable")[: 4 * len(columns)]] = True
                continue
            if relaxed.duals is None:
                self.branch(np.arange(everything))
                return
            total_price, surpluses = self._surpluses(relaxed.duals)
            bound = total_price + surpluses[surpluses > 0].sum()
            if bound <= self.best_gain + TOLERANCE:
                return
            wanted = self._most_promising(np.where(included, 0, surpluses), batch)
            if not len(wanted):
                break
            included[wanted] = True
        self.branch(columns)
        if bound > self.best_gain + TOLERANCE:
            hopeful = bound + np.minimum(surpluses, 0) > self.best_gain - TOLERANCE
            if (hopeful & ~included).any():
                hopeful[:indels] = True
                self.branch(hopeful.nonzero()[0])

    def branch(self, columns: np.ndarray) -> None:
        solution = self._run(self.solver.solve, columns)
        if solution.status == "stopped":
            raise _Stopped
        if solution.status == "optimal" and self.best is None:
            raise SolverError("the solver's answer is not a valid alignment")

    def _run(self, method: _Method, columns: np.ndarray) -> Solution:
        """Solve over these columns, and keep the result if it is an alignment."""
        seconds = None if self.deadline is None else self.deadline - time.monotonic()
        if seconds is not None and seconds <= 0:
            raise _Stopped
        program = self.problem.program(columns, self.problem.gains)
        solution = method(program, seconds)
        if solution.values is not None:
            used = solution.values > 0.5
            if ((program.matrix @ used)[: self.problem.candidates.indels] == 1).all():
                self.offer(columns[used[: len(columns)]])
        return solution

    def _surpluses(self, duals: np.ndarray) -> tuple[float, np.ndarray]:
        """The part of the bound that no candidate changes, and each candidate's surplus."""
        problem, rows = self.problem, self.problem.rows
        indels = problem.candidates.indels
        token_prices, row_prices, tie_prices = np.split(duals, [indels, indels + len(rows)])
        row_prices = np.maximum(row_prices, 0)
        surpluses = problem.gains - problem.candidates.token_sums(token_prices)
        np.subtract.at(surpluses, rows.columns, rows.weights * row_prices[rows.row_of])
        total = token_prices.sum() + row_prices @ rows.at_most
        if problem.terms:
            ties, tie_prices = problem.terms.ties, np.maximum(tie_prices, 0)
            link_prices = (tie_prices @ ties.of_links).reshape(problem.candidates.pair.shape)
            surpluses -= problem.candidates.link_sums(link_prices)
            term_surpluses = problem.terms.scores - tie_prices @ ties.of_terms
            total += tie_prices @ ties.at_most + term_surpluses.clip(0).sum()
        return total, surpluses

    def _most_promising(self, surpluses: np.ndarray, most: int) -> np.ndarray:
        """The matches with the largest surplus for each token that they take."""
        candidates = self.problem.candidates
        matches = (surpluses[candidates.indels :] > _WORTH_ADDING).nonzero()[0] + candidates.indels
        if len(matches) <= most:
            return matches
        density = surpluses[matches] / candidates.sizes_of(matches)
        return matches[np.argsort(-density, kind="stable")[:most]]
