"""Taking a file of pairs through a command's work, in order and with a progress bar."""

import argparse
import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from operator import attrgetter
from typing import Any

from manli.cli import console, options
from manli.cli.output import Writer, write_rows
from manli.errors import ManliError, ModelError, ResourceError, UsageError
from manli.formats.records import Record
from manli.formats.rows import RowError, row_error

Work = Callable[[Iterator[Any]], Generator[Any, None, None]]
"""Yields an outcome or a ManliError for each (source, target). An error passes through."""
Finish = Callable[[Record, Any], Any]
"""Makes the row to write from a record and its outcome."""

_COUNTED_BYTES = 30_000_000
"""A smaller input is counted first, so that the progress bar can show the time left."""


def input_path(args: argparse.Namespace) -> str | None:
    """The file of pairs, which is ``-`` for standard input, or None for --pair."""
    if args.pair is not None:
        if args.input or args.target or args.gold:
            raise UsageError("give either --pair or files, not both")
        return None
    if args.input is None and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("give a file of pairs, or --pair and two texts; see --help")
    return "-" if args.input is None else args.input


def process(
    rows: Iterator[Any],
    args: argparse.Namespace,
    *,
    path: str | None,
    start: Callable[[], tuple[Work, Finish]],
    writer: Writer,
    item: Callable[[Record], Any] = attrgetter("source", "target"),
) -> int:
    """Write a row for each record or error of `rows`, read from `path`, and return the status.

    `start` loads the models. It is called only once the input has proved readable. `item` is
    what the work is given for a record.
    """
    if path is None:
        args.jobs = args.jobs or 1  # Merely counting the cores takes longer than one pair.
    with closing(_finished(rows, start, item, stop_at_error=args.on_error == "stop")) as finished:
        shown: Iterable[Any] = finished
        # Rows that appear on the terminal are their own sign of progress.
        if console.shows_progress() and (
            args.output or args.format == "html" or not sys.stdout.isatty()
        ):
            shown = console.progress(finished, total=_count(path, args))
        return write_rows(shown, writer, args.output, args.on_error)


def _count(path: str | None, args: argparse.Namespace) -> int | None:
    paths = [name for name in (path, args.target, args.gold) if name]
    is_small = all(
        os.path.isfile(name) and os.path.getsize(name) < _COUNTED_BYTES for name in paths
    )
    if path and is_small and "-" not in paths:
        with suppress(ManliError):
            return sum(1 for _ in options.rows(path, args))
    return None


def _finished(
    rows: Iterator[Any],
    start: Callable[[], tuple[Work, Finish]],
    item: Callable[[Record], Any],
    *,
    stop_at_error: bool,
) -> Generator[Any, None, None]:
    """Each row's result, or the error in its place."""
    first = list(islice(rows, 1))
    if first and isinstance(first[0], RowError) and stop_at_error:
        raise first[0]
    work, finish = start()
    waiting: deque[Any] = deque()

    def pairs() -> Iterator[Any]:
        for row in chain(first, rows):
            waiting.append(row)
            yield row if isinstance(row, RowError) else item(row)
            if isinstance(row, RowError) and stop_at_error:
                return

    with closing(work(pairs())) as outcomes:
        for outcome in outcomes:
            row = waiting.popleft()
            if isinstance(row, RowError):
                yield row
            elif isinstance(outcome, ModelError | ResourceError | UsageError):
                raise outcome
            elif isinstance(outcome, ManliError):
                yield row_error(outcome, row.place, row.id)
            else:
                yield finish(row, outcome)
