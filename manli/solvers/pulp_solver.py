"""PuLP, versions 3 and 4: CBC or any other solver that it finds, and LP files."""

import math
import os
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from manli.core.program import Program, Solution, Status
from manli.errors import ResourceError, SolverError, unknown_name
from manli.solvers.interrupting import run_interruptibly

_IMPORTING = threading.Lock()
_GLPK_MOST_SECONDS = 2_000_000
_TRUSTED_SHARE = {"optimal": 1.0, "infeasible": 0.5, "stopped": 0.0}
"""How much of the time limit may have passed for a verdict to count as a proof.

Out of time, GLPK's best so far comes as optimal, and CBC may say infeasible, even a little early.
"""


def _import_pulp(*, with_highs: bool = False) -> Any:
    """PuLP imports highspy if it can, after which OR-Tools cannot load. Hide it unless wanted."""
    with _IMPORTING:
        hide = not with_highs and "highspy" not in sys.modules
        if hide:
            sys.modules["highspy"] = None  # type: ignore[assignment]
        try:
            import pulp
        finally:
            if hide:
                del sys.modules["highspy"]
    return pulp


@dataclass(frozen=True)
class PulpSolver:
    name: str = "CBC"
    """CBC, or one of the names of ``pulp.listSolvers()``."""

    def __post_init__(self) -> None:
        if not self._backend(None).available():
            raise ResourceError(f"PuLP cannot find the solver {self.name}; install it first")

    def relax(self, program: Program, seconds: float | None) -> Solution:
        return self._run(program, seconds, integer=False)

    def solve(self, program: Program, seconds: float | None) -> Solution:
        return self._run(program, seconds, integer=True)

    def _backend(self, seconds: float | None) -> Any:
        pulp = _import_pulp(with_highs=self.name.upper() == "HIGHS")
        known = {name.upper(): name for name in pulp.listSolvers()}
        known["CBC"] = known.get("PULP_CBC_CMD", "COIN_CMD")
        if self.name.upper() not in known:
            raise unknown_name("PuLP solver", self.name, ["CBC", *pulp.listSolvers()])
        if seconds == math.inf:
            seconds = None
        elif seconds is not None and "GLPK" in self.name.upper():
            seconds = max(1, math.ceil(min(seconds, _GLPK_MOST_SECONDS)))  # Only whole ones.
        settings = {"msg": False, "timeLimit": seconds}
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            try:
                # Many solvers stop near the optimum unless told otherwise.
                return pulp.getSolver(known[self.name.upper()], **settings, gapRel=0)
            except TypeError:
                return pulp.getSolver(known[self.name.upper()], **settings)

    def _run(self, program: Program, seconds: float | None, *, integer: bool) -> Solution:
        backend = self._backend(seconds)
        pulp = _import_pulp()
        # Minimising, since solvers disagree about the sign of a maximum's duals.
        model, variables, rows = _model(pulp, program, integer=integer, sign=-1)
        start = time.monotonic()
        try:
            status, has_values = _outcome(pulp, model, _solve(model, backend))
        except Exception as error:  # PuLP also trips over the log of a solver that was cut short.
            if seconds is None or time.monotonic() - start < seconds:
                raise SolverError(f"the PuLP solver {self.name} failed: {error}") from error
            return Solution("stopped")
        if seconds is not None and time.monotonic() - start >= _TRUSTED_SHARE[status] * seconds:
            status = "stopped"
        if status == "stopped" and integer and seconds is None:
            raise SolverError(f"the PuLP solver {self.name} stopped without an answer")
        if not has_values:
            return Solution(status)
        values = np.array([variable.varValue or 0.0 for variable in variables])
        prices = [] if integer or status != "optimal" else [row.pi for row in rows]
        return Solution(status, values, None if None in prices or not prices else -np.array(prices))


def _solve(model: Any, backend: Any) -> Any:
    """Solve so that an interruption is answered, and leaves no process or file behind."""
    if not hasattr(backend, "tmpDir"):  # A library, and not a program.
        return run_interruptibly(lambda: model.solve(backend), _stopper(backend))
    with _folder_without_spaces() as backend.tmpDir:
        try:
            return model.solve(backend)
        except BaseException as error:
            # PuLP lets the program run on, and has it only in a local variable.
            for frame, _ in traceback.walk_tb(error.__traceback__):
                for value in frame.f_locals.values():
                    if isinstance(value, subprocess.Popen):
                        value.kill()
                        value.wait()
            raise


def _stopper(backend: Any) -> Callable[[], None] | None:
    """Of the solvers that are libraries, we know how to stop HiGHS: it asks now and then."""
    if backend.name != "HiGHS":
        return None
    import highspy

    occasions = highspy.cb.HighsCallbackType
    stopped = threading.Event()

    def answer(occasion: int, message: str, state: Any, reply: Any, data: None) -> None:
        reply.user_interrupt = stopped.is_set()

    backend.callbackTuple = answer, None
    backend.callbacksToActivate = [
        occasions.kCallbackMipInterrupt,
        occasions.kCallbackSimplexInterrupt,
    ]
    return stopped.set


@contextmanager
def _folder_without_spaces() -> Iterator[str]:
    """A temporary folder for a solver's files. PuLP splits its command line at white space."""
    parent = next(
        folder
        for folder in (tempfile.gettempdir(), "/tmp", os.curdir)
        if len(folder.split()) == 1 and (folder == os.curdir or os.access(folder, os.W_OK))
    )
    with tempfile.TemporaryDirectory(prefix="manli-", dir=parent) as absolute:
        yield os.path.join(parent, os.path.basename(absolute))


def _outcome(pulp: Any, model: Any, result: Any) -> tuple[Status, bool]:
    if hasattr(result, "has_solution"):
        name, has_values = result.status.name, result.has_solution
        # We allow no gap, so reaching the gap's limit is a proof.
        proved = name in ("Optimal", "GapLimit")
    else:
        # PuLP 3 calls a time-limited result "Optimal"; only the solution's status tells.
        name, has_values = pulp.LpStatus[result], model.sol_status > 0
        proved = model.sol_status == pulp.LpSolutionOptimal
    if name == "Infeasible":
        return "infeasible", False
    return "optimal" if proved else "stopped", has_values


def _model(
    pulp: Any,
    program: Program,
    *,
    integer: bool,
    sign: int,
    column_names: Sequence[str] = (),
    row_names: Sequence[str] = (),
) -> tuple[Any, list[Any], list[Any]]:
    height, width = program.matrix.shape
    model = pulp.LpProblem("alignment", pulp.LpMaximize if sign > 0 else pulp.LpMinimize)
    add_variable = getattr(model, "add_variable", pulp.LpVariable)
    expression = getattr(pulp.LpAffineExpression, "from_list", pulp.LpAffineExpression)
    domain = (0, 1, "Binary") if integer else (0, None, "Continuous")
    variables = [add_variable(name, *domain) for name in column_names or _numbered("x", width)]
    objective = (sign * program.objective).tolist()
    model.setObjective(expression(list(zip(variables, objective, strict=True))))
    matrix, rows = program.matrix, []
    for row, name in enumerate(row_names or _numbered("r", height)):
        terms = slice(matrix.indptr[row], matrix.indptr[row + 1])
        pairs = zip(matrix.indices[terms].tolist(), matrix.data[terms].tolist(), strict=True)
        # A row with no term cannot be written to a solver's file.
        total = expression([(variables[k], weight) for k, weight in pairs] or [(variables[0], 0)])
        upper = float(program.upper[row])
        constraint = total == upper if program.lower[row] == upper else total <= upper
        stored = model.addConstraint(constraint, name)
        rows.append(constraint if stored is None else stored)
    return model, variables, rows


def _numbered(letter: str, count: int) -> list[str]:
    return [f"{letter}{number}" for number in range(count)]


def write_lp(
    program: Program, path: str, column_names: Sequence[str], row_names: Sequence[str]
) -> None:
    model, _, _ = _model(
        _import_pulp(),
        program,
        integer=True,
        sign=1,
        column_names=column_names,
        row_names=row_names,
    )
    model.writeLP(path)
