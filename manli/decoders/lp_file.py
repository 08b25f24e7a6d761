"""One pair's whole integer program as an LP file, with names that a person can read."""

import os
import re

from manli._util.files import replace_file
from manli.decoders.problem import Problem
from manli.errors import InputError
from manli.solvers.pulp_solver import write_lp


def write_problem(problem: Problem, path: str | os.PathLike[str]) -> None:
    n, m = problem.candidates.pair.shape
    if not n + m:
        raise InputError("two empty texts have no program to write")
    columns = [f"del_{i}" for i in range(n)] + [f"ins_{j}" for j in range(m)]
    columns += ["link_{}_{}_{}_{}".format(*box) for box in problem.candidates.boxes.tolist()]
    rows = [f"source_{i}" for i in range(n)] + [f"target_{j}" for j in range(m)]
    rows += [
        f"row_{number}_{re.sub('[^A-Za-z0-9]+', '_', row.name)[:40]}"
        for number, row in enumerate(problem.rows.rows)
    ]
    with replace_file(path) as draft:
        write_lp(problem.whole_program(), str(draft), columns, rows)
