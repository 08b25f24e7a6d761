"""Show what changed between two versions of a document: text, Markdown, HTML, Word or PDF.

  manli diff old.docx new.docx -o changes.html
  manli diff old.pdf new.docx -o redline.docx --author "Legal"
  git difftool -y -x 'manli diff' HEAD~1

Rewrapped lines are no change. Each difference is marked as reworded, changed in meaning, added,
deleted or moved.
"""

import argparse
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from manli._util.files import check_not_input, compression_of, replace_file
from manli.cli import console, options
from manli.cli.judging import add_judge_arguments
from manli.cli.output import format_for, open_output
from manli.documents.options import INPUT_FORMATS, MAX_CHARS, MAX_SENTENCES
from manli.errors import UsageError
from manli.limits import Limits

if TYPE_CHECKING:
    from manli.aligner import Aligner
    from manli.differences import Diff
    from manli.differences.reading import Cut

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
    add_judge_arguments(parser)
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
    if output_format == "docx":
        differs = _write_redline(args)
    elif Path(args.output or "").suffix.lower() == ".docx":
        raise UsageError(f"--format {output_format} cannot go into {args.output}")
    else:
        # The output is opened first, so that a wrong name costs no waiting.
        with open_output(args.output) as stream:
            differs = _write(stream, output_format, args)
    return FOUND_DIFFERENCES if args.exit_code and differs else 0


def _write_redline(args: argparse.Namespace) -> bool:
    if not args.output or args.output == "-" or compression_of(args.output):
        raise UsageError("docx needs a file of its own, such as -o redline.docx")
    from manli.differences import write_redline

    with replace_file(args.output) as draft, open(draft, "wb") as file:
        write_redline(result := _compare(*_read(args), args), file, author=args.author)
    return result.differs


def _write(stream: TextIO, output_format: str, args: argparse.Namespace) -> bool:
    old, new = _read(args)
    if old is new and output_format == "text":
        return False
    result = _compare(old, new, args)
    if output_format == "html":
        from manli.report.diff_page import write_diff_page

        write_diff_page(result, stream, old_name=args.old, new_name=args.new, explain=args.explain)
    elif output_format == "json":
        from manli.formats.writers import json_line

        print(json_line(result.to_dict(args.explain)), file=stream)
    else:
        from manli.cli.word_diff import write_word_diff

        write_word_diff(result, stream, args.old, args.new, args.explain)
    return result.differs


def _read(args: argparse.Namespace) -> tuple["Cut", "Cut"]:
    from manli.differences.reading import Reader

    _check_names(args)
    limits = args.max_chars, args.max_sentences, args.max_unpacked_bytes
    return Reader(args.input_format, args.encoding, *limits).read(Path(args.old), Path(args.new))


def _check_names(args: argparse.Namespace) -> None:
    """Equal documents need no model and no judge, but a misspelt name should not pass for that."""
    if not (Path(__file__).parents[1] / "models" / args.model / "model.json").exists():
        from manli.model import Model

        Model.load(args.model)
    if args.judge:
        from manli.judges.choosing import NAMES, judge_for

        if args.judge not in NAMES:
            judge_for(args.judge, _load(args))


def _compare(old: "Cut", new: "Cut", args: argparse.Namespace) -> "Diff":
    from manli.differences.comparing import compare

    progress = partial(console.progress, unit="blocks")
    return compare(old, new, partial(_load, args), args.judge, progress)


def _load(args: argparse.Namespace) -> "Aligner":
    from manli.aligner import Aligner

    return Aligner.load(args.model, parser=args.parser, encoder=args.encoder)
