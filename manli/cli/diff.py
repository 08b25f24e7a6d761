"""Show what changed between two versions of a document: plain text, Markdown or .docx.

  manli diff old.docx new.docx -o changes.html
  git difftool -y -x 'manli diff' HEAD~1

Rewrapped lines are no change. Each difference is marked as reworded, changed in meaning, added,
deleted or moved.
"""

import argparse
from functools import partial
from pathlib import Path

from manli._util.files import check_not_input
from manli.cli import console, options
from manli.cli.output import format_for, open_output
from manli.documents.options import INPUT_FORMATS, MAX_CHARS, MAX_SENTENCES
from manli.errors import UsageError

FORMATS = ("text", "json", "html")
FOUND_DIFFERENCES = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("old", metavar="OLD", help="the old version, or - for standard input")
    add("new", metavar="NEW", help="the new version")
    add("-o", "--output", metavar="FILE", help="default: standard output")
    add("--format", choices=FORMATS, help="default: by the output's extension, or else text")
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
    options.add_resources(parser)


def run(args: argparse.Namespace) -> int:
    from manli.aligner import Aligner
    from manli.differences import diff

    output_format = format_for(args.output, FORMATS, "text", args.format)
    if args.old == args.new == "-":
        raise UsageError("only one of the two versions can come from standard input")
    if args.output:
        check_not_input(args.output, (args.old, args.new))
    with open_output(args.output) as stream:
        result = diff(
            Path(args.old),
            Path(args.new),
            aligner=Aligner.load(args.model, parser=args.parser, encoder=args.encoder),
            input_format=args.input_format,
            encoding=args.encoding,
            max_chars=args.max_chars,
            max_sentences=args.max_sentences,
            progress=partial(console.progress, unit="blocks"),
        )
        if output_format == "html":
            from manli.report import write_diff_page

            write_diff_page(result, stream, old_name=args.old, new_name=args.new)
        elif output_format == "json":
            from manli.formats.writers import json_line

            print(json_line(result.to_dict()), file=stream)
        else:
            from manli.cli.word_diff import write_word_diff

            write_word_diff(result, stream, args.old, args.new)
    return FOUND_DIFFERENCES if args.exit_code and result.differs else 0
