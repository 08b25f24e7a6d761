"""Mapping a function over a stream in batches, with workers only where they pay."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, Generic, TypeVar

from manli.parallel.cores import count_jobs
from manli.parallel.workers import Workers

Item = TypeVar("Item")
Output = TypeVar("Output")
BatchFunction = Callable[[Any, list[Item]], Iterable[Output]]

ITEMS_PER_WORKER = 128
"""With fewer, a worker takes longer to start than it saves."""
PATIENCE_SECONDS = 6.0
"""A short input still goes to workers when the rest of it would take this long here."""


def ordered_map(
    function: BatchFunction[Item, Output],
    context: object,
    items: Iterable[Item],
    *,
    jobs: int | None = 1,
    scheduler: str | None = None,
    batch_size: int = 32,
    items_per_worker: int = ITEMS_PER_WORKER,
    loaded: bool = False,
) -> Generator[Output, None, None]:
    """Yield the results of ``function(context, batch)`` one by one, lazily and in order.

    If `items` raises, the results of the items before it come first. Workers end when the
    generator does, or is closed. `loaded` is as for Workers. If `function` is a generator, then
    in one job each result is passed on as it comes, and an interruption loses none.
    """
    supply, jobs = _Supply(items), count_jobs(jobs)
    return _results(
        function, context, supply, jobs, scheduler, batch_size, items_per_worker, loaded
    )


class _Supply(Generic[Item]):
    """Items that can be counted ahead, and whose failure waits for its turn."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._items: Iterator[Item] | None = iter(items)
        self._ahead: deque[Item] = deque()
        self._failure: Exception | None = None

    def count(self, most: int) -> int:
        while self._items is not None and len(self._ahead) < most:
            try:
                self._ahead.append(next(self._items))
            except StopIteration:
                self._items = None
            except Exception as error:
                self._items, self._failure = None, error
        return min(most, len(self._ahead))

    def batches(self, size: int, *, first: int | None = None) -> Iterator[list[Item]]:
        """Sizes double from `first`, so that the first result need not wait for a full batch."""
        step = first or size
        while count := self.count(step):
            yield [self._ahead.popleft() for _ in range(count)]
            step = min(2 * step, size)
        if self._failure is not None:
            raise self._failure


def _results(
    function: BatchFunction[Item, Output],
    context: object,
    supply: _Supply[Item],
    jobs: int,
    scheduler: str | None,
    size: int,
    per_worker: int,
    loaded: bool,
) -> Generator[Output, None, None]:
    if scheduler is None and jobs > 1:
        enough = jobs * per_worker
        if (worthwhile := supply.count(enough) // per_worker) > 1:
            jobs = worthwhile
        else:
            yield from _while_quick(function, context, supply, size, 2 * per_worker)
            left = supply.count(enough)
            jobs = max(1, min(jobs, left))
            size = max(1, min(size, left // (4 * jobs)))
    if scheduler is None and jobs == 1:
        for batch in supply.batches(size, first=1):
            yield from function(context, batch)
        return
    with Workers(context, jobs=jobs, scheduler=scheduler, loaded=loaded) as workers:
        batches = supply.batches(size, first=1 if loaded and scheduler is None else None)
        yield from chain.from_iterable(workers.stream(partial(_listed, function), batches))


def _listed(
    function: BatchFunction[Item, Output], context: object, batch: list[Item]
) -> list[Output]:
    return list(function(context, batch))


def _while_quick(
    function: BatchFunction[Item, Output],
    context: object,
    supply: _Supply[Item],
    size: int,
    most_items: int,
) -> Iterator[Output]:
    """Work through a short input in this process, until it proves to be slow."""
    done, seconds = 0, 0.0
    for number, batch in enumerate(supply.batches(size, first=1)):
        start = time.perf_counter()
        for result in function(context, batch):
            if number:  # The first batch also loads the models.
                done, seconds = done + 1, seconds + time.perf_counter() - start
            yield result
            start = time.perf_counter()
        left = supply.count(most_items)
        if seconds > PATIENCE_SECONDS / 10 and left * seconds > PATIENCE_SECONDS * done:
            return
