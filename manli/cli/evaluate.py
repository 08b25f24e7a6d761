"""Score predicted links against gold links.

manli-eval gold.json aligned.jsonl
manli-eval gold.pharaoh ours.pharaoh --against theirs.pharaoh --json
"""

import argparse
import json
import logging
from collections.abc import Iterator
from dataclasses import asdict, replace

from manli import __version__
from manli.alignment import Link
from manli.cli import options
from manli.cli.console import printable
from manli.errors import InputError, UsageError
from manli.evaluation import Comparison, Counts, Scores, compare, count, summarize
from manli.formats.link_files import has_no_texts
from manli.formats.links import check_range
from manli.formats.pairing import check_same_tokens
from manli.formats.reading import FORMATS, SIDE_READERS, PairFile, beside, checked, open_pairs
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, SkippedRow, tokens_of

logger = logging.getLogger("manli")

_PREDICTED_FLAG = "--one-based-predicted"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s GOLD PREDICTED [--links sure|possible] [--json] [options]"
    add = parser.add_argument
    add("gold", metavar="GOLD", help="a file with gold links")
    add("predicted", metavar="PREDICTED", help="a system's links, or - for standard input")
    add(
        "--links",
        choices=("sure", "possible"),
        default="sure",
        help="the gold: sure links (the default), or sure and possible ones together",
    )
    add("--json", action="store_true", help="print one JSON object")
    add("--against", metavar="OTHER", help="a second system's links, for a paired bootstrap")
    add("--samples", type=options.positive_int, default=10_000, metavar="N", help="default: 10,000")
    add("--seed", type=options.natural_int, default=0, metavar="N", help="for the bootstrap")
    add("--one-based", action="store_true", help="the gold links count tokens from 1")
    add(_PREDICTED_FLAG, action="store_true", help="the systems' links count tokens from 1")
    formats = [name for name in FORMATS if name not in SIDE_READERS]
    add("--input-format", choices=formats, metavar="NAME", help=f"GOLD's: {', '.join(formats)}")
    add("--predicted-format", choices=formats, metavar="NAME", help="default: found from content")
    add("--encoding", metavar="NAME", help="default: UTF-8, UTF-16 or Windows-1252, as found")
    options.add_limits(parser)


def run(args: argparse.Namespace) -> int:
    systems = [args.predicted] + ([args.against] if args.against else [])
    if [args.gold, *systems].count("-") > 1 or (args.against and args.gold == "-"):
        raise UsageError("only one system's links can come from standard input")
    counts = [list(_counts(path, args)) for path in systems]
    scores = [summarize(system) for system in counts]
    comparison = compare(*counts, samples=args.samples, seed=args.seed) if args.against else {}
    if args.json:
        found = asdict(scores[0]) | {"links": args.links, "version": __version__}
        if args.against:
            found["against"] = asdict(scores[1])
            found["difference"] = {name: asdict(value) for name, value in comparison.items()}
        print(json.dumps(found))
    else:
        print("\n".join(_table(systems, scores, comparison, args)))
    return 0


def _counts(path: str, args: argparse.Namespace) -> Iterator[Counts]:
    for_gold = options.read_options(args)
    for_system = replace(for_gold, one_based=args.one_based_predicted)
    skipped, has_possible = 0, False
    with (
        open_pairs(args.gold, for_gold, args.input_format) as gold,
        open_pairs(path, for_system, args.predicted_format) as system,
    ):
        for wanted, found in beside(gold.rows, gold.file.name, system):
            truth = _with_links(wanted)
            links: frozenset[Link] = frozenset()
            if isinstance(found, SkippedRow):
                skipped += 1
            else:
                guess = _with_links(found)
                _check(guess, truth, system, _PREDICTED_FLAG)
                _check(truth, guess, gold, "--one-based")
                links = guess.links(args.links)
            has_possible = has_possible or bool(truth.possible)
            yield count(truth.links(args.links), links, sure=truth.links(), possible=truth.possible)
    if skipped:
        logger.warning("%s: %d skipped pairs count as having no links", system.file.name, skipped)
    if args.links == "possible" and not has_possible:
        logger.warning("%s marks no link as possible, so all its links are used", gold.file.name)


def _check(record: Record, other: Record, file: PairFile, base_flag: str) -> None:
    """A record's links must fit the other file's texts, if that has any."""
    if has_no_texts(other):
        return
    try:
        if has_no_texts(record):
            sizes = len(tokens_of(other.source)), len(tokens_of(other.target))
            check_range(record.links("possible"), *sizes, base=file.base)
        else:
            check_same_tokens(record, other)
    except InputError as error:
        cause = str(error).replace("--one-based", base_flag)
        raise InputError(f"{record.place}: {cause}") from None


def _with_links(row: RecordOrError) -> Record:
    record = checked(row)
    if record.sure is None:
        raise InputError(f"{record.place}: there are no links to score")
    return record


def _table(
    systems: list[str],
    scores: list[Scores],
    comparison: dict[str, Comparison],
    args: argparse.Namespace,
) -> Iterator[str]:
    names = [printable(name) for name in systems]
    widths = [max(len(name), 6) for name in names]
    rows = {
        "precision": "precision",
        "recall": "recall",
        "F1": "f1",
        "exact": "exact",
        "AER": "aer",
        "micro precision": "micro_precision",
        "micro recall": "micro_recall",
        "micro F1": "micro_f1",
    }
    if args.against:
        yield " " * 15 + "".join(f"  {n:>{w}}" for n, w in zip(names, widths, strict=True))
    else:
        widths = [6]
    for title, key in rows.items():
        cells = (f"  {getattr(s, key):{w}.2f}" for s, w in zip(scores, widths, strict=True))
        line = f"{title:15}{''.join(cells)}"
        if found := comparison.get(key):
            line += (
                f"  {found.difference:+.2f} (95% from {found.low:+.2f} to {found.high:+.2f}, "
                f"p = {found.p_value:.4f})"
            )
        yield line
    links = "sure and possible" if args.links == "possible" else "sure"
    bootstrap = f", {args.samples:,} resamples, seed {args.seed}" if args.against else ""
    yield f"{scores[0].pairs:,} pairs, {links} links{bootstrap}, manli {__version__}"
