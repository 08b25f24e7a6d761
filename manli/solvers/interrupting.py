"""Answering Ctrl-C while a solver runs.

Python handles a signal only in the main thread, and only between its own instructions. So compiled
code runs in another thread, while the main one waits.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, TypeVar

Output = TypeVar("Output")

_THREAD_NAME = "manli-solver"
_POLL_SECONDS = 0.05
_SECONDS_TO_STOP = 0.5
"""A solver that has not stopped by then is left to finish alone, or to end with the process."""


def run_interruptibly(work: Callable[[], Output], stop: Callable[[], object] | None) -> Output:
    """Return ``work()``. If a signal's handler raises meanwhile, `stop` asks the work to end."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    outcome: Future[Output] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    try:
        threading.Thread(target=run, name=_THREAD_NAME, daemon=True).start()
        # An endless wait would miss a signal that the system gave to another thread.
        while not wait([outcome], _POLL_SECONDS).done:
            pass
    except BaseException:
        deadline = time.monotonic() + _SECONDS_TO_STOP
        # More than once, since a solver forgets a request that comes before it has begun.
        while stop and not outcome.done() and time.monotonic() < deadline:
            stop()
            wait([outcome], _POLL_SECONDS)
        raise
    return outcome.result()


class Interruptible:
    """A plugin's solver, which we cannot ask to stop, but need not wait for."""

    def __init__(self, solver: Any) -> None:
        self._solver = solver

    def __getattr__(self, name: str) -> Any:
        """`solve`, and `relax` if the solver has it."""
        if name not in ("solve", "relax"):
            raise AttributeError(name)
        method = getattr(self._solver, name)
        return lambda *given: run_interruptibly(partial(method, *given), None)


def is_solver_running() -> bool:
    """After an interruption: whether a solver was left to finish alone."""
    return any(thread.name == _THREAD_NAME for thread in threading.enumerate())
