"""Adapting a model on ten corrected pairs: how many it learns, and what MSR test loses."""

import logging
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from common import MSR_TEST, accuracy, argument_parser, report, spread

from manli import Aligner
from manli.formats import Record, read_records
from manli.training import train

CORRECTED = 10
# The second has other guidelines than MSR, so learning from it does the most harm.
SOURCES = {"Edinburgh++": "edinburgh/gold.train.sure.json", "MTRef": "multimwa/mtref-dev.tsv"}


def is_made_of_phrases(links: frozenset[tuple[int, int]]) -> bool:
    """Whether contiguous edits can give exactly these links, as they can for corrected output."""
    for i, j in links:
        rows, columns = [a for a, b in links if b == j], [b for a, b in links if a == i]
        box = range(min(rows), max(rows) + 1), range(min(columns), max(columns) + 1)
        if any((a, b) not in links for a in box[0] for b in box[1]):
            return False
    return True


def mistakes(aligner: Aligner, records: Sequence[Record]) -> Iterator[Record]:
    for record in records:
        gold = record.links()
        if is_made_of_phrases(gold) and not is_right(aligner, record):
            yield record


def is_right(aligner: Aligner, record: Record) -> bool:
    return set(aligner.align(record.source, record.target).links) == record.links()


def f1(aligner: Aligner, records: Sequence[Record], jobs: int) -> float:
    found = (alignment.links for alignment in aligner.align_many(records, jobs=jobs))
    return accuracy((record.links() for record in records), found)["F1"]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--model", default="precise")
    parser.add_argument("--trials", type=int, default=2, help="sets of pairs from each corpus")
    parser.add_argument("--scored-on", default=MSR_TEST, help="a file in the folder of corpora")
    parser.add_argument("--pairs", type=int, help="an even sample of that file in place of all")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    logging.getLogger("manli").setLevel(logging.ERROR)
    start = Aligner.load(args.model)
    others = [
        replace(r, source=start.parser.parse(r.source), target=start.parser.parse(r.target))
        for r in spread(list(read_records(args.data / args.scored_on)), args.pairs)
    ]
    before, rows = f1(start, others, args.jobs), []
    for corpus, file in SOURCES.items():
        wrong, learnt, changes = mistakes(start, list(read_records(args.data / file))), [], []
        for _ in range(args.trials):
            corrected = list(islice(wrong, CORRECTED))
            adapted = Aligner.load(train(corrected, init=args.model))
            learnt.append(sum(is_right(adapted, record) for record in corrected))
            changes.append(f1(adapted, others, args.jobs) - before)
        rows.append(
            {
                "corrections from": corpus,
                f"right of {CORRECTED}": ", ".join(map(str, learnt)),
                "F1 before": before,
                "mean change": statistics.fmean(changes),
                "worst change": min(changes),
            }
        )
    report(args.output, "adapting", rows, f"{args.model}, scored on {args.scored_on}")


if __name__ == "__main__":
    main()
