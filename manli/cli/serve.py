"""Correct a file's links in the browser, and answer align, check and diff over HTTP.

manli serve pairs.tsv -o corrected.jsonl
manli serve --port 8765
"""

import argparse
import logging
import os
import re
import secrets
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from itertools import chain, islice
from typing import TYPE_CHECKING

from manli._util.files import check_not_input, is_stream, uncompressed_name
from manli.cli import console, options
from manli.errors import InputError, ResourceError, UsageError
from manli.formats.rows import RecordOrError, RowError

if TYPE_CHECKING:
    from fastapi import APIRouter

    from manli.aligner import Aligner
    from manli.server.editor.saving import CorrectionsFile

logger = logging.getLogger("manli")

_HIGHEST_PORT = 65_535
_TOKEN = re.compile(r"[A-Za-z0-9._~+/=-]+")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [FILE] [-o CORRECTED] [--host ADDRESS] [--port N] [options]"
    add = parser.add_argument
    add(
        "input", nargs="?", metavar="FILE", help="pairs to correct, in any format that decode reads"
    )
    add(
        "-o",
        "--output",
        metavar="CORRECTED",
        help="the JSON Lines to save to and go on from (default: FILE.corrected.jsonl)",
    )
    add("--model", metavar="NAME|PATH", help="the aligner (default: as in each command)")
    add("--judge", metavar="NAME", help="for /check and /diff (default: as in those commands)")
    options.add_languages(parser)
    add = parser.add_argument_group("listening").add_argument
    add("--host", default="127.0.0.1", metavar="ADDRESS", help="default: 127.0.0.1")
    add("--port", type=_port, default=8765, metavar="N", help="default: 8765; 0 takes a free one")
    add(
        "--token",
        metavar="SECRET",
        help="what requests must show (default: $MANLI_TOKEN, or beyond loopback a random one)",
    )
    for name, default, meaning in (
        ("--max-body-bytes", 4_000_000, "in one request"),
        ("--max-requests", 64, "running or waiting"),
    ):
        described = f"{meaning} (default: {default:,})"
        add(name, type=options.positive_int, default=default, metavar="N", help=described)
    options.add_resources(parser)
    options.add_reading(parser)


def _port(text: str) -> int:
    if (port := options.natural_int(text)) > _HIGHEST_PORT:
        raise argparse.ArgumentTypeError(f"expected a port up to {_HIGHEST_PORT}, not {text!r}")
    return port


def run(args: argparse.Namespace) -> int:
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise ResourceError("this needs FastAPI and uvicorn; run pip install 'manli[serve]'")
    from manli.server import listening
    from manli.server.access import Access, is_loopback
    from manli.server.app import make_app
    from manli.server.editor.saving import CorrectionsFile
    from manli.server.gate import Capacity
    from manli.server.jobs import Jobs

    output, token, idle = _output(args), _given_token(args), threading.Event()
    with ExitStack() as stack:
        listener = stack.enter_context(listening.listen(args.host, args.port))
        url = listening.url_of(listener)
        if token is None and not is_loopback(listener.getsockname()[0]):
            token = secrets.token_urlsafe(24)
            url += f"?token={token}"
        if output:
            rows = _readable(options.rows(args.input, args), args)
            file = stack.enter_context(CorrectionsFile.opened(output, options.limits(args)))
        settings = {name: getattr(args, name) for name in ("parser", "encoder", "languages")}
        jobs, editor = Jobs(args.model, args.judge, **settings, limits=options.limits(args)), None
        if args.judge:
            jobs.checker()
        if output:
            editor = stack.enter_context(_editing(args.input, rows, file, jobs.aligner, idle))
            logger.info("each step is saved in %s", output)
        else:
            # The parser and the networks load on first use, which no request should pay for.
            jobs.aligner.align("It is ready.", "It was ready.")
        capacity = Capacity(args.max_body_bytes, args.max_requests)
        app = make_app(jobs, Access(token), capacity, idle, editor)
        console.say(f"listening on {url} (Ctrl-C stops it)")
        listening.serve(app, listener)
    return 0


def _output(args: argparse.Namespace) -> str | None:
    if args.input is None:
        if args.output or args.target or args.gold:
            raise UsageError("give the FILE of pairs to correct; see --help")
        return None
    if args.output is None and (args.input == "-" or is_stream(args.input)):
        raise UsageError("give -o, the file in which to save the corrections")
    output = args.output or str(uncompressed_name(args.input).with_suffix(".corrected.jsonl"))
    check_not_input(output, [args.input, args.target, args.gold])
    if not output.lower().endswith((".jsonl", ".ndjson")):
        raise UsageError(
            f"cannot write {output}: corrections are saved as .jsonl, which manli-convert can "
            "turn into other formats"
        )
    return output


def _given_token(args: argparse.Namespace) -> str | None:
    token = (os.environ.get("MANLI_TOKEN") or None) if args.token is None else args.token
    if token is not None and not _TOKEN.fullmatch(token):
        raise UsageError("a token is made of ASCII letters, digits and the marks . _ ~ + / = -")
    return token


def _readable(rows: Iterator[RecordOrError], args: argparse.Namespace) -> Iterator[RecordOrError]:
    """A bad pair is shown as skipped, but a file that begins with nothing else is the wrong one."""
    first = list(islice(rows, 20))
    if not first:
        raise InputError(f"{args.input} has no pairs")
    if isinstance(first[0], RowError) and all(isinstance(row, RowError) for row in first):
        raise first[0]
    return chain(first, rows)


@contextmanager
def _editing(
    name: str,
    rows: Iterator[RecordOrError],
    file: "CorrectionsFile",
    aligner: "Aligner",
    idle: threading.Event,
) -> Iterator["APIRouter"]:
    from manli.server.editor.pairs import Pairs
    from manli.server.editor.ranking import rank_first, ranking_the_rest
    from manli.server.editor.routes import editor_routes
    from manli.server.editor.session import Editor

    pairs = Pairs(rows, aligner)
    editor = Editor(pairs, file, aligner)
    rank_first(pairs)
    with ranking_the_rest(pairs, idle):
        yield editor_routes(editor, os.path.basename(name))
