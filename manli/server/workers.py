"""Threads for the slow work, so that the event loop stays free for ``/health``."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import Request
from starlette.requests import ClientDisconnect

Value = TypeVar("Value")

_NAME = "manli-request"


class Workers:
    """Each kind of work has its own, so that a long check holds up no alignment."""

    def __init__(self, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, _NAME)
        self._free = asyncio.Semaphore(threads)
        logging.getLogger("manli").addFilter(_is_from_elsewhere)

    async def run(self, work: Callable[[], Value], unless_gone: Request | None = None) -> Value:
        """Work is skipped if its request's client has given up waiting."""
        async with self._free:
            if unless_gone is not None and await unless_gone.is_disconnected():
                raise ClientDisconnect
            return await asyncio.get_running_loop().run_in_executor(self._pool, work)


def _is_from_elsewhere(record: logging.LogRecord) -> bool:
    """What the library says while it works on a request may quote the user's text."""
    return not (record.threadName or "").startswith(_NAME)
