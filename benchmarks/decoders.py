"""From edit scores to an alignment: the default decoder, the textbook program and hill climbing."""

import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from common import EDINBURGH_TEST, MSR_TEST, accuracy, argument_parser, report, save_plot, spread

from manli import Aligner
from manli.core.candidates import Pair
from manli.decoders.anneal import Annealer
from manli.decoders.exact import ExactDecoder
from manli.decoders.problem import Decoder, Decoding, Problem
from manli.formats import Record, read_records
from manli.pipeline.results import build_alignment
from manli.solvers.ortools_solver import OrToolsSolver
from manli.solvers.pulp_solver import PulpSolver

DEFAULT = "default"
_LENGTH_BINS = 5


def timed(
    decoders: dict[str, Decoder], problems: Sequence[Problem], repeats: int
) -> tuple[dict[str, np.ndarray], dict[str, list[Decoding]]]:
    """Each pair's median seconds, and its result. The decoders take turns."""
    rounds, results = defaultdict(list), {}
    for _ in range(repeats):
        for name, decode in decoders.items():
            decode(problems[0])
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
    parser.add_argument("--pairs", type=int, help="an even sample of each corpus in place of all")
    parser.add_argument("--textbook-pairs", type=int, default=50, help="it takes seconds for each")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    aligner = Aligner.load(args.model, constraints="modifier,lineage")
    rivals = {
        "hill climbing": (Annealer(), args.pairs),
        "textbook, PuLP and CBC": (ExactDecoder(PulpSolver(), prune=False), args.textbook_pairs),
    }
    rows, points = [], defaultdict(list)
    for corpus, file in (("MSR test", MSR_TEST), ("Edinburgh++", EDINBURGH_TEST)):
        for rival, (decoder, count) in rivals.items():
            records = spread(list(read_records(args.data / file)), count)
            pairs = [Pair(*aligner.parser.parse_many([r.source, r.target])) for r in records]
            problems = [aligner._score_one(pair).problem for pair in pairs]
            decoders = {DEFAULT: ExactDecoder(OrToolsSolver()), rival: decoder}
            seconds, results = timed(decoders, problems, args.repeats)
            for name in decoders:
                points[name] += zip(
                    (sum(p.shape) for p in pairs), 1000 * seconds[name], strict=True
                )
                row = {"corpus": corpus, "pairs": len(pairs), "decoder": name}
                row["ms a pair"] = 1000 * seconds[name].mean()
                row["times the default"] = seconds[name].mean() / seconds[DEFAULT].mean()
                rows.append(row | summary(records, problems, results[name], results[DEFAULT]))
    report(args.output, "decoders", rows)
    lines = {
        name: [tuple(part.mean(axis=0)) for part in np.array_split(sorted(found), _LENGTH_BINS)]
        for name, found in points.items()
    }
    save_plot(args.output, "decoders", lines, "tokens in both texts", "ms a pair")


if __name__ == "__main__":
    main()
