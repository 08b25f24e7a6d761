"""One pair's whole integer program as an LP file, with names that a person can read."""

import os
import re

import numpy as np

from manli._util.files import replace_file
from manli.decoders.problem import Problem
from manli.errors import InputError
from manli.solvers.pulp_solver import write_lp


def write_problem(problem: Problem, path: str | os.PathLike[str]) -> None:
    n, m = problem.candidates.pair.shape
    if not n + m:
        raise InputError("two empty texts have no program to write")
    columns = [f"del_{i}" for i in range(n)] + [f"ins_{j}" for j in range(m)]
    for match in problem.candidates.parts_of(np.arange(n + m, len(problem.candidates))):
        sides = ("_and_".join(f"{start}_{end}" for start, end in parts) for parts in match)
        columns.append("link_{}_{}".format(*sides))
    columns += [
        "joint_{}_links_{}_{}_and_{}_{}".format(number, *divmod(first, m), *divmod(second, m))
        for number, (first, second) in enumerate(problem.terms.links.tolist())
    ]
    rows = [f"source_{i}" for i in range(n)] + [f"target_{j}" for j in range(m)]
    rows += [
        f"row_{number}_{re.sub('[^A-Za-z0-9]+', '_', row.name)[:40]}"
        for number, row in enumerate(problem.rows.rows)
    ]
    program = problem.whole_program()
    rows += [f"tie_{number}" for number in range(len(program.upper) - len(rows))]
    with replace_file(path) as draft:
        write_lp(program, str(draft), columns, rows)
