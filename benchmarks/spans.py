"""Long paraphrases: accuracy beside baselines, how often spans declines, and its calibration."""

import csv
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from accuracy import calibration_error
from chunk_baselines import greedy
from common import (
    Row,
    accuracy,
    argument_parser,
    msr_majority,
    print_table,
    save_json,
    spread,
    topic,
)

from manli import Aligner, Alignment
from manli.alignment import Edit, Link
from manli.core.pair import Pair
from manli.core.resources import Resources
from manli.formats import Record, read_records
from manli.model import ENGLISH
from manli.neural.pointer.inference import Pointer
from manli.neural.pointer.voting import link_groups
from manli.neural.sentences import SentenceEncoder
from manli.text import tokens_in
from manli.training.examples import gold_table

LONG = 4
"""Tokens on one side of a long phrase."""
EVERY_CHUNKING = 2.0
"""The base of the votes' weights that counts each chunking once, as the paper does."""
LOOK_ALIKES = Path(__file__).with_name("look_alikes.tsv")


def links_in(table: np.ndarray) -> set[Link]:
    return {(i, j) for i, j in np.argwhere(table).tolist()}


def in_long_phrases(gold: np.ndarray) -> set[Link]:
    long = (down for down, across in link_groups(gold) if max(len(down), len(across)) >= LONG)
    rows = {i for down in long for i in down}
    return {link for link in links_in(gold) if link[0] in rows}


def long_edits(alignment: Alignment) -> list[Edit]:
    return [
        edit
        for edit in alignment.edits
        if edit.links
        and max(map(len, map(tokens_in, (edit.source_parts, edit.target_parts)))) >= LONG
    ]


def aligned(aligner: Aligner, pairs: Sequence[Pair]) -> list[Alignment]:
    return list(aligner.align_many([(pair.source, pair.target) for pair in pairs]))


def score_rows(
    pairs: Sequence[Pair], records: Sequence[Record], systems: dict[str, list[Iterable[Link]]]
) -> list[Row]:
    gold = [record.links("possible") for record in records]
    long = [in_long_phrases(gold_table(*each)) for each in zip(pairs, gold, strict=True)]
    return [
        {
            "system": name,
            **accuracy(gold, links),
            "R in long phrases": 100
            * sum(map(len, map(set.intersection, long, links)))
            / sum(map(len, long)),
        }
        for name, links in systems.items()
    ]


def baselines(pairs: Sequence[Pair]) -> dict[str, list[Iterable[Link]]]:
    sentences = SentenceEncoder()
    return {
        "link everything": [list(product(*map(range, pair.shape))) for pair in pairs],
        "greedy chunks": [links_in(greedy(pair, sentences)) for pair in pairs],
    }


def parsed(aligner: Aligner, records: Sequence[Record]) -> list[Pair]:
    return [Pair(*aligner.parser.parse_many([r.source, r.target])) for r in records]


def mismatched(records: Sequence[Record], *, same_topic: bool) -> list[Record]:
    """Each source with a random target that shares no partner with it, and no gold links."""
    rng, partners = random.Random(0), defaultdict(set)
    for record in records:
        partners[record.source].add(record.target)
    found = []
    for record in records:
        others = [
            other.target
            for other in records
            if (topic(other) == topic(record)) == same_topic
            and not partners[other.source] & partners[record.source]
        ]
        if others:
            found.append(replace(record, target=rng.choice(others), sure=frozenset()))
    return found


def everyday(column: str) -> list[Record]:
    """Model-written pairs, which no training saw."""
    with open(LOOK_ALIKES, encoding="utf-8", newline="") as file:
        rows = enumerate(csv.DictReader(file, delimiter="\t"))
        return [Record(str(number), row["sentence"], row[column]) for number, row in rows]


def declining_row(name: str, alignments: Sequence[Alignment]) -> Row:
    beliefs = [edit.confidence or 0 for each in alignments for edit in long_edits(each)]
    return {
        "pairs": name,
        "count": len(alignments),
        "no long edit": 100 * float(np.mean([not long_edits(each) for each in alignments])),
        "confidence of long edits": float(np.mean(beliefs)) if beliefs else None,
    }


def calibration_row(name: str, records: Sequence[Record], found: Sequence[Alignment]) -> Row:
    gold = [record.links("possible") for record in records]
    long = [replace(each, edits=tuple(long_edits(each))) for each in found]
    errors = {"all edits": found, "long edits": long}
    return {"pairs": name, **{f"ECE, {k}": calibration_error(gold, v) for k, v in errors.items()}}


def on_spark(model: str, records: Sequence[Record]) -> dict[str, list[Row]]:
    spans = Aligner.load(model)
    pairs = parsed(spans, records)
    found = aligned(spans, pairs)
    systems = {
        "no pointer": aligned(Aligner.load(model, pointer=False), pairs),
        "spans": found,
        "spans --gaps": aligned(Aligner.load(model, gaps=True), pairs),
    }
    links = {name: [each.links for each in some] for name, some in systems.items()}
    same_story = mismatched(records, same_topic=True)
    others = {
        "same story, not linked": same_story,
        "different stories": mismatched(records, same_topic=False),
        "everyday paraphrases": everyday("paraphrase"),
        "everyday, same subject only": everyday("look_alike"),
    }
    results = {name: aligned(spans, parsed(spans, some)) for name, some in others.items()}
    both = [*records, *same_story], [*found, *results["same story, not linked"]]
    return {
        "spark-dev": score_rows(pairs, records, baselines(pairs) | links),
        "declining": [declining_row(*each) for each in {"spark-dev": found, **results}.items()],
        "calibration": [
            calibration_row("spark-dev", records, found),
            calibration_row("with the unlinked pairs of the same stories", *both),
        ],
    }


def on_msr(models: Sequence[str], records: Sequence[Record]) -> dict[str, list[Row]]:
    broad = Aligner.load("broad")
    pairs, pointer = parsed(broad, records), Pointer(Resources(broad.model.parts))
    systems, votes = baselines(pairs), list(map(pointer, pairs))
    systems["voting alone, each chunking once"] = [links_in(v.elect(EVERY_CHUNKING)) for v in votes]
    systems["voting alone, flat weights"] = [links_in(each.voted) for each in votes]
    sure_scores = {}
    for model, on in product(models, (False, True)):
        name = f"{model} --pointer" if on else model
        systems[name] = [each.links for each in aligned(Aligner.load(model, pointer=on), pairs)]
        sure_scores[name] = accuracy((record.links() for record in records), systems[name])["F1"]
    rows = score_rows(pairs, records, systems)
    return {
        "MSR test": [{**row, "F1 on sure links": sure_scores.get(row["system"])} for row in rows]
    }


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--corpora", nargs="+", choices=("spark", "msr"), default=("spark", "msr"))
    parser.add_argument("--spans", default="spans", metavar="MODEL", help="the model for spark")
    word_models = [name for name in ENGLISH if name != "spans"]
    parser.add_argument("--models", nargs="+", default=word_models, help="the models for MSR")
    parser.add_argument("--pairs", type=int, help="use an even sample of each corpus")
    args, results = parser.parse_args(), {}
    if "spark" in args.corpora:
        spark = list(read_records(args.data / "spark/spark-dev.jsonl"))
        results |= on_spark(args.spans, spread(spark, args.pairs))
    if "msr" in args.corpora:
        msr = [record for record in msr_majority(args.data, "test") if record.possible]
        results |= on_msr(args.models, spread(msr, args.pairs))
    for title, rows in results.items():
        print_table(rows, title)
    save_json(args.output, "spans", results)


if __name__ == "__main__":
    main()
