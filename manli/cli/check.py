"""Say whether a source supports a text, and point at the words at fault.

manli-check --files article.txt summary.txt
manli-check --pair "Acme bought 40 trucks." "Acme bought 400 trucks."
manli-check pairs.jsonl -o checked.jsonl
"""

import argparse
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, TextIO

from manli._util.files import check_not_input
from manli.cli import batch, options
from manli.cli.check_text import CheckedPair, write_text
from manli.cli.output import Writer, format_for
from manli.errors import UsageError
from manli.formats.opening import read_text
from manli.formats.records import Record
from manli.formats.rows import RowError
from manli.formats.writers import json_line

if TYPE_CHECKING:
    from manli.rte import Checker, Evidence

FORMATS = ("text", "jsonl", "html")
_FOUND_SOMETHING = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s [INPUT | - | --pair PREMISE HYPOTHESIS | --files SOURCE TEXT] [-o FILE] [options]"
    )
    add = parser.add_argument
    add("input", nargs="?", metavar="INPUT", help="a file of pairs, or - for standard input")
    add(
        "--pair",
        nargs=2,
        type=lambda text: text.removeprefix("\0"),
        metavar=("PREMISE", "HYPOTHESIS"),
        help="check the second text against the first",
    )
    add("--files", nargs=2, metavar=("SOURCE", "TEXT"), help="the same, for two files of text")
    add("-o", "--output", metavar="FILE", help="default: standard output")
    add(
        "--format",
        choices=FORMATS,
        metavar="NAME",
        help=f"{', '.join(FORMATS)} (default: by the output's extension, else text)",
    )
    add(
        "--threshold",
        type=options.probability,
        metavar="P",
        help="flag a claim whose support is lower (default: 0.5)",
    )
    add("--exit-code", action="store_true", help="exit with 1 if any claim is flagged")
    add(
        "--model",
        metavar="NAME|PATH",
        help="align with this model; classic means rules alone, with no network",
    )
    options.add_on_error(parser)
    options.add_jobs(parser)
    options.add_resources(parser)
    options.add_reading(parser)


def run(args: argparse.Namespace) -> int:
    name = format_for(args.output, FORMATS, "text", args.format)
    path, rows = _input(args)
    if args.output:
        check_not_input(args.output, [path, args.target, args.gold, *(args.files or ())])
    verdicts = set()

    def finish(record: Record, evidence: "Evidence") -> CheckedPair:
        verdicts.add(evidence.verdict)
        return CheckedPair(record.id, record.label, evidence)

    def start() -> tuple[batch.Work, batch.Finish]:
        return partial(_load(args).try_check_many, jobs=args.jobs, scheduler=args.scheduler), finish

    title = "{1} against {0}".format(*args.files) if args.files else "Check"
    writers: dict[str, Writer] = {
        "text": partial(write_text, with_ids=path is not None),
        "jsonl": _write_jsonl,
        "html": partial(_write_html, title=title),
    }
    status = batch.process(rows, args, path=path, start=start, writer=writers[name])
    return status or (_FOUND_SOMETHING if args.exit_code and verdicts - {"entailment"} else 0)


def _input(args: argparse.Namespace) -> tuple[str | None, Iterator[Any]]:
    """The file of pairs, if there is one, and the rows."""
    if args.files is None:
        path = batch.input_path(args)
        if path is None:
            options.warn_of_file_names(args.pair, "--files SOURCE TEXT")
            return None, iter([Record("1", args.pair[0], args.pair[1], place="--pair")])
        return path, options.rows(path, args)
    if args.pair or args.input or args.target or args.gold:
        raise UsageError("give only one of --files, --pair and a file of pairs")
    if args.files == ["-", "-"]:
        raise UsageError("only one of the two --files can be standard input")
    source, text = (read_text(name, args.encoding) for name in args.files)
    return None, iter([Record("1", source, text, place=" and ".join(args.files))])


def _load(args: argparse.Namespace) -> "Checker":
    from manli.aligner import Aligner
    from manli.rte import Checker

    aligner = Aligner.load(
        args.model or "classic",
        parser=args.parser,
        encoder=args.encoder,
        limits=options.limits(args),
    )
    if args.model and not aligner.model.is_neural:
        return Checker(aligner, None, args.threshold)
    from manli.neural.entailment import EntailmentNetwork

    return Checker(aligner, EntailmentNetwork.load(args.encoder), args.threshold)


def _write_jsonl(rows: Iterable[CheckedPair | RowError], stream: TextIO) -> None:
    for row in rows:
        if isinstance(row, RowError):
            found: dict[str, Any] = {"error": str(row)}
        else:
            assert row.evidence is not None
            found = ({} if row.label is None else {"label": row.label}) | row.evidence.to_dict()
        stream.write(json_line({"id": row.id} | found) + "\n")


def _write_html(rows: Iterable[CheckedPair | RowError], stream: TextIO, title: str) -> None:
    from manli.report import write_check_page

    write_check_page(map(CheckedPair.of, rows), stream, title=title)
