"""Say whether a source supports a text, and point at the words at fault.

manli-check --files article.txt summary.txt
manli-check --pair "Acme bought 40 trucks." "Acme bought 400 trucks."
manli-check --pair "The fee is 40 euros." "No." --question "Is it free?"
manli-check pairs.jsonl -o checked.jsonl
"""

import argparse
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, TextIO

from manli._util.files import check_not_input
from manli.cli import batch, options
from manli.cli.check_text import CheckedPair, write_text
from manli.cli.judging import add_judge_arguments
from manli.cli.output import Writer, format_for
from manli.documents.options import MAX_CHARS
from manli.errors import UsageError
from manli.formats.other_columns import column_values
from manli.formats.records import Record
from manli.formats.rows import RowError
from manli.formats.writers import json_line

if TYPE_CHECKING:
    from manli.checking import Checker, Evidence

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
    add("--files", nargs=2, metavar=("SOURCE", "TEXT"), help="the same, for two documents")
    add("--question", metavar="TEXT", help="what the text answers, where a row has no question")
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
    add_judge_arguments(parser)
    options.add_on_error(parser)
    options.add_jobs(parser)
    options.add_resources(parser)
    options.add_reading(parser)
    _group(parser, "reading the input").add_argument(
        "--question-column", metavar="NAME", help="the question column or key, or its position"
    )
    _group(parser, "limits").add_argument(
        "--max-chars",
        type=options.positive_int,
        default=MAX_CHARS,
        metavar="N",
        help=f"characters in a source or a text (default: {MAX_CHARS:,})",
    )
    parser.set_defaults(for_checking=True)


def _group(parser: argparse.ArgumentParser, title: str) -> Any:
    return next(group for group in parser._action_groups if group.title == title)


def run(args: argparse.Namespace) -> int:
    name = format_for(args.output, FORMATS, "text", args.format)
    path, rows = _input(args)
    if args.output:
        check_not_input(args.output, [path, args.target, args.gold, *(args.files or ())])
    verdicts = set()

    def finish(record: Record, evidence: "Evidence") -> CheckedPair:
        verdicts.add(evidence.verdict)
        return CheckedPair(record.id, record.label, evidence, columns=column_values(record))

    def start() -> tuple[batch.Work, batch.Finish]:
        return partial(_load(args).try_check_many, jobs=args.jobs, scheduler=args.scheduler), finish

    def item(record: Record) -> tuple[Any, Any, str | None]:
        premise = record.source if record.premise is None else record.premise
        return premise, record.target, record.question or args.question

    title = "{1} against {0}".format(*args.files) if args.files else "Check"
    writers: dict[str, Writer] = {
        "text": partial(write_text, with_ids=path is not None, explain=args.explain),
        "jsonl": partial(_write_jsonl, explain=args.explain),
        "html": partial(_write_html, title=title),
    }
    status = batch.process(rows, args, path=path, start=start, writer=writers[name], item=item)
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
    return None, iter([_files_record(args)])


def _files_record(args: argparse.Namespace) -> Record:
    from manli.documents.reading import read_document

    source, text = (
        read_document(
            name, None, args.encoding, args.max_chars, options.limits(args), as_source=True
        )
        for name in args.files
    )
    # Of all the markup that a document may have, a reply is read with Markdown's alone.
    reply = text.prose if text.input_format == "html" else text.text
    return Record("1", source.text, reply, place=" and ".join(args.files), premise=source)


def _load(args: argparse.Namespace) -> "Checker":
    from manli.aligner import Aligner
    from manli.checking import Checker
    from manli.judges.choosing import default_network

    aligner = Aligner.load(
        args.model or "classic",
        parser=args.parser,
        encoder=args.encoder,
        limits=options.limits(args),
    )
    judge = args.judge or (None if args.model else default_network(aligner))
    return Checker.load(aligner, threshold=args.threshold, judge=judge, max_chars=args.max_chars)


def _write_jsonl(rows: Iterable[CheckedPair | RowError], stream: TextIO, explain: bool) -> None:
    for row in rows:
        if isinstance(row, RowError):
            found: dict[str, Any] = {"error": str(row)}
        else:
            assert row.evidence is not None
            found = {} if row.label is None else {"label": row.label}
            found |= row.evidence.to_dict(explain=explain)
            found |= {"columns": row.columns} if row.columns else {}
        stream.write(json_line({"id": row.id} | found) + "\n")


def _write_html(rows: Iterable[CheckedPair | RowError], stream: TextIO, title: str) -> None:
    from manli.report import write_check_page

    write_check_page(map(CheckedPair.of, rows), stream, title=title)
