"""Long paraphrases: the pointer with and without the integer program, and its baselines."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from common import accuracy, argument_parser, msr_majority, print_table, save_json, topic

from manli import Aligner
from manli.alignment import Link
from manli.core.candidates import Pair
from manli.core.resources import Resources
from manli.formats import Record, read_records
from manli.neural.encoder import Encoder
from manli.neural.pointer.chunks import Chunks, chunk_types
from manli.neural.pointer.embeddings import pooled
from manli.neural.pointer.inference import Pointer
from manli.neural.pointer.sentences import word_vectors
from manli.neural.pointer.voting import EVERY_CHUNKING, blocks
from manli.neural.scorer import LinkScorer
from manli.pipeline import Pipeline
from manli.training.examples import gold_table, make_example

LONG = 4
"""Tokens on one side of a long phrase."""


def links_in(table: np.ndarray) -> set[Link]:
    return {(i, j) for i, j in np.argwhere(table).tolist()}


def greedy(pair: Pair, encoder: Encoder) -> np.ndarray:
    """Each source chunk's closest target chunk. Every chunk is in some chunking, so all count."""
    source, target = Chunks.of(pair.source), Chunks.of(pair.target)
    left, right = map(pooled, word_vectors(pair, encoder), (source, target))
    types = np.array(chunk_types(pair.source, source)), np.array(chunk_types(pair.target, target))
    costs = 1 - left @ right.T + 0.25 * (types[0][:, None] != types[1])
    kept = costs.min(axis=1) < 0.6
    return source[kept].members().T @ target[costs.argmin(axis=1)[kept]].members() > 0


def in_long_phrases(gold: np.ndarray) -> set[Link]:
    rows = {i for down, across in blocks(gold) if max(len(down), len(across)) >= LONG for i in down}
    return {link for link in links_in(gold) if link[0] in rows}


def compare(model: str, records: Sequence[Record]) -> list[dict[str, object]]:
    plain, pointing = (Aligner.load(model, pointer=on) for on in (False, True))
    resources = Resources(plain.model.parts, plain.model.links)
    scorer, pointer = (
        resources.once(LinkScorer.from_resources),
        resources.once(Pointer.from_resources),
    )
    scorings = {"without": plain.model.scoring, "with": pointing.model.scoring_for(True)}
    pipelines = {k: Pipeline.build(replace(s, features=()), resources) for k, s in scorings.items()}
    found, long = defaultdict(list), []
    for record in records:
        pair = Pair(*plain.parser.parse_many([record.source, record.target]))
        opinion, gold = pair.once(pointer), record.links("possible")
        long.append(in_long_phrases(gold_table(pair, gold)))
        systems = {
            "no pointer": set(plain.align(pair.source, pair.target).links),
            "greedy baseline": links_in(greedy(pair, scorer.encoder)),
            "voting alone, each chunking once": links_in(opinion.elect(EVERY_CHUNKING)),
            "voting alone, flat weights": links_in(opinion.voted),
            "pointer and integer program": set(pointing.align(pair.source, pair.target).links),
        }
        for name, pipeline in pipelines.items():
            best = make_example(pipeline, pair, gold)
            systems[f"best of the candidates {name} the pointer"] = links_in(
                best.table(best.oracle)
            )
        for name, links in systems.items():
            found[name].append(links)
    return [
        {
            "system": name,
            **accuracy((record.links("possible") for record in records), links),
            "R in long phrases": 100
            * sum(map(len, map(set.intersection, long, links)))
            / sum(map(len, long)),
        }
        for name, links in found.items()
    ]


def swapped_without_long_edit(records: Sequence[Record]) -> float:
    """Each source with the next target of another topic."""
    pairs = []
    for k, record in enumerate(records):
        following = [*records[k + len(records) // 2 :], *records]
        pairs.append(
            (record.source, next(r for r in following if topic(r) != topic(record)).target)
        )
    clean = (
        all(
            max(e.source[1] - e.source[0], e.target[1] - e.target[0]) < LONG
            for e in a.edits
            if e.links
        )
        for a in Aligner.load("spans").align_many(pairs)
    )
    return 100 * sum(clean) / len(pairs)


def main() -> None:
    args = argument_parser(__doc__).parse_args()
    spark = list(read_records(args.data / "spark/spark-dev.jsonl"))
    msr = [record for record in msr_majority(args.data, "test") if record.possible]
    results = {}
    for model, name, records in (("spans", "spark-dev", spark), ("broad", "MSR test", msr)):
        results[name] = compare(model, records)
        print_table(results[name], f"{model} on {name}: {len(records)} pairs, with possible links")
    results["swapped"] = [{"no long edit (percent)": swapped_without_long_edit(spark)}]
    print_table(results["swapped"], "spans on spark-dev with targets swapped between topics")
    save_json(args.output, "spans", results)


if __name__ == "__main__":
    main()
