"""Matrix products whose rounding does not depend on the number of cores or jobs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy  # noqa: F401  The controller finds only the libraries that are loaded.
from threadpoolctl import ThreadpoolController

# The number of BLAS threads is global.
_lock = threading.RLock()


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def one_thread() -> Iterator[None]:
    with _lock, _controller().limit(limits=1):
        yield
