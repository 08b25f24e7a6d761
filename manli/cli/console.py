"""The terminal: messages and progress on standard error, and what is safe to show."""

import io
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import TextIO, TypeVar

from manli._util.terminal import printable

Item = TypeVar("Item")

_OBEY_CODES = 0x1 | 0x4
"""Windows' ENABLE_PROCESSED_OUTPUT and ENABLE_VIRTUAL_TERMINAL_PROCESSING."""

logger = logging.getLogger("manli")


def prepare_stdout() -> None:
    """Let standard output take any character: UTF-8, or on a terminal escapes for what it lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")


def is_coloured(stream: TextIO) -> bool:
    if not stream.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return sys.platform != "win32" or _switch_on_colours(stream)


def _switch_on_colours(stream: TextIO) -> bool:
    """Windows' console shows colour codes as text until it is told, and an old one cannot be."""
    import ctypes

    kernel = ctypes.windll.kernel32  # type: ignore[attr-defined]
    files = import_module("msvcrt")
    handle, mode = ctypes.c_void_p(files.get_osfhandle(stream.fileno())), ctypes.c_ulong()
    return bool(
        kernel.GetConsoleMode(handle, ctypes.pointer(mode))
        and kernel.SetConsoleMode(handle, mode.value | _OBEY_CODES)
    )


def say(text: str) -> None:
    """Write one line, above the progress bar if there is one."""
    if (bars := sys.modules.get("tqdm")) and sys.stderr.isatty():
        bars.tqdm.write(printable(text), file=sys.stderr)
    else:
        print(printable(text), file=sys.stderr, flush=True)


def shows_progress() -> bool:
    return sys.stderr.isatty() and logger.isEnabledFor(logging.INFO)


def progress(
    items: Iterable[Item],
    *,
    total: int | None = None,
    unit: str = "pairs",
    description: str | None = None,
) -> Iterator[Item]:
    """Pass the items on, with a bar on a terminal once they have taken a while."""
    if not shows_progress():
        yield from items
        return
    from tqdm import tqdm

    with tqdm(items, description, total, unit=f" {unit}", delay=2, leave=False) as bar:
        yield from bar


class _Handler(logging.Handler):
    def __init__(self, program: str) -> None:
        super().__init__()
        self._program = program
        self._last_warnings: dict[str, None] = {}

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno < logging.WARNING:
            say(message)
        elif message not in self._last_warnings:
            # A file that is counted before it is read would give its warnings twice.
            self._last_warnings = dict.fromkeys([*self._last_warnings, message][-20:])
            say(f"{self._program}: {message}")


@contextmanager
def messages(program: str, *, quiet: bool) -> Iterator[None]:
    """Show what the library logs."""
    handler, level = _Handler(program), logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.WARNING if quiet else logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
