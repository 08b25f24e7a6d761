"""The options that `check` and `diff` share."""

import argparse


def add_judge_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--judge",
        metavar="NAME",
        help="what decides where letters and facts cannot: rules, small, base, large or a "
        "registered name (default: base, or rules with a model that has no network)",
    )
    parser.add_argument("--explain", action="store_true", help="show what accounted for each edit")
