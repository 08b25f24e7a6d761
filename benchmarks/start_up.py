"""Whole commands from the shell, in this checkout and in another, such as the last release's."""

import argparse
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from common import medians_in_turn, report, seconds

ROOT = Path(__file__).resolve().parents[1]
PAIR = "Ann passed away in May.", "Ann died in May, they said."
DOCUMENT = str(ROOT / "examples/terms-old.md")
COMMANDS = {
    "decode --pair": ["decode", "--pair", *PAIR],
    "diff, equal files": ["diff", DOCUMENT, DOCUMENT],
}


def output_of(checkout: Path, arguments: list[str], scratch: str) -> bytes:
    """Both sides run from bytecode, as an installed package does, which is kept in `scratch`."""
    variables = os.environ | {"PYTHONPATH": str(checkout), "PYTHONPYCACHEPREFIX": scratch}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, "-m", "manli", *arguments]
    return subprocess.check_output(command, cwd=checkout, env=variables)


def compare(other: Path, arguments: list[str], scratch: str, repeats: int) -> dict[str, object]:
    runs = {
        name: partial(output_of, checkout, arguments, scratch)
        for name, checkout in (("other", other), ("this", ROOT))
    }
    # The first run of each also fills the caches.
    same = runs["other"]() == runs["this"]()
    times = medians_in_turn({name: partial(seconds, run) for name, run in runs.items()}, repeats)
    return {
        "other, s": times["other"],
        "this, s": times["this"],
        "share": times["this"] / times["other"],
        "same output": "yes" if same else "no",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("other", type=Path, metavar="CHECKOUT", help="as from: git worktree add CHECKOUT COMMIT")
    add("--repeats", type=int, default=7)
    add("--pairs", type=Path, metavar="FILE", help="time this file instead, in one process")
    add("--models", default="classic,precise", help="for --pairs, with commas between them")
    add("--output", type=Path, default=Path(__file__).parent / "results", metavar="DIR")
    args = parser.parse_args()
    if not (args.other / "manli/__main__.py").is_file():
        parser.error(f"{args.other} is no checkout of manli")
    commands = COMMANDS
    if args.pairs:
        decode = ["decode", str(args.pairs.resolve()), "--jobs=1", "--format=jsonl", "--model"]
        commands = {model: [*decode, model] for model in args.models.split(",")}
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            {"command": name} | compare(args.other.resolve(), arguments, scratch, args.repeats)
            for name, arguments in commands.items()
        ]
    report(args.output, "start_up_pairs" if args.pairs else "start_up", rows)


if __name__ == "__main__":
    main()
