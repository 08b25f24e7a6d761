"""Align pairs of texts.

manli-decode --pair "Ann passed away." "Ann died."
manli-decode pairs.tsv -o aligned.jsonl
manli-decode source.txt --target target.txt --format pharaoh
"""

import argparse
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TextIO

from manli._util.files import check_not_input
from manli.alignment import Alignment, LinkKind
from manli.cli import batch, options
from manli.cli.output import Writer, format_for
from manli.cli.view import write_text
from manli.errors import UsageError
from manli.formats.records import Record
from manli.formats.results import Result
from manli.formats.rows import RecordOrError, tokens_of
from manli.formats.writers import FILE_WRITERS

FORMATS = (
    "text", "pharaoh", "jsonl", "jacana", "html", "tsv", "csv", "naacl", "msr", "xlsx", "parquet",
)  # fmt: skip
_SETTINGS = (
    "model", "constraints", "pointer", "gaps", "relations", "gpu", "decoder", "solver", "parser",
    "encoder", "min_confidence", "time_limit", "seed", "languages",
)  # fmt: skip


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
    group = parser.add_argument_group("aligning")
    add = group.add_argument
    add(
        "--model",
        metavar="NAME|PATH",
        help="classic, precise (the default), broad, spans, deep, deep-broad or multilingual",
    )
    options.add_languages(group)
    add("--constraints", metavar="NAMES", help="modifier,lineage or none (default: the model's)")
    add(
        "--pointer",
        action=argparse.BooleanOptionalAction,
        help="propose long paraphrases (default: as the model says)",
    )
    add(
        "--gaps",
        action=argparse.BooleanOptionalAction,
        help='allow phrases such as "turn ... down" (default: as the model says)',
    )
    add(
        "--relations", action="store_true", help="say how each aligned phrase relates to its source"
    )
    add("--gpu", action="store_true", help="run the networks on a GPU, through ONNX Runtime")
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
    name = format_for(args.output, FORMATS, "text", args.format)
    if args.explain and name not in ("text", "jsonl", "html"):
        raise UsageError(f"--format {name} cannot hold --explain; choose text, jsonl or html")
    if args.relations and name not in ("text", "jsonl", "html", "parquet"):
        raise UsageError(f"--format {name} cannot hold --relations; choose text, jsonl or html")
    path = batch.input_path(args)
    if args.output:
        check_not_input(args.output, [path, args.target, args.gold])
    writers: dict[str, Writer] = {
        "text": write_text,
        "html": partial(_write_html, links=args.links),
    }
    rows = _pair(args) if path is None else options.rows(path, args)
    start = partial(_start, args, explain=args.explain or name == "html")
    return batch.process(rows, args, path=path, start=start, writer=(FILE_WRITERS | writers)[name])


def _pair(args: argparse.Namespace) -> Iterator[RecordOrError]:
    options.warn_of_file_names(args.pair, "FIRST --target SECOND")
    source, target = map(tokens_of, args.pair) if args.tokenized else args.pair
    yield Record("1", source, target, place="--pair")


def _start(args: argparse.Namespace, *, explain: bool) -> tuple[batch.Work, batch.Finish]:
    from manli.aligner import Aligner

    given = {name: getattr(args, name) for name in _SETTINGS}
    settings = {name: value for name, value in given.items() if value is not None}
    aligner = Aligner.load(**settings, limits=options.limits(args))

    def finish(record: Record, alignment: Alignment) -> Result:
        return Result.of(
            record, alignment, aligner.near_misses(alignment) if args.explain else None
        )

    work = partial(
        aligner.try_align_many, jobs=args.jobs, scheduler=args.scheduler, explain=explain
    )
    return work, finish


def _write_html(rows: Iterable[RecordOrError], stream: TextIO, links: LinkKind) -> None:
    from manli import report

    def shown(row: RecordOrError) -> report.ShownPair:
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
