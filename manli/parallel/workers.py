"""One interface to this process, local workers and a cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from typing import Any, Protocol, Self, TypeVar

from manli.errors import ResourceError
from manli.parallel.cores import count_jobs

Task = TypeVar("Task")
Output = TypeVar("Output")

# Enough that a worker rarely idles while the oldest task, on another worker, holds up the rest.
_TASKS_PER_WORKER = 4


class Pool(Protocol):
    size: int

    def submit(self, function: Callable[[Any, Any], Any], task: object) -> Any:
        """A future, of which only `done` may be asked."""

    def result(self, future: Any) -> Any: ...

    def close(self) -> None: ...


class Workers:
    """Runs ``function(context, task)``, with the context sent to each worker only once.

    Workers start with the first task and end with the ``with`` block. One job means this process.
    If the context is `loaded`, so that it needs no time to start here, this process is one job.
    """

    def __init__(
        self,
        context: object,
        *,
        jobs: int | None = 1,
        scheduler: str | None = None,
        loaded: bool = False,
    ) -> None:
        self._context = context
        self._jobs = count_jobs(jobs)
        self._scheduler = scheduler
        self._loaded = loaded
        self._pool: Pool | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            pool.close()

    def map(self, function: Callable[[Any, Task], Output], tasks: Iterable[Task]) -> list[Output]:
        """The first call starts no more local workers than it has tasks."""
        tasks = list(tasks)
        jobs = min(self._jobs, len(tasks))
        return list(self._results(function, iter(tasks), jobs))

    def stream(
        self, function: Callable[[Any, Task], Output], tasks: Iterable[Task]
    ) -> Iterator[Output]:
        """Like `map`, but only a few tasks are taken ahead of the result that is asked for."""
        return self._results(function, iter(tasks), self._jobs)

    def _results(
        self, function: Callable[[Any, Task], Output], tasks: Iterator[Task], jobs: int
    ) -> Iterator[Output]:
        if self._pool is None:
            self._pool = self._start(jobs)
        if self._pool is None:
            return (function(self._context, task) for task in tasks)
        return _in_order(self._pool, function, tasks)

    def _start(self, jobs: int) -> Pool | None:
        if self._scheduler is not None:
            if find_spec("distributed") is None:
                raise ResourceError("--scheduler needs Dask; install manli's `cluster` extra")
            from manli.parallel.cluster import ClusterPool

            return ClusterPool(self._context, self._scheduler)
        if jobs > 1:
            from manli.parallel.local import LocalPool
            from manli.parallel.sharing import SharingPool

            return (SharingPool if self._loaded else LocalPool)(self._context, jobs)
        return None


def _in_order(
    pool: Pool, function: Callable[[Any, Task], Output], tasks: Iterator[Task]
) -> Iterator[Output]:
    pending: deque[Any] = deque()
    failure = None
    while True:
        try:
            task = next(tasks)
        except StopIteration:
            break
        except Exception as error:  # Such as a bad row. The rows before it are still due.
            failure = error
            break
        pending.append(pool.submit(function, task))
        while pending and (pending[0].done() or len(pending) >= _TASKS_PER_WORKER * pool.size):
            yield pool.result(pending.popleft())
    while pending:
        yield pool.result(pending.popleft())
    if failure is not None:
        raise failure
