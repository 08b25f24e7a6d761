"""Telling `changed` from `reworded`, against the intents that people gave to IteraTeR's edits.

A block is taken to have changed in meaning if any edit in it has the intent meaning-changed.
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from common import argument_parser, report, spread

import manli
from manli.differences.blocks import Block

FEW_TOKENS = 8
"""The baseline calls a block changed if more tokens than this differ."""


def unseen_documents(data: Path) -> list[dict[str, Any]]:
    """Those with no sentence, in any of their versions, that the link scorer was distilled on."""
    sys.path.append(str(Path(__file__).parents[1] / "scripts"))
    from unlabelled_pairs import revisions

    taught = [r for r in revisions(data) if r.id.startswith("iterater")]
    sentences = {" ".join(side.split()) for r in taught for side in (r.source, r.target)}
    lines = (data / "revisions/iterater-documents.jsonl").read_text("utf-8").split("\n")
    every = [(each["id"].rpartition("-")[0], each) for each in map(json.loads, filter(None, lines))]
    texts = ((name, " ".join(f"{d['source']} {d['target']}".split())) for name, d in every)
    seen = {name for name, text in texts if any(sentence in text for sentence in sentences)}
    return [each for name, each in every if name not in seen]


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
    parser.add_argument("--documents", type=int, help="a sample of so many")
    parser.add_argument("--judges", nargs="+", default=["rules", "small", "base"])
    args, rows = parser.parse_args(), []
    documents = spread(unseen_documents(args.data), args.documents)
    for judge in args.judges:
        blocks, gold = [], []
        for each in documents:
            for block in manli.diff(each["source"], each["target"], judge=judge).blocks:
                if block.changes and (found := intents(block, each["edits"])):
                    blocks.append(block)
                    gold.append("meaning-changed" in found)
        methods = {
            "everything changed": [True] * len(blocks),
            f"over {FEW_TOKENS} tokens differ": [changed_tokens(b) > FEW_TOKENS for b in blocks],
            "manli": [block.status == "changed" for block in blocks],
        }
        about = {
            "judge": judge,
            "documents": len(documents),
            "blocks": len(gold),
            "changed": sum(gold),
        }
        rows += [about | {"method": name} | scores(gold, found) for name, found in methods.items()]
    report(args.output, "meaning", rows)


if __name__ == "__main__":
    main()
