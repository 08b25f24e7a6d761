"""The shipped word aligners on the test sets, through manli-decode and manli-eval."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from common import EDINBURGH_TEST, MSR_TEST, argument_parser, report

RUNS = (
    ("classic", MSR_TEST, "sure"),
    ("classic", EDINBURGH_TEST, "sure"),
    ("precise", MSR_TEST, "sure"),
    ("precise", EDINBURGH_TEST, "sure"),
    ("precise", "multimwa/wiki-dev.tsv", "sure"),
    ("broad", "multimwa/mtref-test.tsv", "possible"),
)


def manli(*arguments: object) -> str:
    command = [sys.executable, "-m", "manli", *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def main() -> None:
    args, rows = argument_parser(__doc__).parse_args(), []
    with tempfile.TemporaryDirectory() as folder:
        found = Path(folder, "found.jsonl")
        for model, name, links in RUNS:
            manli("decode", args.data / name, "--model", model, "-o", found)
            scores = json.loads(manli("eval", args.data / name, found, "--links", links, "--json"))
            kept = {key: scores[key] for key in ("pairs", "precision", "recall", "f1", "exact")}
            rows.append({"model": model, "file": name, "links": links, **kept})
    report(args.output, "accuracy", rows)


if __name__ == "__main__":
    main()
