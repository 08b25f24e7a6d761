"""The time and memory of the whole command manli diff, as documents grow."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import textwrap
import time
from pathlib import Path

from common import argument_parser, report

FILES = ("onestop", "iterater", "wikiauto", "wikisplit")
SENTENCES_A_PARAGRAPH = 6


def versions(data: Path, words: int, share: float) -> tuple[str, str]:
    """Real sentences, of which `share` give way to their revisions. The lines are rewrapped."""
    revisions = {}
    for name in FILES:
        for line in (data / f"unlabelled/{name}.jsonl").read_text("utf-8").split("\n")[:-1]:
            pair = json.loads(line)
            revisions[pair["source"]] = pair["target"]
    old = []
    for sentence in revisions:
        old.append(sentence)
        if (words := words - len(sentence.split())) <= 0:
            break
    new = list(old)
    for k in random.Random(0).sample(range(len(old)), round(share * len(old))):
        new[k] = revisions[old[k]]
    return wrapped(old, 72), wrapped(new, 90)


def wrapped(sentences: list[str], width: int) -> str:
    starts = range(0, len(sentences), SENTENCES_A_PARAGRAPH)
    paragraphs = (" ".join(sentences[k : k + SENTENCES_A_PARAGRAPH]) for k in starts)
    return "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)


def measure(folder: Path) -> tuple[float, int]:
    """Seconds and peak MB of a new process."""
    command = [sys.executable, "-m", "manli", "diff", "-q", "old.txt", "new.txt", "-o", "diff.json"]
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder).pid, 0)
    if status:
        raise SystemExit("manli diff failed")
    return time.perf_counter() - start, usage.ru_maxrss // 1000


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--words", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--changed", type=float, nargs="+", default=[0, 0.05], metavar="SHARE")
    parser.add_argument("--repeats", type=int, default=3)
    args, rows = parser.parse_args(), []
    for words in args.words:
        for share in args.changed:
            with tempfile.TemporaryDirectory() as name:
                folder = Path(name)
                for file, text in zip(
                    ("old", "new"), versions(args.data, words, share), strict=True
                ):
                    (folder / f"{file}.txt").write_text(text, "utf-8")
                spent, memory = zip(*(measure(folder) for _ in range(args.repeats)), strict=True)
                blocks = json.loads((folder / "diff.json").read_text("utf-8"))["blocks"]
            differing = sum(block["status"] != "same" or block["moved"] for block in blocks)
            rows.append(
                {"words": words, "changed (%)": 100.0 * share, "blocks that differ": differing}
                | {"seconds": statistics.median(spent), "peak MB": max(memory)}
            )
    report(args.output, "document_size", rows)


if __name__ == "__main__":
    main()
