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
WORDS_A_PAGE = 500
SHUFFLED_ROWS = 3_000


def versions(data: Path, pages: int, changes: int) -> tuple[str, str]:
    """Real sentences, of which some give way to their revisions. The lines are rewrapped.

    Past the end of the corpora, their revised sentences fill the pages.
    """
    revisions = {}
    for name in FILES:
        for line in (data / f"unlabelled/{name}.jsonl").read_text("utf-8").split("\n")[:-1]:
            pair = json.loads(line)
            revisions[pair["source"]] = pair["target"]
    chance = random.Random(0)
    sources = chance.sample(list(revisions), len(revisions))
    # Every size gets the same mixture of revisions, and none of them is also among the filling.
    edited, filling = sources[:changes], sources[changes:]
    old, words = list(edited), pages * WORDS_A_PAGE - len(" ".join(edited).split())
    for sentence in (*filling, *map(revisions.get, filling)):
        if words <= 0:
            break
        old.append(sentence)
        words -= len(sentence.split())
    new = [*map(revisions.get, edited), *old[changes:]]
    order = chance.sample(range(len(old)), len(old))
    return wrapped([old[k] for k in order], 72), wrapped([new[k] for k in order], 90)


def wrapped(sentences: list[str], width: int) -> str:
    starts = range(0, len(sentences), SENTENCES_A_PARAGRAPH)
    paragraphs = (" ".join(sentences[k : k + SENTENCES_A_PARAGRAPH]) for k in starts)
    return "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)


def shuffled_rows() -> tuple[str, str]:
    chance = random.Random(0)
    rows = [
        f"Order {k} of {chance.randrange(1, 20)} boxes was sent to depot {chance.randrange(9)}."
        for k in range(SHUFFLED_ROWS)
    ]
    return "\n".join(rows), "\n".join(chance.sample(rows, len(rows)))


def measure(texts: tuple[str, str], options: list[str], repeats: int) -> dict[str, float]:
    """In new processes."""
    command = [sys.executable, "-m", "manli", "diff", "-q", "old.txt", "new.txt", "-o", "diff.json"]
    spent, memory = [], []
    with tempfile.TemporaryDirectory() as folder:
        for name, text in zip(("old.txt", "new.txt"), texts, strict=True):
            Path(folder, name).write_text(text, "utf-8")
        for _ in range(repeats):
            start = time.perf_counter()
            _, status, usage = os.wait4(subprocess.Popen([*command, *options], cwd=folder).pid, 0)
            if status:
                raise SystemExit("manli diff failed")
            spent.append(time.perf_counter() - start)
            memory.append(usage.ru_maxrss // 1000)
        blocks = json.loads(Path(folder, "diff.json").read_text("utf-8"))["blocks"]
    return {
        "blocks that differ": sum(block["status"] != "same" for block in blocks),
        "moved": sum(block["moved"] for block in blocks),
        "seconds": statistics.median(spent),
        "peak MB": max(memory),
    }


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[100, 1_000])
    parser.add_argument("--changes-a-page", type=float, nargs="+", default=[0, 1])
    parser.add_argument("--judge", help="default: that of the command")
    parser.add_argument("--repeats", type=int, default=3)
    args, rows = parser.parse_args(), []
    options = ["--judge", args.judge] if args.judge else []
    for pages in args.pages:
        for rate in args.changes_a_page:
            texts = versions(args.data, pages, changes := round(rate * pages))
            about = {"documents": f"{pages:,} pages", "changes": changes}
            rows.append(about | measure(texts, options, args.repeats))
    about = {"documents": f"{SHUFFLED_ROWS:,} shuffled rows", "changes": 0}
    rows.append(about | measure(shuffled_rows(), options, args.repeats))
    report(args.output, "document_size", rows)


if __name__ == "__main__":
    main()
