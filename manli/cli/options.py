"""Options that several commands share."""

import argparse
import logging
import math
import os
from collections.abc import Generator, Iterator, Sequence
from dataclasses import fields

from manli.formats.options import ReadOptions
from manli.formats.reading import FORMATS, checked, read_rows
from manli.formats.records import Record
from manli.formats.rows import RecordOrError
from manli.limits import Limits

_LIMITS = {
    "max_tokens": "tokens in one text",
    "max_token_pairs": "source tokens times target tokens",
    "max_record_bytes": "bytes in one record",
    "max_nesting": "levels of JSON or XML",
    "max_unpacked_bytes": "bytes that a small packed file unpacks to",
}


def positive_int(text: str) -> int:
    return _whole_number(text, 1)


def natural_int(text: str) -> int:
    return _whole_number(text, 0)


def _whole_number(text: str, least: int) -> int:
    digits = text.replace("_", "").replace(",", "")
    if not digits.isdecimal() or int(digits) < least:
        raise argparse.ArgumentTypeError(f"expected a whole number from {least}, not {text!r}")
    return int(digits)


def positive_float(text: str) -> float:
    if not 0 < (number := _number(text)) < math.inf:
        raise argparse.ArgumentTypeError(f"expected a number above 0, not {text!r}")
    return number


def probability(text: str) -> float:
    if not 0 <= (number := _number(text)) <= 1:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to 1, not {text!r}")
    return number


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _jobs(text: str) -> int | None:
    """A negative number counts back from all the cores, as in joblib."""
    if text.startswith("-") and text[1:].isdecimal() and int(text):
        return None if int(text) == -1 else int(text)
    return positive_int(text)


def add_reading(parser: argparse.ArgumentParser) -> None:
    """How to read files of pairs, and the limits on them."""
    add = parser.add_argument_group("reading the input").add_argument
    add(
        "--input-format",
        choices=FORMATS,
        metavar="NAME",
        help=f"{', '.join(FORMATS)} (default: found from the content)",
    )
    add("--target", metavar="FILE", help="the targets, one for each line or sentence of the input")
    add("--gold", metavar="FILE", help="gold links for the input's pairs, in a file of their own")
    add("--tokenized", action="store_true", help="split the texts at spaces and nowhere else")
    add("--one-based", action="store_true", help="the gold links count tokens from 1")
    for role in ("source", "target", "id", "label", "links"):
        add(f"--{role}-column", metavar="NAME", help=f"the {role} column or key, or its position")
    add(
        "--quoting",
        choices=("auto", "csv", "none"),
        default="auto",
        help="whether quotes round a cell are markup (csv) or text (none)",
    )
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether a table's first row names its columns (default: as it looks)",
    )
    add("--sheet", metavar="NAME", help="the sheet of a workbook (default: the first with pairs)")
    add("--encoding", metavar="NAME", help="default: UTF-8, UTF-16 or Windows-1252, as found")
    add_limits(parser)


def add_limits(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("limits")
    for name, meaning in _LIMITS.items():
        group.add_argument(
            f"--{name.replace('_', '-')}",
            type=positive_int,
            default=getattr(Limits, name),
            metavar="N",
            help=f"{meaning} (default: {getattr(Limits, name):,})",
        )


def add_jobs(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("working in parallel").add_argument
    add("--jobs", "-j", type=_jobs, metavar="N", help="processes (default: all cores, if it pays)")
    add("--scheduler", metavar="ADDRESS", help="work on the Dask cluster at this address")


def add_resources(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("resources").add_argument
    add("--parser", metavar="NAME|PATH", help="a spaCy pipeline (default: en_core_web_sm)")
    add("--encoder", metavar="FOLDER", help="a copy of the base encoder, instead of a download")


def add_languages(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--languages",
        metavar="SOURCE,TARGET",
        help="codes such as en,de, which pick the tokenizers of --model multilingual",
    )


def add_on_error(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--on-error",
        choices=("stop", "skip"),
        default="stop",
        help="at a bad pair, stop (the default), or keep its place in the output and go on",
    )


def warn_of_file_names(pair: Sequence[str], instead: str) -> None:
    """--pair takes the texts themselves."""
    if all(map(os.path.isfile, pair)):
        logging.getLogger("manli").warning(
            "--pair takes two texts, so it reads these names and not the files; for their "
            "contents, give %s",
            instead,
        )


def limits(args: argparse.Namespace) -> Limits:
    return Limits(**{name: getattr(args, name) for name in _LIMITS})


def read_options(args: argparse.Namespace) -> ReadOptions:
    given = {field.name: getattr(args, field.name, None) for field in fields(ReadOptions)}
    return ReadOptions(**{k: v for k, v in given.items() if v is not None}, limits=limits(args))


def rows(
    path: str, args: argparse.Namespace, *, need_texts: bool = True
) -> Generator[RecordOrError, None, None]:
    options = read_options(args)
    return read_rows(
        path, options, args.input_format, args.target, args.gold, need_texts=need_texts
    )


def records(path: str, args: argparse.Namespace) -> Iterator[Record]:
    """The pairs of a file, with those of --target and --gold if they are given."""
    return map(checked, rows(path, args))
