"""Every back end that is installed, run into its time limit and interrupted."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import replace

import numpy as np
import psutil
import pytest
from hard_program import hard_program
from scipy.sparse import csr_matrix

from manli.errors import ResourceError
from manli.solvers import Program
from manli.solvers.ortools_solver import OrToolsSolver
from manli.solvers.pulp_solver import PulpSolver

posix = pytest.mark.skipif(os.name != "posix", reason="sends signals")

# Any two of three exclude each other, so the relaxation is fractional.
TRIANGLE = Program(
    np.array([2.0, 3.0, 2.0]), csr_matrix(1 - np.eye(3)), np.full(3, -np.inf), np.ones(3)
)


@pytest.fixture(params=["ortools", "CBC", "COIN_CMD", "GLPK_CMD", "HiGHS_CMD", "SCIP_CMD"])
def solver(request):
    try:
        return OrToolsSolver() if request.param == "ortools" else PulpSolver(request.param)
    except ResourceError:
        pytest.skip(f"{request.param} is not installed")


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The working folder, which is also the one for temporary files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", None)
    return tmp_path


@pytest.mark.parametrize("seconds", [None, 59.5, float("inf")])
def test_with_time_enough_the_verdict_is_proved(solver, seconds, scratch):
    found = solver.solve(TRIANGLE, seconds)
    assert (found.status, found.values.round().tolist()) == ("optimal", [0, 1, 0])
    assert solver.solve(replace(TRIANGLE, lower=np.ones(3)), seconds).status == "infeasible"
    assert not list(scratch.iterdir())


@pytest.mark.parametrize("seconds", [1e-5, 0.002, 0.3])
def test_out_of_time_nothing_is_proved(solver, seconds):
    program = hard_program()
    found = solver.solve(program, seconds)
    assert found.status == "stopped"
    if found.values is not None:
        assert np.allclose(program.matrix @ found.values.round(), program.upper)


def test_the_temporary_folder_may_have_a_space(solver, scratch, monkeypatch):
    (scratch / "my files").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch / "my files"))
    assert solver.solve(TRIANGLE, None).status == "optimal"


def signal_soon(number):
    timer = threading.Timer(0.5, os.kill, (os.getpid(), number))
    timer.start()
    return timer


@pytest.fixture
def ctrl_c():
    """A test run started in the background ignores it."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def solver_threads():
    return [thread for thread in threading.enumerate() if thread.name == "manli-solver"]


@posix
def test_an_interrupted_solver_stops_and_leaves_nothing(solver, scratch, ctrl_c):
    solver.solve(TRIANGLE, None)
    children, start = set(psutil.Process().children()), time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        signal_soon(signal.SIGINT)
        solver.solve(hard_program(), 60)
    for thread in solver_threads():
        thread.join()
    assert time.monotonic() - start < 60, "only the time limit stopped it"
    assert set(psutil.Process().children()) <= children
    assert not list(scratch.iterdir())


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_command_that_is_stopped_in_the_solver_keeps_every_pair_before(
    run, tmp_path, monkeypatch, ctrl_c, number
):
    returned = []

    def stuck_on_the_long_pair(self, program, seconds):
        if program.matrix.shape[0] < 40:
            return OrToolsSolver().relax(program, seconds)
        signal_soon(number)
        returned.append(OrToolsSolver().solve(hard_program(), 60))

    monkeypatch.setattr("manli.solvers.pulp_solver.PulpSolver.relax", stuck_on_the_long_pair)
    lines = ["Ann left. ||| Ann went."] * 5 + [f"{'dogs bark ' * 12} ||| {'dogs howl ' * 11}"]
    (tmp_path / "in.txt").write_text("\n".join(lines))
    status, _, err = run("decode in.txt --model classic --solver pulp -o out.jsonl")
    assert (status, returned) == (128 + number, [])
    assert "5 rows finished" in err
    assert len((tmp_path / "out.partial.jsonl").read_text().splitlines()) == 5


ENDLESS_PLUGIN = """
import hashlib

class Solver:
    def solve(self, program, seconds):
        print("solving", flush=True)
        hashlib.pbkdf2_hmac("sha512", b"", b"", 2_000_000_000)  # Compiled, and deaf to signals.
"""


@posix
def test_a_command_ends_though_a_plugins_solver_does_not(tmp_path):
    (tmp_path / "endless.py").write_text(ENDLESS_PLUGIN)
    (about := tmp_path / "endless-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: endless\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[manli.solvers]\nendless = endless:Solver\n")
    options = ["decode", "--model", "classic", "--solver", "endless", "--pair", "dog", "hound"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-m", "manli", *options], cwd=tmp_path, **pipes
    ) as command:
        try:
            assert command.stdout.readline() == "solving\n"
            time.sleep(0.2)
            command.terminate()
            assert command.communicate(timeout=60) == ("", "manli-decode: interrupted\n")
        finally:
            command.kill()
    assert command.returncode == 128 + signal.SIGTERM
