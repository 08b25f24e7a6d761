import numpy as np
import pytest
from hypothesis import given, settings
from small_problems import (
    CONSTRAINT_SETS,
    assert_valid,
    enumerate_alignments,
    random_problem,
    seeds,
)

from manli.core.program import Row, Solution
from manli.decoders.anneal import Annealer
from manli.decoders.exact import ExactDecoder
from manli.decoders.problem import Problem
from manli.solvers.ortools_solver import OrToolsSolver
from manli.solvers.pulp_solver import PulpSolver

DECODERS = {
    "default": ExactDecoder(OrToolsSolver()),
    "ortools": ExactDecoder(OrToolsSolver(), presolve=False),
    "pulp": ExactDecoder(PulpSolver(), presolve=False),
}
each_constraint_set = pytest.mark.parametrize("constraints", CONSTRAINT_SETS, ids="+".join)


def assert_reaches_the_optimum(decoder, problem, constraints):
    decoding = decoder(problem)
    assert_valid(problem, decoding, constraints)
    assert decoding.optimal
    assert decoding.score == pytest.approx(
        enumerate_alignments(problem, constraints)[0][0], abs=1e-5
    )


@each_constraint_set
@pytest.mark.parametrize("solver", DECODERS)
@settings(max_examples=25)
@given(seed=seeds)
def test_both_back_ends_agree_with_enumeration(solver, constraints, seed):
    problem = random_problem(seed, constraints)
    assert_reaches_the_optimum(DECODERS[solver], problem, constraints)


@each_constraint_set
@pytest.mark.parametrize("solver", DECODERS)
def test_a_fractional_relaxation_is_branched_on(solver, constraints):
    checked = 0
    for seed in range(400):
        problem = random_problem(seed, constraints, least=3)
        relaxed = OrToolsSolver().relax(problem.whole_program(), None).values
        if np.abs(relaxed - relaxed.round()).max() > 0.1:
            assert_reaches_the_optimum(DECODERS[solver], problem, constraints)
            if (checked := checked + 1) == 6:
                return
    pytest.fail("too few fractional relaxations were found")


@each_constraint_set
@settings(max_examples=12)
@given(seed=seeds)
def test_pruning_never_changes_the_optimal_score(constraints, seed):
    problem = random_problem(seed, constraints, least=5, most=8)
    pruned, whole = (ExactDecoder(OrToolsSolver(), prune=p)(problem) for p in (True, False))
    assert_valid(problem, pruned, constraints)
    assert pruned.score == pytest.approx(whole.score, abs=1e-5)


@each_constraint_set
@given(seed=seeds)
def test_annealing_is_valid_seeded_and_never_above_the_optimum(constraints, seed):
    problem = random_problem(seed, constraints, most=6)
    found = Annealer(seed)(problem)
    assert_valid(problem, found, constraints)
    assert not found.optimal
    assert found.score <= ExactDecoder(OrToolsSolver())(problem).score + 1e-6
    assert found.chosen.tolist() == Annealer(seed)(problem).chosen.tolist()


def test_annealing_finds_most_small_optima_at_any_scale_of_the_weights():
    reached = 0
    for seed in range(30):
        small = random_problem(seed, ("modifier",), least=2)
        scaled = (Problem(small.candidates, scale * small.scores, small.rows) for scale in (1, 128))
        found, large = map(Annealer(), scaled)
        assert found.chosen.tolist() == large.chosen.tolist()
        reached += found.score == pytest.approx(enumerate_alignments(small, ("modifier",))[0][0])
    assert reached >= 20


@given(seed=seeds)
def test_a_time_limit_gives_a_valid_alignment_that_is_not_called_optimal(seed):
    problem = random_problem(seed, CONSTRAINT_SETS[-1], least=2, most=7)
    found = ExactDecoder(OrToolsSolver(), time_limit=0, presolve=False)(problem)
    assert_valid(problem, found, CONSTRAINT_SETS[-1])
    assert not found.optimal


def test_a_solver_that_stops_early_proves_nothing():
    class Hasty:
        def solve(self, program, seconds):
            return Solution("stopped", OrToolsSolver().solve(program, None).values)

    problem = random_problem(1, least=3)
    found = ExactDecoder(Hasty(), time_limit=60, presolve=False)(problem)
    assert not found.optimal
    assert found.score == pytest.approx(enumerate_alignments(problem)[0][0])


@pytest.mark.parametrize("solver", DECODERS)
def test_ties_break_the_same_way_each_time(solver):
    small = random_problem(3, least=4)
    problem = Problem(small.candidates, small.candidates.areas.clip(0, 1) * 1.0, small.rows)
    assert len({tuple(DECODERS[solver](problem).chosen) for _ in range(4)}) == 1


@pytest.mark.parametrize("solver", DECODERS)
def test_rows_that_no_alignment_obeys_give_none(solver):
    problem = random_problem(0, least=3).with_rows(Row("on", [0], -1, -1), Row("off", [0]))
    assert DECODERS[solver](problem) is None
