"""Carry labels from texts to their translations.

manli-project english.conll german.txt -o german.conll
manli-project english.jsonl german.txt -o german.jsonl --report doubtful.tsv
manli-project english.spacy german.spacy -o labelled.spacy
"""

import argparse
import logging
import os
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from manli._util.files import check_not_input, compression_of, is_stream, uncompressed_name
from manli.cli import console, options
from manli.cli.output import format_for, open_output, write_rows
from manli.errors import UsageError
from manli.formats.rows import RowError

if TYPE_CHECKING:
    from manli.aligner import Aligner
    from manli.labels.files import LabelFiles

logger = logging.getLogger("manli")

_TARGET_FORMATS = ("lines", "conll", "conllu", "jsonl")
_REPORT_FORMATS = ("tsv", "csv", "jsonl", "json")
_NAMES = {"conll": "CoNLL columns", "jsonl": "JSON Lines", "docbin": "a DocBin"}
_BY_SUFFIX = {".conll": "conll", ".jsonl": "jsonl", ".ndjson": "jsonl", ".spacy": "docbin"}
_SETTINGS = ("parser", "encoder", "gpu", "languages")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s LABELLED TARGET [-o FILE] [options]"
    add = parser.add_argument
    add("labelled", metavar="LABELLED", help="CoNLL columns, JSON Lines with spans, or a DocBin")
    add("target", metavar="TARGET", help="the translations: lines of text, or one of those formats")
    add("-o", "--output", metavar="FILE", help="in LABELLED's format (default: standard output)")
    add(
        "--report",
        metavar="FILE",
        help="list the labels that are doubtful or were not placed, as .tsv, .csv or .jsonl",
    )
    add(
        "--min-confidence",
        type=options.probability,
        default=0.0,
        metavar="P",
        help="leave out labels whose place is less sure",
    )
    add("--model", metavar="NAME|PATH", help="multilingual (the default), or any other")
    options.add_languages(parser)
    add("--gpu", action="store_true", help="run the networks on a GPU, through ONNX Runtime")
    options.add_on_error(parser)
    options.add_jobs(parser)
    options.add_resources(parser)
    _add_reading(parser)


def _add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the input").add_argument
    add("--tokenized", action="store_true", help="split the texts at spaces and nowhere else")
    add(
        "--target-format",
        choices=_TARGET_FORMATS,
        metavar="NAME",
        help=f"{', '.join(_TARGET_FORMATS)} (default: found from the content)",
    )
    for role, default in (("token", "found from the content"), ("tag", "all that hold tags")):
        add(
            f"--{role}-column",
            type=options.positive_int,
            metavar="N",
            help=f"in LABELLED, counted from 1 (default: {default})",
        )
    add("--encoding", metavar="NAME", help="default: UTF-8, UTF-16 or Windows-1252, as found")
    options.add_limits(parser)


def run(args: argparse.Namespace) -> int:
    from manli.labels.files import LabelFiles
    from manli.labels.projecting import project_pairs
    from manli.labels.report import Report

    report_format = format_for(args.report, _REPORT_FORMATS, "tsv")
    _check_destinations(args)
    columns = args.token_column, args.tag_column
    reading = options.read_options(args)
    files = LabelFiles(args.labelled, args.target, reading, args.target_format, *columns)
    with ExitStack() as stack:
        opened = stack.enter_context(files.open())
        _check_output_format(args.output, opened.format)
        total = _count(files, args.on_error)
        listed = stack.enter_context(open_output(args.report)) if args.report else None
        report = Report(listed, report_format)
        projected = project_pairs(
            opened.pairs,
            _aligner(args),
            min_confidence=args.min_confidence,
            jobs=args.jobs,
            scheduler=args.scheduler,
        )
        rows = report.passing(stack.enter_context(closing(projected)))
        if not _is_terminal(args.output):
            rows = console.progress(rows, total=total, unit="sentences")
        status = write_rows(rows, opened.writer, args.output, args.on_error)
    if report.counts.total():
        logger.info("%s", report.summary())
    elif total != 0:
        logger.warning("found no labels to carry in %s", args.labelled)
    return status


def _aligner(args: argparse.Namespace) -> "Aligner":
    from manli.aligner import Aligner
    from manli.labels.projecting import DEFAULT_MODEL

    settings = {name: getattr(args, name) for name in _SETTINGS}
    return Aligner.load(args.model or DEFAULT_MODEL, **settings, limits=options.limits(args))


def _count(files: "LabelFiles", on_error: str) -> int | None:
    """A missing sentence shifts all that follow it, so the files are read before any work."""
    if not files.can_be_read_twice:
        return None
    total = 0
    with files.open() as opened:
        for pair in opened.pairs:
            if isinstance(pair, RowError) and on_error == "stop":
                raise pair
            total += 1
    return total


def _check_destinations(args: argparse.Namespace) -> None:
    for path in filter(None, (args.output, args.report)):
        check_not_input(path, [args.labelled, args.target])
    if args.report and os.path.realpath(args.report) == os.path.realpath(args.output or "-"):
        raise UsageError("the report and the output need a file each")


def _check_output_format(path: str | None, format: str) -> None:
    name = _NAMES[format]
    if _BY_SUFFIX.get(uncompressed_name(path or "").suffix.lower(), format) != format:
        raise UsageError(f"cannot write {path}: the output is {name}, as the labelled file is")
    # This refuses the extensions that promise some other format.
    format_for(path, [format, "json" if format == "jsonl" else "tsv"], format)
    if format == "docbin" and (not path or path == "-" or is_stream(path) or compression_of(path)):
        raise UsageError(f"{name} needs a file of its own, such as -o labelled.spacy")


def _is_terminal(path: str | None) -> bool:
    """Rows that appear there are their own sign of progress."""
    return path in (None, "-") and os.isatty(1)
