"""Running a command so that every foreseen end is one line and an exit status."""

import argparse
import atexit
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from importlib import import_module
from typing import Any, NoReturn

from manli import __version__
from manli.cli import console
from manli.errors import ManliError, UsageError, unknown_name

COMMANDS = {
    "decode": ("decode", "align pairs of texts"),
    "eval": ("evaluate", "score links against gold links"),
    "train": ("train", "train or adapt a model"),
    "check": ("check", "say whether a source supports a text"),
    "diff": ("diff", "show what changed between two documents"),
    "project": ("project", "carry labels to a translation"),
    "serve": ("serve", "correct links in a browser, or answer over HTTP"),
    "convert": ("convert", "change a file's format, or merge annotators"),
    "fetch": ("fetch", "download the parser and the networks ahead of time"),
}
FAILED = 2
_SIGNALLED = 128
_SIGPIPE = 13


def main(arguments: Sequence[str] | None = None) -> int:
    """Run ``manli COMMAND ...`` and return its exit status."""
    name, *rest = (sys.argv[1:] if arguments is None else arguments) or [""]
    if name in COMMANDS:
        return run_command(name, rest)
    if name in ("-h", "--help"):
        print("usage: manli COMMAND ...\n\nEach is also a script, such as manli-decode.\n")
        for command, (_, purpose) in COMMANDS.items():
            print(f"  {command:9}{purpose}")
        return 0
    if name == "--version":
        print(f"manli {__version__}")
        return 0
    needed = f"name a command: {', '.join(COMMANDS)}"
    console.say(f"manli: error: {unknown_name('command', name, COMMANDS) if name else needed}")
    return FAILED


def run_command(name: str, arguments: Sequence[str] | None = None) -> int:
    program = f"manli-{name}"
    # The process is ours, so spaCy may skip its slow import of torch.
    os.environ.setdefault("MANLI_HIDE_TORCH", "1")
    console.prepare_stdout()
    try:
        with _terminable():
            module = import_module(f"manli.cli.{COMMANDS[name][0]}")
            parser = _CommandLine(program, module.__doc__)
            module.add_arguments(parser)
            args = parser.parse(sys.argv[1:] if arguments is None else arguments)
            with console.messages(program, quiet=args.quiet):
                status = module.run(args)
            sys.stdout.flush()
            return status
    except SystemExit as end:
        return int(end.code or 0)
    except KeyboardInterrupt as stop:
        number = stop.args[0] if isinstance(stop, _Terminated) else signal.SIGINT
        solvers = sys.modules.get("manli.solvers.interrupting")
        if solvers and solvers.is_solver_running():
            # Python's orderly exit would pull the solver's library from under it, and crash.
            atexit.register(os._exit, _SIGNALLED + number)
        return _report(program, "interrupted", stop, _SIGNALLED + number)
    except BrokenPipeError as error:
        return _report(program, "the output was closed", error, _SIGNALLED + _SIGPIPE)
    except OSError as error:
        cause = ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)
        return _report(program, f"error: {cause}", error, FAILED)
    except MemoryError as error:
        return _report(program, "error: out of memory; try fewer --jobs", error, FAILED)
    except ManliError as error:
        return _report(program, f"error: {error}", error, FAILED)


def _report(program: str, cause: str, error: BaseException, status: int) -> int:
    """Notes on the error say where the finished work is."""
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes again as it exits, and would print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    with suppress(OSError):
        console.say("; ".join([f"{program}: {cause}", *getattr(error, "__notes__", ())]))
    return status


class _Terminated(KeyboardInterrupt):
    """A request to end, which cleans up as Ctrl-C does."""


@contextmanager
def _terminable() -> Iterator[None]:
    def stop(number: int, frame: object) -> NoReturn:
        raise _Terminated(number)

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    # A signal that nohup has set to be ignored stays so.
    taken = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


class _CommandLine(argparse.ArgumentParser):
    def __init__(self, program: str, description: str | None) -> None:
        super().__init__(
            program,
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        self.add_argument("--version", action="version", version=f"manli {__version__}")
        self.add_argument("-q", "--quiet", action="store_true", help="show no progress")

    def parse(self, arguments: Sequence[str]) -> Any:
        args, unknown = self.parse_known_intermixed_args(_with_pair_guarded(list(arguments)))
        if unknown and unknown[0].startswith("-"):
            options = sorted(set(re.findall(r"(?m)(?:^  |, )(--[\w-]+)", self.format_help())))
            close = get_close_matches(unknown[0].partition("=")[0], options, n=1)
            hint = f"did you mean {close[0]}?" if close else f"choose from {', '.join(options)}"
            raise UsageError(f"unknown option {unknown[0]}; {hint}")
        if unknown:
            raise UsageError(f"unexpected argument {unknown[0]!r}; see {self.prog} --help")
        return args

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def _with_pair_guarded(arguments: list[str]) -> list[str]:
    """Keep argparse from taking a text such as -LRB- for an option. No argument holds a NUL."""
    for k in range(len(arguments)):
        if "--pair" in arguments[max(0, k - 2) : k] and not re.match(r"--\w|-\w$", arguments[k]):
            arguments[k] = "\0" + arguments[k]
    return arguments
