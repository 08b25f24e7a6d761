"""Align pairs of texts.

manli-decode --pair "Ann passed away." "Ann died."
manli-decode pairs.tsv -o aligned.jsonl
manli-decode source.txt --target target.txt --format pharaoh
"""

import argparse
import os
import sys
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import chain, islice
from typing import Any, TextIO

from manli._util.files import check_not_input
from manli.alignment import LinkKind
from manli.cli import console, options
from manli.cli.output import Writer, format_for, write_rows
from manli.cli.view import write_text
from manli.errors import ManliError, ModelError, ResourceError, UsageError
from manli.formats.records import Record
from manli.formats.results import Result
from manli.formats.rows import Row, RowError, row_error, tokens_of
from manli.formats.writers import WRITERS

FORMATS = ("text", "pharaoh", "jsonl", "jacana", "html", "tsv", "csv", "naacl", "msr")
_COUNTED_BYTES = 30_000_000
"""A smaller input is counted first, so that the progress bar can show the time left."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [INPUT | - | --pair SOURCE TARGET] [-o FILE] [options]"
    add = parser.add_argument
    add("input", nargs="?", metavar="INPUT", help="a file of pairs, or - for standard input")
    add(
        "--pair",
        nargs=2,
        type=lambda text: text.removeprefix("\0"),
        metavar=("SOURCE", "TARGET"),
        help="align these two texts",
    )
    add("-o", "--output", metavar="FILE", help="default: standard output")
    add(
        "--format",
        choices=FORMATS,
        metavar="NAME",
        help=f"{', '.join(FORMATS)} (default: by the output's extension, else text)",
    )
    add("--explain", action="store_true", help="give the reasons for edits and for absent links")
    add(
        "--links",
        choices=("sure", "possible"),
        default="sure",
        help="the gold links that --format html counts as missed (default: sure)",
    )
    options.add_on_error(parser)
    _add_aligning(parser)
    options.add_jobs(parser)
    options.add_resources(parser)
    options.add_reading(parser)


def _add_aligning(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("aligning").add_argument
    add("--model", metavar="NAME|PATH", help="classic, precise (the default), broad or spans")
    add("--constraints", metavar="NAMES", help="modifier,lineage or none (default: the model's)")
    add(
        "--pointer",
        action=argparse.BooleanOptionalAction,
        help="propose long paraphrases (default: as the model says)",
    )
    add("--decoder", metavar="ilp|anneal", help="exact (the default), or hill climbing")
    add("--solver", metavar="ortools|pulp[:NAME]", help="default: ortools")
    add(
        "--min-confidence",
        type=options.probability,
        metavar="P",
        help="leave out aligned phrases whose confidence is lower",
    )
    add(
        "--time-limit",
        type=options.positive_float,
        metavar="SECONDS",
        help="for solving one pair; past it, the best alignment found is taken",
    )
    add("--seed", type=options.natural_int, metavar="N", help="for --decoder anneal (default: 0)")


def run(args: argparse.Namespace) -> int:
    name = args.format or format_for(args.output, FORMATS, "text")
    if args.explain and name not in ("text", "jsonl", "html"):
        raise UsageError(f"--format {name} cannot hold --explain; choose text, jsonl or html")
    path = _input_path(args)
    if args.output:
        check_not_input(args.output, [path, args.target, args.gold])
    writers: dict[str, Writer] = {
        "text": write_text,
        "html": partial(_write_html, links=args.links),
    }
    rows = _pair(args) if path is None else options.rows(path, args)
    with closing(_results(rows, args, explain=args.explain or name == "html")) as results:
        shown: Iterable[Row] = results
        if console.shows_progress() and (args.output or name == "html" or not sys.stdout.isatty()):
            shown = console.progress(results, total=_count(path, args))
        return write_rows(shown, (WRITERS | writers)[name], args.output, args.on_error)


def _input_path(args: argparse.Namespace) -> str | None:
    if args.pair is not None:
        if args.input or args.target or args.gold:
            raise UsageError("give either --pair or files, not both")
        return None
    if args.input is None and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("give a file of pairs, or --pair SOURCE TARGET; see manli-decode --help")
    return "-" if args.input is None else args.input


def _pair(args: argparse.Namespace) -> Iterator[Row]:
    source, target = map(tokens_of, args.pair) if args.tokenized else args.pair
    yield Record("1", source, target, place="--pair")


def _count(path: str | None, args: argparse.Namespace) -> int | None:
    paths = [name for name in (path, args.target, args.gold) if name]
    is_small = all(
        os.path.isfile(name) and os.path.getsize(name) < _COUNTED_BYTES for name in paths
    )
    if path and is_small and "-" not in paths:
        with suppress(ManliError):
            return sum(1 for _ in options.rows(path, args))
    return None


def _results(
    rows: Iterator[Row], args: argparse.Namespace, *, explain: bool
) -> Generator[Row, None, None]:
    """Each row aligned, or the error in its place."""
    # A file that cannot be read is refused before the model loads.
    first = list(islice(rows, 1))
    if first and isinstance(first[0], RowError) and args.on_error == "stop":
        raise first[0]
    aligner = _load(args)
    waiting: deque[Row] = deque()

    def pairs() -> Iterator[Any]:
        for row in chain(first, rows):
            waiting.append(row)
            yield row if isinstance(row, RowError) else (row.source, row.target)
            if isinstance(row, RowError) and args.on_error == "stop":
                return

    aligned = aligner.try_align_many(
        pairs(), jobs=args.jobs, scheduler=args.scheduler, explain=explain
    )
    with closing(aligned):
        for found in aligned:
            row = waiting.popleft()
            if isinstance(row, RowError):
                yield row
            elif isinstance(found, ModelError | ResourceError | UsageError):
                raise found
            elif isinstance(found, ManliError):
                yield row_error(found, row.place, row.id)
            else:
                yield Result.of(row, found, aligner.near_misses(found) if args.explain else None)


def _load(args: argparse.Namespace) -> Any:
    from manli.aligner import Aligner

    names = "model constraints pointer decoder solver parser encoder min_confidence time_limit seed"
    given = {name: getattr(args, name) for name in names.split()}
    settings = {name: value for name, value in given.items() if value is not None}
    return Aligner.load(**settings, limits=options.limits(args))


def _write_html(rows: Iterable[Row], stream: TextIO, links: LinkKind) -> None:
    from manli import report

    def shown(row: Row) -> report.ShownPair:
        if not isinstance(row, Result):
            return report.ShownPair(row.id, error=str(row))
        return report.ShownPair(
            row.id,
            row.alignment,
            gold=None if row.given.sure is None else row.given.links(links),
            possible=row.given.possible,
            label=row.label,
            absences=row.absences or (),
        )

    report.write_page(map(shown, rows), stream)
