"""The object that all tasks share, on its way to a worker and once it is there."""

import pickle
import threading
from collections.abc import Callable
from typing import Any

from manli.errors import ResourceError, UsageError


def pack(context: object) -> bytes:
    # Unlike pickle, it can send a feature that the user defined in a script or a notebook.
    import cloudpickle

    try:
        return cloudpickle.dumps(context)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise UsageError(
            f"cannot send the work to other processes ({error}); use one job"
        ) from error


class PackedContext:
    """Unpacked by the first task, so that a failure reaches the user as that task's error."""

    def __init__(self, read: Callable[[], bytes]) -> None:
        self._read: Callable[[], bytes] | None = read
        self._lock = threading.Lock()
        self._context: Any = None

    def get(self) -> Any:
        with self._lock:
            if self._read is not None:
                try:
                    self._context = pickle.loads(self._read())
                except ImportError as error:
                    raise ResourceError(f"a worker lacks code that it needs: {error}") from error
                self._read = None
            return self._context
