"""Tasks for the tests of workers, which must be able to import them."""

import os
import signal
import time
import uuid

import numpy  # noqa: F401  It loads the library whose threads are counted.
from threadpoolctl import threadpool_info

from manli.errors import InputError


class Stamped:
    """Gets a new stamp each time it is unpickled."""

    def __init__(self, offset):
        self.offset = offset
        self.stamp = uuid.uuid4()

    def __reduce__(self):
        return Stamped, (self.offset,)


def shift(context, batch):
    threads = max(pool["num_threads"] for pool in threadpool_info())
    return [(item + context.offset, os.getpid(), context.stamp, threads) for item in batch]


def slow_shift(context, batch):
    # Uneven, so that batches finish out of order.
    time.sleep(0.02 + 0.03 * (batch[0] % 3))
    return shift(context, batch)


def refuse_300(context, batch):
    if 300 in batch:
        raise InputError("300 is refused")
    return batch


def die_at_300(context, batch):
    if 300 in batch:
        os.kill(os.getpid(), signal.SIGKILL)
    return batch


def die_elsewhere(home, batch):
    if os.getpid() != home:
        os.kill(os.getpid(), signal.SIGKILL)
    return slow_shift(Stamped(0), batch)


_kept = []


def grow_at_5(context, item):
    """By more, and for longer, than loky takes for a leak."""
    if item == 5:
        _kept.append(b"x" * 350_000_000)
    time.sleep(1.1 if item == 5 else 0.3)
    return item
