"""Train a model on aligned pairs, or adapt one.

manli-train corpus.json -o my-model
manli-train corrected.jsonl --init precise --dev dev.jsonl -o my-model
"""

import argparse
import logging
from dataclasses import replace

from manli._util.files import check_not_input
from manli.cli import options
from manli.errors import UsageError

logger = logging.getLogger("manli")

_SETTINGS = ("epochs", "seed", "rate", "decay", "margin", "miss_cost", "vague", "shards")
_PASSED = (
    "links", "constraints", "features", "proposers", "max_phrase", "gaps", "remember", "retrain",
    "parser", "encoder", "languages", "jobs", "scheduler",
)  # fmt: skip


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s TRAIN... -o MODEL [--dev FILE] [--init MODEL] [options]"
    add = parser.add_argument
    add("inputs", nargs="+", metavar="TRAIN", help="files of pairs with gold links")
    add("-o", "--output", required=True, metavar="MODEL", help="the folder to write")
    add("--dev", metavar="FILE", help="pairs to score after each epoch, and to calibrate on")
    add("--init", metavar="MODEL", help="adapt this model (default: a new one like classic)")
    add(
        "--links",
        choices=("sure", "possible"),
        help="learn sure links, or sure and possible ones together (default: the model's, or sure)",
    )
    add("--constraints", metavar="NAMES", help="modifier,lineage or none (default: the model's)")
    add("--features", default=(), metavar="NAMES", help="installed plugins to add")
    add("--proposers", default=(), metavar="NAMES", help="installed plugins to add")
    add("--max-phrase", type=options.positive_int, metavar="N", help="tokens a side (default: 6)")
    add(
        "--gaps",
        action=argparse.BooleanOptionalAction,
        help="learn phrases with a gap, and align them by default (default: as the model does)",
    )
    add(
        "--remember",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="with --init, remember the links that the weights still get wrong (the default)",
    )
    add(
        "--pointer",
        action=argparse.BooleanOptionalAction,
        help="train the weights used with the pointer, and a pointer if the model has none",
    )
    add(
        "--retrain",
        choices=("scorer", "pointer"),
        help="train this network too (needs the train extra)",
    )
    _add_perceptron(parser)
    options.add_languages(parser)
    options.add_jobs(parser)
    options.add_resources(parser)
    options.add_reading(parser)


def _add_perceptron(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the perceptron (defaults suit the model)").add_argument
    add("--epochs", type=options.positive_int, metavar="N", help="default: 10")
    add("--seed", type=options.natural_int, metavar="N", help="default: 0")
    add("--rate", type=options.positive_float, metavar="X", help="the first epoch's step")
    add("--decay", type=options.probability, metavar="X", help="the step's factor for each epoch")
    add("--margin", type=float, metavar="X", help="by how much gold should win for each wrong link")
    add("--miss-cost", type=float, metavar="X", help="wrong links that a missing one counts as")
    add("--vague", action=argparse.BooleanOptionalAction, help="the gold is long, loose spans")
    add("--shards", type=options.positive_int, metavar="N", help="parts that learn in parallel")


def run(args: argparse.Namespace) -> int:
    from manli.model import Model, check_destination
    from manli.training import Settings, train

    if (len(args.inputs) > 1 or args.dev) and (args.target or args.gold):
        raise UsageError(
            "--target and --gold go with one file; join files with manli-convert first"
        )
    check_not_input(args.output, [*args.inputs, args.dev, args.target, args.gold])
    check_destination(args.output)
    records = [record for path in args.inputs for record in options.records(path, args)]
    dev = list(options.records(args.dev, args)) if args.dev else None
    if args.links == "possible" and not any(record.possible for record in records):
        logger.warning("the training pairs mark no link as possible, so all their links are used")
    init = None if args.init is None else Model.load(args.init)
    pointer = args.retrain == "pointer" or args.pointer
    given = {name: getattr(args, name) for name in _SETTINGS if getattr(args, name) is not None}
    if args.rate is not None:
        given["pairs_for_full_rate"] = 0
    model = train(
        records,
        init=init,
        dev=dev,
        pointer=pointer,
        settings=replace(Settings.for_model(init or Model(), pointer), **given),
        limits=options.limits(args),
        **{name: getattr(args, name) for name in _PASSED},
    )
    model.save(args.output)
    logger.info("saved the model in %s", args.output)
    return 0
