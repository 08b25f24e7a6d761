"""This process as one of the workers, for when it has its models loaded and they have not."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from manli.parallel.local import LocalPool

# One to work on, and one that lasts until this process is back from its own task.
_TASKS_PER_WORKER = 2


class SharingPool:
    """Does a task here unless a worker is ready for it, so no result waits for one to start."""

    def __init__(self, context: object, size: int) -> None:
        self.size = size
        self._context = context
        self._others = LocalPool(context, size - 1)
        self._trials: list[Future[Any]] = []
        self._away: list[Future[Any]] = []

    def submit(self, function: Callable[[Any, Any], Any], task: object) -> Future[Any]:
        if not self._trials:
            # Workers load their models on copies of the first task.
            self._trials = [self._others.submit(function, task) for _ in range(self._others.size)]
        ready = [self._others.result(trial) for trial in self._trials if trial.done()]
        self._away = [future for future in self._away if not future.done()]
        if len(self._away) < _TASKS_PER_WORKER * len(ready):
            self._away.append(self._others.submit(function, task))
            return self._away[-1]
        here: Future[Any] = Future()
        try:
            here.set_result(function(self._context, task))
        except Exception as error:  # The results of earlier tasks are still due.
            here.set_exception(error)
        return here

    def result(self, future: Future[Any]) -> Any:
        return self._others.result(future)

    def close(self) -> None:
        self._others.close()
