"""Everyday paraphrases: whether two phrases are linked to each other and to nothing else."""

import argparse
import csv
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from common import print_table

from manli import Aligner
from manli.text import Tokens

CASES = Path(__file__).parents[1] / "tests" / "phrase_cases.tsv"
_ARTICLES = ("a", "an", "the")


def read_cases(path: Path = CASES) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def is_right(aligner: Aligner, case: Mapping[str, str]) -> bool:
    """Articles may go either way, and `…` marks a gap."""
    found = aligner.align(case["source"], case["target"])
    texts = found.source, found.target
    phrases = _tokens(texts[0], case["source_phrase"]), _tokens(texts[1], case["target_phrase"])
    for side, (text, phrase) in enumerate(zip(texts, phrases, strict=True)):
        for token in phrase:
            partners = {link[1 - side] for link in found.links if link[side] == token}
            other = texts[1 - side].tokens
            strays = {k for k in partners - phrases[1 - side] if other[k].lower() not in _ARTICLES}
            if text.tokens[token].lower() not in _ARTICLES and (strays or not partners):
                return False
    return True


def _tokens(text: Tokens, phrase: str) -> set[int]:
    found, end = set(), 0
    for piece in map(str.strip, phrase.split("…")):
        start = next(a for a, _ in text.offsets if a >= end and text.string.startswith(piece, a))
        end = start + len(piece)
        found |= {k for k, (a, b) in enumerate(text.offsets) if a < end and start < b}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=Path, default=CASES)
    parser.add_argument("--models", nargs="+", default=["precise", "broad", "deep", "deep-broad"])
    parser.add_argument("--misses", action="store_true", help="list them")
    args, rows = parser.parse_args(), []
    for model in args.models:
        aligner, by_kind = Aligner.load(model), defaultdict(list)
        for case in read_cases(args.cases):
            right = is_right(aligner, case)
            for kind in {"all", case.get("kind", "all")}:
                by_kind[kind].append(right)
            if args.misses and not right:
                print(model, case["source_phrase"], case["target_phrase"], sep=" | ")
        rows.append(
            {"model": model} | {k: 100 * sum(v) / len(v) for k, v in sorted(by_kind.items())}
        )
    print_table(rows, "percent right")


if __name__ == "__main__":
    main()
