"""Score predicted links against gold links, or the verdicts of manli-check against labels.

manli-eval gold.json aligned.jsonl
manli-eval gold.pharaoh ours.pharaoh --against theirs.pharaoh --json
manli-eval labelled.tsv checked.jsonl
"""

import argparse
import json
import logging
from collections.abc import Iterable, Iterator
from dataclasses import asdict

from manli import __version__
from manli.alignment import Link
from manli.cli import options, verdict_scores
from manli.cli.console import printable
from manli.errors import InputError, UsageError
from manli.evaluation import Comparison, Counts, Scores, compare, count, summarize
from manli.formats.corrections import accepted_beside, holds_corrections, numbered_corrections
from manli.formats.link_files import NaaclLinks, has_no_texts, is_padded
from manli.formats.links import NO_LINKS, check_range
from manli.formats.opening import open_input
from manli.formats.options import ReadOptions
from manli.formats.pairing import check_same_tokens, in_step
from manli.formats.reading import FORMATS, SIDE_READERS, PairFile, beside, checked, open_pairs
from manli.formats.records import Record
from manli.formats.rows import RecordOrError, SkippedRow, tokens_of

logger = logging.getLogger("manli")

_PREDICTED_FLAG = "--one-based-predicted"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s GOLD PREDICTED [--links sure|possible] [--json] [options]"
    add = parser.add_argument
    add("gold", metavar="GOLD", help="a file with gold links or labels")
    add(
        "predicted",
        nargs="?",
        metavar="PREDICTED",
        help="a system's links or verdicts, or -; verdicts that carry their labels need no GOLD",
    )
    add(
        "--links",
        choices=("sure", "possible"),
        default="sure",
        help="the gold: sure links (the default), or sure and possible ones together",
    )
    add(
        "--labels",
        type=verdict_scores.label_meanings,
        metavar="LABEL=VERDICT,...",
        help="what GOLD's labels mean, such as good=entailment,bad=not_entailment",
    )
    add("--json", action="store_true", help="print one JSON object")
    add("--against", metavar="OTHER", help="a second system's links, for a paired bootstrap")
    add("--samples", type=options.positive_int, default=10_000, metavar="N", help="default: 10,000")
    add("--seed", type=options.natural_int, default=0, metavar="N", help="for the bootstrap")
    add("--one-based", action="store_true", help="the gold links count tokens from 1")
    add(_PREDICTED_FLAG, action="store_true", help="the systems' links count tokens from 1")
    formats = [name for name in FORMATS if name not in SIDE_READERS]
    add("--input-format", choices=formats, metavar="NAME", help=f"GOLD's: {', '.join(formats)}")
    for role in ("source", "target", "id", "label", "links"):
        add(f"--{role}-column", metavar="NAME", help=f"GOLD's {role} column, or its position")
    add("--sheet", metavar="NAME", help="GOLD's sheet, if it is a workbook")
    add("--predicted-format", choices=formats, metavar="NAME", help="default: found from content")
    add("--encoding", metavar="NAME", help="default: UTF-8, UTF-16 or Windows-1252, as found")
    options.add_limits(parser)


def run(args: argparse.Namespace) -> int:
    if [args.gold, args.predicted, args.against].count("-") > 1 or (
        args.against and args.predicted and args.gold == "-"
    ):
        raise UsageError("only one system's links can come from standard input")
    for_system = ReadOptions(
        one_based=args.one_based_predicted, encoding=args.encoding, limits=options.limits(args)
    )
    with open_input(args.predicted or args.gold, for_system) as file:
        if verdict_scores.holds_verdicts(file):
            print(verdict_scores.report(file, args))
        elif args.predicted:
            print(_report(PairFile(file, args.predicted_format), args))
        else:
            raise UsageError(
                f"give PREDICTED after GOLD; {file.name} is not from manli-check --format jsonl"
            )
    return 0


def _report(system: PairFile, args: argparse.Namespace) -> str:
    counts = [list(_counts(system, args))]
    if args.against:
        with open_pairs(args.against, system.file.options, args.predicted_format) as other:
            counts.append(list(_counts(other, args)))
    scores = [summarize(each) for each in counts]
    comparison = compare(*counts, samples=args.samples, seed=args.seed) if args.against else {}
    if not args.json:
        return "\n".join(
            _table([args.predicted, args.against][: len(scores)], scores, comparison, args)
        )
    found = asdict(scores[0]) | {"links": args.links, "version": __version__}
    if args.against:
        found["against"] = asdict(scores[1])
        found["difference"] = {name: asdict(value) for name, value in comparison.items()}
    return json.dumps(found)


def _counts(system: PairFile, args: argparse.Namespace) -> Iterator[Counts]:
    skipped, unlabelled, has_possible = 0, 0, False
    with open_pairs(args.gold, options.read_options(args), args.input_format) as gold:
        for wanted, found in _side_by_side(gold, system):
            if _is_blank(wanted):
                unlabelled += 1
                continue
            truth = _with_links(wanted)
            links: frozenset[Link] = frozenset()
            if isinstance(found, SkippedRow) or _is_blank(found):
                skipped += 1
            else:
                guess = _with_links(found)
                _check(guess, truth, system, _PREDICTED_FLAG)
                _check(truth, guess, gold, "--one-based")
                links = guess.links(args.links)
            has_possible = has_possible or bool(truth.possible)
            yield count(truth.links(args.links), links, sure=truth.links(), possible=truth.possible)
    if unlabelled:
        logger.warning(
            "%s: %d pairs with blank links are left out; write %s where nothing aligns",
            *(gold.file.name, unlabelled, NO_LINKS),
        )
    if skipped:
        name = system.file.name
        logger.warning("%s: %d skipped or blank pairs count as having no links", name, skipped)
    if args.links == "possible" and not has_possible:
        logger.warning("%s marks no link as possible, so all its links are used", gold.file.name)


def _side_by_side(gold: PairFile, system: PairFile) -> Iterator[tuple[RecordOrError, ...]]:
    """NAACL's numbers may be the pairs' ids, and then they need not start from 1."""
    if holds_corrections(gold.file) or holds_corrections(system.file):
        return _accepted_pairs(gold, system)
    if gold.format != "naacl":
        return beside(gold.rows, gold.file, system)
    wanted = NaaclLinks(gold.file)
    if system.format == "naacl":
        found = NaaclLinks(system.file)
        if is_padded(gold.file.head.strip().partition(" ")[0]) and wanted.numbers & found.numbers:
            return ((wanted.of(n), found.of(n)) for n in sorted(wanted.numbers | found.numbers))
        return found.beside(wanted, gold.file.name)
    rows = list(system.rows)
    if wanted.are_ids([row.id for row in rows]):
        return ((wanted.of(int(row.id)), row) for row in rows)
    return in_step([wanted, rows], [gold.file.name, system.file.name])


def _accepted_pairs(gold: PairFile, system: PairFile) -> Iterator[tuple[RecordOrError, ...]]:
    """Where a file is from manli serve, only the pairs accepted there count."""
    own, other = (gold, system) if holds_corrections(gold.file) else (system, gold)
    saved = numbered_corrections(own.file)
    waiting = sum(record.links_blank for record in saved.values())
    if waiting == len(saved):
        raise InputError(f"{own.file.name}: no pair has been accepted yet")
    if waiting:
        logger.warning("%s: %d pairs that were not accepted are left out", own.file.name, waiting)
    found: Iterable[tuple[Record, RecordOrError]]
    if holds_corrections(other.file):
        second = numbered_corrections(other.file)
        both = ((saved[k], second[k]) for k in saved if k in second)
        found = [two for two in both if not any(map(_is_blank, two))]
        if not found:
            raise InputError(f"no pair is accepted in both {own.file.name} and {other.file.name}")
    else:
        found = accepted_beside(saved, other.rows, other.file.name)
    return (two if own is gold else two[::-1] for two in found)


def _is_blank(row: RecordOrError) -> bool:
    return isinstance(row, Record) and row.links_blank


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
            line += f"  {verdict_scores.describe_lead(found)}"
        yield line
    links = "sure and possible" if args.links == "possible" else "sure"
    bootstrap = f", {args.samples:,} resamples, seed {args.seed}" if args.against else ""
    yield f"{scores[0].pairs:,} pairs, {links} links{bootstrap}, manli {__version__}"
