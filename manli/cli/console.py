"""Messages and progress, on standard error."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")

logger = logging.getLogger("manli")

_OBEYED = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return _OBEYED.sub(lambda match: ascii(match[0])[1:-1], text)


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
