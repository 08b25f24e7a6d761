"""Change the format of files of pairs or links, or merge annotators' files.

manli-convert corpus.align.txt -o corpus.jsonl
manli-convert A.txt B.txt C.txt --majority --format jacana
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from manli._util.files import check_not_input
from manli.alignment import LinkKind
from manli.cli import options
from manli.cli.output import format_for, write_rows
from manli.errors import UsageError
from manli.formats.annotators import merge
from manli.formats.pairing import in_step
from manli.formats.reading import checked
from manli.formats.rows import RecordOrError, RowError
from manli.formats.writers import FILE_WRITERS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s INPUT... [--majority] [--format NAME] [-o FILE] [options]"
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="files to join, or - for standard input")
    add("-o", "--output", metavar="FILE", help="default: standard output")
    add(
        "--format",
        choices=FILE_WRITERS,
        metavar="NAME",
        help=f"{', '.join(FILE_WRITERS)} (default: by the output's extension, else jsonl)",
    )
    add(
        "--majority",
        action="store_true",
        help="the files hold the same pairs: keep the links that most of them give",
    )
    add(
        "--links",
        choices=("sure", "possible"),
        help="drop the possible links (sure), or make them sure (possible); default: mark them",
    )
    options.add_on_error(parser)
    options.add_reading(parser)


def run(args: argparse.Namespace) -> int:
    if len(args.inputs) > 1 and (args.target or args.gold):
        raise UsageError("--target and --gold go with one input file")
    if args.majority and len(args.inputs) < 2:
        raise UsageError("--majority needs the files of two or more annotators")
    if args.inputs.count("-") > 1:
        raise UsageError("only one file can come from standard input")
    if args.output:
        check_not_input(args.output, [*args.inputs, args.target, args.gold])
    name = format_for(args.output, FILE_WRITERS, "jsonl", args.format)
    need_texts = bool(args.gold) or name not in ("pharaoh", "naacl")
    files = [options.rows(path, args, need_texts=need_texts) for path in args.inputs]
    rows = map(_merged, in_step(files, args.inputs)) if args.majority else chain(*files)
    kept = (_with_links(row, args.links) for row in rows)
    return write_rows(kept, FILE_WRITERS[name], args.output, args.on_error)


def _merged(rows: Sequence[RecordOrError]) -> RecordOrError:
    try:
        return merge([checked(row) for row in rows])
    except RowError as error:
        return error


def _with_links(row: RecordOrError, kind: LinkKind | None) -> RecordOrError:
    if kind is None or isinstance(row, RowError) or row.sure is None:
        return row
    return replace(row, sure=row.links(kind), possible=frozenset())
