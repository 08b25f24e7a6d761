"""Worker processes on this machine.

They come from joblib's executor and not from ``joblib.Parallel``, which runs ahead of a slow
consumer without bound and leaves its processes behind for reuse.
"""

import gc
import os
import shutil
import signal
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager, nullcontext
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any

from joblib.externals import loky

from manli.errors import ResourceError
from manli.parallel.context import PackedContext, pack
from manli.parallel.cores import THREAD_VARIABLES, mark_as_worker

_UNFINISHED_PER_WORKER = 2
"""No more than loky's queue to the workers holds, so that `close` need not wait for any."""
_SECONDS_TO_QUEUE = 1

_context: PackedContext


class LocalPool:
    def __init__(self, context: object, size: int) -> None:
        self.size = size
        packed = pack(context)
        # A file, since a pipe would make each worker wait for the one before to start.
        try:
            self._folder = tempfile.TemporaryDirectory(prefix="manli-", ignore_cleanup_errors=True)
            path = Path(self._folder.name, "context")
            path.write_bytes(packed)
            self._executor = loky.ProcessPoolExecutor(
                size,
                initializer=_start_worker,
                initargs=(path, os.getpid()),
                env=dict.fromkeys(THREAD_VARIABLES, "1") | _parser_environment(),
            )
        except OSError as error:
            raise ResourceError(
                f"cannot start worker processes ({error.strerror or error}); use --jobs 1"
            ) from error
        self._started = False
        self._unfinished: set[Future[Any]] = set()
        # loky replaces a worker that a long pair has made grow. No work is lost by that.
        warnings.filterwarnings("ignore", "A worker stopped while", UserWarning, "joblib.*loky")

    def submit(self, function: Callable[[Any, Any], Any], task: object) -> Future[Any]:
        if len(self._unfinished) >= _UNFINISHED_PER_WORKER * self.size:
            self._unfinished = wait(self._unfinished, return_when=FIRST_COMPLETED).not_done
        with _reporting_deaths(), nullcontext() if self._started else _interrupts_blocked():
            self._started = True
            future = self._executor.submit(_run, function, task)
            self._unfinished.add(future)
        return future

    def result(self, future: Future[Any]) -> Any:
        with _reporting_deaths():
            return future.result()

    def close(self) -> None:
        try:
            # Killing the workers trips loky over any task that it has not yet queued for them.
            deadline = time.monotonic() + _SECONDS_TO_QUEUE
            for future in self._unfinished:
                while not (future.running() or future.done()) and time.monotonic() < deadline:
                    time.sleep(0.001)
            self._executor.shutdown(kill_workers=True)
        finally:
            self._folder.cleanup()


def _parser_environment() -> dict[str, str]:
    return {"MANLI_HIDE_TORCH": os.environ.get("MANLI_HIDE_TORCH", "1")}


@contextmanager
def _reporting_deaths() -> Iterator[None]:
    try:
        yield
    except loky.process_executor.TerminatedWorkerError as error:
        raise ResourceError(
            "a worker process was killed, perhaps for lack of memory; try fewer --jobs"
        ) from error


@contextmanager
def _interrupts_blocked() -> Iterator[None]:
    """Processes started meanwhile inherit the block, so Ctrl-C spares them even as they start."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Starting it later would lift the block.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(path: Path, parent: int) -> None:
    global _context
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    mark_as_worker()
    _context = PackedContext(path.read_bytes)
    threading.Thread(target=_end_with_parent, args=(parent, path.parent), daemon=True).start()


def _end_with_parent(parent: int, folder: Path) -> None:
    # On Windows the id never changes, and a launcher may stand between us and the parent.
    while os.name == "nt" or os.getppid() == parent:
        time.sleep(0.25)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(1)


_warm = False


def _run(function: Callable[[Any, Any], Any], task: object) -> Any:
    global _warm
    if _warm:
        return function(_context.get(), task)
    # The first task loads the libraries and models. They stay, so collecting them is wasted time.
    gc.disable()
    try:
        return function(_context.get(), task)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()
        _warm = True
