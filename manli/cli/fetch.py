"""Fetch the parser, the encoders and the judge now, so that later runs need no network."""

import argparse
from pathlib import Path

from manli.errors import ResourceError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only",
        choices=[*_FETCHERS, *_ON_REQUEST],
        help="fetch one of them. The classic model needs only the parser; deep-encoder is for "
        "the deep models, spans, relations, check and diff; judge is for check and diff; "
        "multilingual needs only multilingual-encoder; large-judge is for --judge large, and is "
        "fetched only if named",
    )


def run(args: argparse.Namespace) -> int:
    """Print each folder, which --parser or --encoder can name on a machine with no network."""
    failures = []
    for name in [args.only] if args.only else _FETCHERS:
        try:
            print(f"{name}: {(_FETCHERS | _ON_REQUEST)[name]()}", flush=True)
        except ResourceError as error:
            failures.append(str(error))
    if failures:
        raise ResourceError("; also ".join(failures))
    return 0


def _parser() -> Path:
    from manli.parsing import Parser
    from manli.parsing.provision import fetch_parser

    folder = fetch_parser()
    Parser().parse("Ready.")  # The first parse fills the cache that later runs start from.
    return folder


def _encoder() -> Path:
    from manli.neural.encoder.fetching import MINILM, fetch_encoder

    return fetch_encoder(MINILM)


def _deep_encoder() -> Path:
    from manli.neural.encoder.fetching import DEBERTA, fetch_encoder

    return fetch_encoder(DEBERTA)


def _multilingual_encoder() -> Path:
    from manli.neural.encoder.fetching import fetch_encoder
    from manli.neural.translation.encoder import MULTILINGUAL

    return fetch_encoder(MULTILINGUAL)


def _judge() -> Path:
    from manli.judges import fetch_judge

    return fetch_judge()


def _large_judge() -> Path:
    from manli.judges import fetch_judge

    return fetch_judge(large=True)


_ON_REQUEST = {"large-judge": _large_judge}
_FETCHERS = {
    "parser": _parser,
    "encoder": _encoder,
    "deep-encoder": _deep_encoder,
    "multilingual-encoder": _multilingual_encoder,
    "judge": _judge,
}
