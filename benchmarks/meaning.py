"""Telling `changed` from `reworded`, against the intents that people gave to IteraTeR's edits.

A block is taken to have changed in meaning if any edit in it has the intent meaning-changed.
"""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from common import argument_parser, report, spread

import manli
from manli.differences.blocks import Block

FEW_TOKENS = 8
"""The baseline calls a block changed if more tokens than this differ. Chosen on the first part."""


def documents(data: Path, part: str) -> list[dict[str, Any]]:
    """Half of them. All versions of one document are in the same half."""
    lines = (data / "revisions/iterater-documents.jsonl").read_text("utf-8").split("\n")
    return [
        each
        for each in map(json.loads, filter(None, lines))
        if zlib.crc32(each["id"].rpartition("-")[0].encode()) % 2 == (part == "report")
    ]


def intents(block: Block, edits: Sequence[dict[str, Any]]) -> set[str]:
    """An insertion at either end of the block may be a sentence of its own, and is left out."""
    start, end = block.source[0][0], block.source[-1][1]
    return {edit["intent"] for edit in edits if edit["chars"][0] < end and start < edit["chars"][1]}


def changed_tokens(block: Block) -> int:
    spans = (span for c in block.changes if c.kind != "moved" for span in (c.source, c.target))
    return sum(end - start for start, end in spans)


def scores(gold: Sequence[bool], found: Sequence[bool]) -> dict[str, float]:
    pairs = list(zip(gold, found, strict=True))
    caught = 100 * pairs.count((True, True)) / gold.count(True)
    passed = 100 * pairs.count((False, False)) / gold.count(False)
    return {"changes caught": caught, "rewordings passed": passed, "mean": (caught + passed) / 2}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--part", choices=("choose", "report"), default="report")
    parser.add_argument("--documents", type=int, help="a sample of so many")
    parser.add_argument("--models", nargs="+", default=["classic", "precise"])
    args, rows = parser.parse_args(), []
    for model in args.models:
        blocks, gold = [], []
        for each in spread(documents(args.data, args.part), args.documents):
            for block in manli.diff(each["source"], each["target"], aligner=model).blocks:
                if block.changes and (found := intents(block, each["edits"])):
                    blocks.append(block)
                    gold.append("meaning-changed" in found)
        methods = {
            "everything changed": [True] * len(blocks),
            f"over {FEW_TOKENS} tokens differ": [changed_tokens(b) > FEW_TOKENS for b in blocks],
            "manli": [block.status == "changed" for block in blocks],
        }
        about = {"model": model, "blocks": len(gold), "changed": sum(gold)}
        rows += [about | {"method": name} | scores(gold, found) for name, found in methods.items()]
    report(args.output, "meaning", rows)


if __name__ == "__main__":
    main()
