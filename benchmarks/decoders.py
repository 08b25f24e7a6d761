"""From edit scores to an alignment: the default decoder beside its rivals and the papers'."""

import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import rival_decoders
from common import (
    EDINBURGH_TEST,
    MSR_DEV,
    MSR_TEST,
    accuracy,
    argument_parser,
    report,
    save_plot,
    spread,
)

from manli import Aligner
from manli.decoders.anneal import Annealer
from manli.decoders.exact import ExactDecoder
from manli.decoders.problem import Decoder, Decoding, Problem
from manli.formats import Record, read_records
from manli.pipeline.results import build_alignment
from manli.solvers.ortools_solver import OrToolsSolver
from manli.solvers.pulp_solver import PulpSolver

DEFAULT = "default"
CORPORA = {"MSR test": MSR_TEST, "Edinburgh++": EDINBURGH_TEST}
_LENGTH_BINS = 5


def timed(
    decoders: dict[str, Decoder], problems: Sequence[Problem], repeats: int
) -> tuple[dict[str, np.ndarray], dict[str, list[Decoding]]]:
    """Each pair's median seconds, and its result. The decoders take turns."""
    rounds, results = defaultdict(list), {}
    for _ in range(repeats):
        for name, decode in decoders.items():
            decode(min(problems, key=lambda problem: len(problem.candidates)))  # It loads.
            seconds, results[name] = [], []
            for problem in map(replace, problems):  # A copy has nothing cached.
                start = time.perf_counter()
                results[name].append(decode(problem))
                seconds.append(time.perf_counter() - start)
            rounds[name].append(seconds)
    return {name: np.median(found, axis=0) for name, found in rounds.items()}, results


def summary(
    records: Sequence[Record],
    problems: Sequence[Problem],
    found: list[Decoding],
    best: list[Decoding],
) -> dict[str, float]:
    gaps = [mine.score - optimum.score for mine, optimum in zip(found, best, strict=True)]
    links = (
        build_alignment(problem, decoding).links
        for problem, decoding in zip(problems, found, strict=True)
    )
    return {
        "at the optimum (%)": 100 * statistics.fmean(abs(gap) < 1e-5 for gap in gaps),
        "above the default": sum(gap > 1e-5 for gap in gaps),
        "F1": accuracy((record.links() for record in records), links)["F1"],
    }


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--model", default="classic")
    parser.add_argument("--pairs", type=int, default=300, help="an even sample of each corpus")
    parser.add_argument("--slow-pairs", type=int, default=100, help="for tens of milliseconds each")
    parser.add_argument("--textbook-pairs", type=int, default=10, help="it takes seconds for each")
    parser.add_argument("--repeats", type=int, default=3, help="of the quick decoders")
    parser.add_argument("--dev", action="store_true", help="use MSR dev, to choose settings on")
    args = parser.parse_args()
    aligner = Aligner.load(args.model, constraints="modifier,lineage")
    quick = {"greedy pass": rival_decoders.greedy, "tuned annealer": rival_decoders.TunedAnnealer()}
    slow = {"unpruned, GLOP and SCIP": rival_decoders.unpruned, "annealing as in MANLI": Annealer()}
    textbook = {"as in Thadani and McKeown, by CBC": ExactDecoder(PulpSolver(), prune=False)}
    heats: list[tuple[dict[str, Any], int, int]] = [
        (quick, args.pairs, args.repeats),
        (slow, args.slow_pairs, 1),
        (textbook, args.textbook_pairs, 1),
    ]
    rows, points = [], defaultdict(list)
    for corpus, file in ({"MSR dev": MSR_DEV} if args.dev else CORPORA).items():
        sample = spread(list(read_records(args.data / file)), args.pairs)
        scored = [aligner._score_one(aligner._pair(r.source, r.target)).problem for r in sample]
        for rivals, count, repeats in heats:
            records, problems = spread(sample, count), spread(scored, count)
            decoders = {DEFAULT: ExactDecoder(OrToolsSolver()), **rivals}
            seconds, results = timed(decoders, problems, repeats)
            for name in decoders:
                tokens = (problem.candidates.indels for problem in problems)
                points[name] += zip(tokens, 1000 * seconds[name], strict=True)
                row = {"corpus": corpus, "pairs": len(problems), "decoder": name}
                row["ms a pair"] = 1000 * seconds[name].mean()
                row["times the default"] = seconds[name].mean() / seconds[DEFAULT].mean()
                rows.append(row | summary(records, problems, results[name], results[DEFAULT]))
    report(args.output, "decoders", rows)
    lines = {
        name: [
            tuple(part.mean(axis=0))
            for part in np.array_split(sorted(found), _LENGTH_BINS)
            if len(part)
        ]
        for name, found in points.items()
    }
    save_plot(args.output, "decoders", lines, "tokens in both texts", "ms a pair")


if __name__ == "__main__":
    main()
