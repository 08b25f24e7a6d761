"""What one might write in place of the exact decoder, each made as good as we could make it."""

from dataclasses import dataclass, replace

import numpy as np

from manli.core.candidates import Candidates
from manli.core.program import TOLERANCE
from manli.decoders.anneal import Annealer
from manli.decoders.greedy import greedy_alignment
from manli.decoders.problem import Decoding, Problem
from manli.solvers.ortools_solver import OrToolsSolver


def greedy(problem: Problem) -> Decoding:
    """By gain, which reaches more optima on development data than by gain for each token."""
    gaining = np.flatnonzero(problem.gains > 0)
    by_gain = replace(problem)
    vars(by_gain)["gains"] = problem.gains.copy()
    by_gain.gains[gaining] *= problem.candidates.sizes_of(gaining)
    chosen = greedy_alignment(by_gain)
    nothing = np.arange(problem.candidates.indels)
    return problem.decoding(nothing if chosen is None else chosen, optimal=False)


class _DualSimplex(OrToolsSolver):
    """The fastest of six settings on whole programs of MSR dev. HiGHS was no faster than GLOP."""

    glop_settings = OrToolsSolver.glop_settings + " use_dual_simplex:true"


def unpruned(problem: Problem) -> Decoding:
    """Every candidate. GLOP solves the relaxation, and SCIP branches only if that is fractional."""
    solver = _DualSimplex()
    program = problem.program(np.arange(len(problem.candidates)), problem.gains)
    values = solver.relax(program, None).values
    if values is None or np.abs(values - values.round()).max() > TOLERANCE:
        values = solver.solve(program, None).values
    assert values is not None
    return problem.decoding(np.flatnonzero(values[: len(problem.candidates)] > 0.5), optimal=True)


@dataclass(frozen=True)
class TunedAnnealer:
    """MANLI's search, but shorter, and over only the single links and the best few phrases.

    The settings were chosen on development data. The rows may name only DEL and INS candidates.
    """

    phrases_per_token: float = 3.0
    iterations_per_token: float = 0.5
    temperature_unit: float = 0.002

    def __call__(self, problem: Problem) -> Decoding:
        every, indels = problem.candidates, problem.candidates.indels
        gains = problem.gains[indels:]
        count = min(int(self.phrases_per_token * indels), len(gains) - 1)
        best = np.argpartition(-gains, count)[:count] + indels
        few = Candidates(every.pair, every.boxes_of(best), every.max_phrase, grid=1)
        numbers = np.concatenate(
            [np.arange(indels), every.find(few.boxes_of(np.arange(indels, len(few))))]
        )
        annealer = Annealer(0, 5 + int(self.iterations_per_token * indels), self.temperature_unit)
        found = annealer(Problem(few, problem.scores[numbers], problem.rows))
        return problem.decoding(np.sort(numbers[found.chosen]), optimal=False)
