"""Small changes planted in long, repetitive texts that are then wrapped anew."""

import argparse
import difflib
import random
import re
import textwrap
from collections import Counter
from itertools import accumulate
from pathlib import Path

from common import report

import manli
from manli.differences.blocks import Block
from manli.text import Span

LICENCES = ("Apache-2.0", "GFDL-1.3", "GPL-2", "GPL-3", "LGPL-2.1", "MPL-2.0")
# The first group is replaced. A sentence is found without manli's own splitter.
EDITS = {
    "number": (r"(?<=[a-z] )(\d+)(?=[ ,])", lambda old: str(int(old) + 7)),
    "not added": (r"\b(?:is|are|must) ()(?!not)[a-z]", lambda old: "not "),
    "not dropped": (r"\b(?:is|are|do|does) (not )", lambda old: ""),
    "may to must": (r"\b(may) (?!not)", lambda old: "must"),
    "dropped sentence": (r"[a-z]\.\s+([A-Z][^.:;]{40,300}[a-z]\.\s+)(?=[A-Z])", lambda old: ""),
}
STATUS = dict.fromkeys(EDITS, "changed") | {"dropped sentence": "deleted"}
MOVE = "moved paragraph"
FAR = 6


def planted(text: str, chance: random.Random) -> tuple[str, dict[str, Span]]:
    """The new version, and where in `text` each change was made. No two share a paragraph."""
    pieces = re.split(r"(\n\s*\n)", text)
    paragraphs, starts = pieces[::2], [0, *accumulate(map(len, pieces))][::2]
    free = chance.sample(range(len(paragraphs)), len(paragraphs))
    places = {}
    for kind, (pattern, rewrite) in EDITS.items():
        matches = ((k, match) for k in free if (match := re.search(pattern, paragraphs[k])))
        if found := next(matches, None):
            k, match = found
            start, end = match.span(1)
            paragraphs[k] = paragraphs[k][:start] + rewrite(match[1]) + paragraphs[k][end:]
            places[kind] = (
                starts[k] + start,
                starts[k] + max(start + len(match[1].strip()), start + 1),
            )
            free.remove(k)
    k = next(k for k in free if 150 < len(paragraphs[k]) < 500)
    places[MOVE] = starts[k], starts[k] + len(paragraphs[k])
    far = [place for place in range(len(paragraphs)) if abs(place - k) > FAR]
    paragraphs.insert(chance.choice(far), paragraphs.pop(k))
    width = chance.randrange(50, 100)
    return "\n\n".join(textwrap.fill(" ".join(p.split()), width) for p in paragraphs), places


def covers(block: Block, place: Span) -> bool:
    return any(start < place[1] and place[0] < end for start, end in block.source)


def is_found(kind: str, place: Span, blocks: list[Block]) -> bool:
    there = [block for block in blocks if covers(block, place)]
    return any(block.moved if kind == MOVE else block.status == STATUS[kind] for block in there)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = [Path("/usr/share/common-licenses", name) for name in LICENCES]
    parser.add_argument("texts", nargs="*", type=Path, default=usual)
    parser.add_argument("--seeds", type=int, nargs=2, default=(200, 210), metavar=("FROM", "TO"))
    parser.add_argument("--output", type=Path, default=Path(__file__).parent / "results")
    args, rows = parser.parse_args(), []
    for path in args.texts:
        old, counts, worst = path.read_text("utf-8"), Counter[str](), 0
        for seed in range(*args.seeds):
            new, places = planted(old, random.Random(seed))
            blocks = [block for block in manli.diff(old, new).blocks if block.differs]
            spurious = sum(not any(covers(b, place) for place in places.values()) for b in blocks)
            lines = difflib.SequenceMatcher(None, old.splitlines(), new.splitlines())
            counts["planted"] += len(places)
            counts["found"] += sum(is_found(*change, blocks) for change in places.items())
            counts["spurious blocks"] += spurious
            counts["lines that difflib marks"] += sum(
                b - a for kind, a, b, _, _ in lines.get_opcodes() if kind != "equal"
            )
            worst = max(worst, spurious)
        rows.append({"text": path.name, **counts, "most spurious in one run": worst})
    report(args.output, "planted_changes", rows)


if __name__ == "__main__":
    main()
