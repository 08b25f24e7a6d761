"""OR-Tools: GLOP for relaxations, and SCIP where branching is needed."""

from functools import cache
from typing import Any

import numpy as np

from manli.core.program import Program, Solution
from manli.errors import ResourceError, SolverError

# Our programs are so small and well scaled that preparing them costs more than solving them.
_GLOP_SETTINGS = "use_preprocessing:false use_scaling:false"
_SCIP_SETTINGS = "limits/gap = 0\nlimits/absgap = 0\nmisc/catchctrlc = FALSE"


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


class OrToolsSolver:
    def relax(self, program: Program, seconds: float | None) -> Solution:
        return _run(program, seconds, integer=False)

    def solve(self, program: Program, seconds: float | None) -> Solution:
        return _run(program, seconds, integer=True)


def _run(program: Program, seconds: float | None, *, integer: bool) -> Solution:
    helper, size = _helper(), len(program.objective)
    model = helper.ModelBuilderHelper()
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
    solver = helper.ModelSolverHelper("scip" if integer else "glop")
    solver.set_solver_specific_parameters(_SCIP_SETTINGS if integer else _GLOP_SETTINGS)
    if seconds is not None:
        solver.set_time_limit_in_seconds(seconds)
    solver.solve(model)
    status = solver.status()
    if status == helper.SolveStatus.OPTIMAL:
        duals = None if integer else solver.dual_values()
        return Solution("optimal", solver.variable_values(), duals)
    if status == helper.SolveStatus.INFEASIBLE:
        return Solution("infeasible")
    if seconds is None and integer:
        raise SolverError(f"OR-Tools failed: {status.name} {solver.status_string()}".strip())
    return Solution("stopped", solver.variable_values() if solver.has_solution() else None)
