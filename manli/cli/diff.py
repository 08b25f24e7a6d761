"""Show what changed between two versions of a document: text, Markdown, HTML, Word or PDF.

  manli diff old.docx new.docx -o changes.html
  manli diff old.pdf new.docx -o redline.docx --author "Legal"
  git difftool -y -x 'manli diff' HEAD~1

Rewrapped lines are no change. Each difference is marked as reworded, changed in meaning, added,
deleted or moved.
"""

import argparse
import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from manli._util.files import check_not_input, compression_of, replace_file
from manli.cli import console, options
from manli.cli.output import format_for, open_output
from manli.documents.options import INPUT_FORMATS, MAX_CHARS, MAX_SENTENCES
from manli.errors import UsageError
from manli.limits import Limits

if TYPE_CHECKING:
    from manli.aligner import Aligner
    from manli.differences import Diff

FORMATS = ("text", "json", "html", "docx")
FOUND_DIFFERENCES = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("old", metavar="OLD", help="the old version, or - for standard input")
    add("new", metavar="NEW", help="the new version")
    add("-o", "--output", metavar="FILE", help="default: standard output")
    add("--format", choices=FORMATS, help="default: by the output's extension, or else text")
    add("--author", default="manli", metavar="NAME", help="of the tracked changes in a .docx")
    add("--exit-code", action="store_true", help="exit with 1 if the documents differ")
    add("--model", default="precise", metavar="NAME|FOLDER", help="the aligner (default: precise)")
    add = parser.add_argument_group("reading the input").add_argument
    add("--input-format", choices=INPUT_FORMATS, help="default: by each file's extension")
    add("--encoding", metavar="NAME", help="default: UTF-8, UTF-16 or Windows-1252, as found")
    for name, default in (("chars", MAX_CHARS), ("sentences", MAX_SENTENCES)):
        add(
            f"--max-{name}",
            type=options.positive_int,
            default=default,
            metavar="N",
            help=f"the most in one document (default: {default:,})",
        )
    add(
        "--max-unpacked-bytes",
        type=options.positive_int,
        default=Limits.max_unpacked_bytes,
        metavar="N",
        help=f"of a Word file or a compressed one (default: {Limits.max_unpacked_bytes:,})",
    )
    options.add_resources(parser)


def run(args: argparse.Namespace) -> int:
    output_format = format_for(args.output, FORMATS, "text", args.format)
    if args.old == args.new == "-":
        raise UsageError("only one of the two versions can come from standard input")
    if args.output:
        check_not_input(args.output, (args.old, args.new))
    # The output is opened first, so that a wrong name costs no waiting.
    if output_format == "docx":
        from manli.differences import write_redline

        if not args.output or args.output == "-" or compression_of(args.output):
            raise UsageError("docx needs a file of its own, such as -o redline.docx")
        with replace_file(args.output) as draft, open(draft, "wb") as file:
            write_redline(result := _compare(args), file, author=args.author)
    elif Path(args.output or "").suffix.lower() == ".docx":
        raise UsageError(f"--format {output_format} cannot go into {args.output}")
    else:
        with open_output(args.output) as stream:
            _write(result := _compare(args), stream, output_format, args)
    return FOUND_DIFFERENCES if args.exit_code and result.differs else 0


def _compare(args: argparse.Namespace) -> "Diff":
    from manli.differences import diff

    # Equal documents need no aligner. Any but a shipped one is loaded anyway, to check its name.
    is_shipped = args.model in os.listdir(Path(__file__).parents[1] / "models")
    is_usual = is_shipped and not (args.parser or args.encoder)
    return diff(
        Path(args.old),
        Path(args.new),
        aligner=partial(_load, args) if is_usual else _load(args),
        input_format=args.input_format,
        encoding=args.encoding,
        max_chars=args.max_chars,
        max_sentences=args.max_sentences,
        max_unpacked_bytes=args.max_unpacked_bytes,
        progress=partial(console.progress, unit="blocks"),
    )


def _load(args: argparse.Namespace) -> "Aligner":
    from manli.aligner import Aligner

    return Aligner.load(args.model, parser=args.parser, encoder=args.encoder)


def _write(result: "Diff", stream: TextIO, output_format: str, args: argparse.Namespace) -> None:
    explain = getattr(args, "explain", False)
    if output_format == "html":
        from manli.report.diff_page import write_diff_page

        write_diff_page(result, stream, old_name=args.old, new_name=args.new, explain=explain)
    elif output_format == "json":
        from manli.formats.writers import json_line

        print(json_line(result.to_dict(explain)), file=stream)
    else:
        from manli.cli.word_diff import write_word_diff

        write_word_diff(result, stream, args.old, args.new, explain)
