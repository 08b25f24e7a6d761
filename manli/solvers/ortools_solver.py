"""OR-Tools: GLOP for relaxations, and SCIP where branching is needed."""

import math
import warnings
from functools import cache, partial
from importlib import import_module
from typing import Any

import numpy as np

from manli.core.program import Program, Solution
from manli.errors import ResourceError, SolverError
from manli.solvers.interrupting import run_interruptibly

_SCIP_SETTINGS = "limits/gap = 0\nlimits/absgap = 0\nmisc/catchctrlc = FALSE"
_TERMS_WORTH_A_THREAD = 5000
"""A relaxation with fewer is over before anyone could interrupt it."""
_ENDLESS_SECONDS = 1e9


@cache
def _helper() -> Any:
    try:
        # The layer under model_builder, which would import pandas.
        from ortools.linear_solver.python import model_builder_helper
    except ImportError as error:
        raise ResourceError(
            "cannot load OR-Tools, which cannot share a process with highspy; "
            f"use --solver pulp or leave highspy unimported ({str(error)[:120]})"
        ) from error
    return model_builder_helper


@cache
def _pywraplp() -> Any:
    """The older interface, since only through it does SCIP stop when it is asked to."""
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        return import_module("ortools.linear_solver.pywraplp")


class OrToolsSolver:
    # Our programs are so small and well scaled that preparing them costs more than solving them.
    glop_settings = "use_preprocessing:false use_scaling:false"

    def relax(self, program: Program, seconds: float | None) -> Solution:
        helper, model = _helper(), _model(program, integer=False)
        solver = helper.ModelSolverHelper("glop")
        solver.set_solver_specific_parameters(self.glop_settings)
        if seconds is not None:
            solver.set_time_limit_in_seconds(seconds)
        if program.matrix.nnz < _TERMS_WORTH_A_THREAD:
            solver.solve(model)
        else:
            run_interruptibly(partial(solver.solve, model), solver.interrupt_solve)
        if solver.status() == helper.SolveStatus.OPTIMAL:
            return Solution("optimal", solver.variable_values(), solver.dual_values())
        if solver.status() == helper.SolveStatus.INFEASIBLE:
            return Solution("infeasible")
        return Solution("stopped", solver.variable_values() if solver.has_solution() else None)

    def solve(self, program: Program, seconds: float | None) -> Solution:
        model = _helper().to_mpmodel_proto(_model(program, integer=True))
        solver = _pywraplp().Solver.CreateSolver("SCIP")
        if complaint := solver.LoadModelFromProto(model):
            raise SolverError(f"OR-Tools refused the program: {complaint}")
        solver.SetSolverSpecificParametersAsString(_SCIP_SETTINGS)
        if seconds is not None and seconds < _ENDLESS_SECONDS:
            # In milliseconds, of which 0 would mean no limit.
            solver.SetTimeLimit(max(1, math.ceil(1000 * seconds)))
        status = run_interruptibly(solver.Solve, solver.InterruptSolve)
        if status == solver.INFEASIBLE:
            return Solution("infeasible")
        if status != solver.OPTIMAL and seconds is None:
            raise SolverError(f"OR-Tools failed, with status {status}")
        if status not in (solver.OPTIMAL, solver.FEASIBLE):
            return Solution("stopped")
        values = np.array([variable.solution_value() for variable in solver.variables()])
        return Solution("optimal" if status == solver.OPTIMAL else "stopped", values)


def _model(program: Program, *, integer: bool) -> Any:
    model, size = _helper().ModelBuilderHelper(), len(program.objective)
    model.fill_model_from_sparse_data(
        np.zeros(size),
        np.full(size, 1.0 if integer else np.inf),
        program.objective,
        program.lower,
        program.upper,
        program.matrix,
    )
    model.set_maximize(True)
    for column in range(size if integer else 0):
        model.set_var_integrality(column, True)
    return model
