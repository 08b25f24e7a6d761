"""The workers of a Dask cluster."""

import logging
import os
import pickle
import time
import uuid
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any

import distributed
from threadpoolctl import threadpool_limits

import manli
from manli.errors import ManliError, ResourceError, UsageError
from manli.parallel.context import PackedContext, pack
from manli.parallel.cores import THREAD_VARIABLES, mark_as_worker

CONNECT_SECONDS = 4
WORKER_SECONDS = 60
"""How long a cluster may have no worker."""
_CHECK_SECONDS = 1

_log = logging.getLogger("manli")
_contexts: dict[str, PackedContext] = {}


class _Delivery(distributed.WorkerPlugin):
    """The scheduler keeps it, so workers that join or restart later get the context too."""

    def __init__(self, context: object) -> None:
        self.name = f"manli-{uuid.uuid4().hex}"
        self.version = manli.__version__
        self.packed = pack(context)

    def setup(self, worker: Any) -> None:
        if self.version != manli.__version__:
            raise ResourceError(f"a worker has manli {manli.__version__}, not {self.version}")
        mark_as_worker()
        # For the libraries that are loaded, and for those that the first task will load.
        threadpool_limits(1)
        os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))
        _contexts.setdefault(self.name, PackedContext(lambda: self.packed))

    def teardown(self, worker: Any) -> None:
        _contexts.pop(self.name, None)


def _run(packed: bytes) -> bytes:
    """Bytes go both ways, since Dask searches lists and tuples for tasks and may rebuild them."""
    name, function, task = pickle.loads(packed)
    return pack(function(_contexts[name].get(), task))


class ClusterPool:
    def __init__(self, context: object, address: str) -> None:
        self._address = address
        delivery = _Delivery(context)
        self._name = delivery.name
        self._client = _connect(address)
        try:
            self._wait_for_workers()
            self._deliver(delivery)
        except BaseException:
            self.close()
            raise

    def submit(self, function: Callable[[Any, Any], Any], task: object) -> distributed.Future:
        packed = pack((self._name, function, task))
        try:
            return self._client.submit(_run, packed, pure=False)
        except Exception as error:
            if self._client.status != "running":
                raise self._lost() from error
            raise

    def result(self, future: distributed.Future) -> Any:
        try:
            while not _ends_soon(future):
                self._wait_for_workers()
            return pickle.loads(future.result())
        except distributed.KilledWorker as error:
            raise ResourceError(
                "the same pairs killed several workers, perhaps for lack of memory"
            ) from error
        except (OSError, RuntimeError, CancelledError) as error:
            if future.status == "error":  # The task's own.
                raise
            raise self._lost() from error

    def close(self) -> None:
        if self._client.status == "running":
            # It fails when the delivery did, or when the scheduler has just gone.
            with suppress(Exception):
                self._client.unregister_worker_plugin(self._name)
        self._client.close()

    def _deliver(self, delivery: _Delivery) -> None:
        try:
            self._client.register_plugin(delivery)
        except ManliError:
            raise
        except Exception as error:
            raise self._unusable(error) from error

    def _wait_for_workers(self) -> None:
        """Return when the cluster has a worker, with `size` brought up to date."""
        for waited in range(0, WORKER_SECONDS + 1, _CHECK_SECONDS):
            if self._client.status != "running":
                raise self._lost()
            try:
                self.size = sum(self._client.nthreads().values())
            except (OSError, RuntimeError, CancelledError) as error:
                raise self._lost() from error
            if self.size:
                return
            if not waited:
                _log.warning("waiting for a worker to join the cluster at %s", self._address)
            time.sleep(_CHECK_SECONDS)
        raise ResourceError(
            f"the cluster at {self._address} has had no worker for {WORKER_SECONDS} seconds; "
            f"start one with `dask worker {self._address}`"
        )

    def _lost(self) -> ResourceError:
        return ResourceError(f"lost the connection to the Dask scheduler at {self._address}")

    def _unusable(self, error: Exception) -> ResourceError:
        cause = " ".join(str(error).split())[:200]
        return ResourceError(
            f"the cluster at {self._address} cannot run the work ({cause}); "
            "its scheduler and workers need the same manli[cluster] as this machine"
        )


def _ends_soon(future: distributed.Future) -> bool:
    # Not `result`, whose timeout would also cut short the fetching of a large result.
    with suppress(TimeoutError):
        future.exception(_CHECK_SECONDS)
    return future.done()


def _connect(address: str) -> distributed.Client:
    try:
        distributed.comm.get_address_host_port(address)
    except (ValueError, NotImplementedError) as error:
        raise UsageError(f"the scheduler's address {address!r} is not tcp://HOST:PORT") from error
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, RuntimeError, TypeError) as error:
        raise ResourceError(
            f"cannot reach a Dask scheduler at {address}; check the address and that it is running"
        ) from error
