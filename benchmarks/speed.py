"""From text to links with the models loaded: each shipped model against SimAlign, on all cores."""

import multiprocessing
import os
import resource
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from statistics import median
from typing import Any, NamedTuple

import psutil
from common import MSR_DEV, MSR_TEST, accuracy, argument_parser, report, seconds, spread

from manli import Aligner
from manli.alignment import Link
from manli.formats import read_records
from manli.model import ENGLISH
from manli.parallel.cores import cores
from manli.parallel.stream import ITEMS_PER_WORKER

Tokens = tuple[Sequence[str], Sequence[str]]
BASELINE = "SimAlign"
_FEW = 32


class Run(NamedTuple):
    pairs_a_second: float
    links: list[set[Link]]
    peak_bytes: int


def stream(system: str, pairs: Sequence[Tokens]) -> Iterator[set[Link]]:
    if system == BASELINE:
        from baseline import SimAlign

        baseline = SimAlign()
        return (baseline.links(*pair) for pair in pairs)
    return (set(found.links) for found in Aligner.load(system).align_many(pairs, jobs=None))


def measure(system: str, warm_up: list[Tokens], pairs: list[Tokens]) -> Run:
    """The timed texts are new to the process, so its caches help only as in any long run."""
    results = stream(system, warm_up + pairs)
    list(islice(results, len(warm_up)))
    # A worker may be up to a batch ahead now, and is idle for about as long at the end.
    start = time.perf_counter()
    links = list(islice(results, len(pairs)))
    speed = len(pairs) / (time.perf_counter() - start)
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return Run(speed, links, own + sum(map(peak_bytes, psutil.Process().children())))


def one_call(model: str, warm_up: list[Tokens], pairs: list[Tokens]) -> float:
    """Pairs a second for an aligner in use, with its workers' start and end on the clock."""
    aligner = Aligner.load(model)
    list(aligner.align_many(warm_up))
    return len(pairs) / seconds(lambda: list(aligner.align_many(pairs, jobs=None)))


def peak_bytes(process: psutil.Process) -> int:
    with open(f"/proc/{process.pid}/status") as status:
        return next(int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM"))


def in_new_process(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--models", nargs="+", default=ENGLISH)
    parser.add_argument("--pairs", type=int, help="an even sample in place of all 800")
    parser.add_argument("--baseline-pairs", type=int, help="a sample of those for SimAlign")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    os.environ["MANLI_HIDE_TORCH"] = "1"
    records = spread(list(read_records(args.data / MSR_TEST)), args.pairs)
    # Enough that every worker starts, and loads its models, before the clock does.
    warm_up = spread(list(read_records(args.data / MSR_DEV)), 2 * ITEMS_PER_WORKER * cores())
    others, pairs = ([(r.source.tokens, r.target.tokens) for r in s] for s in (warm_up, records))
    few_records, few_pairs = (spread(each, args.baseline_pairs) for each in (records, pairs))
    runs: dict[str, list[Run]] = {system: [] for system in (BASELINE, *args.models)}
    calls: dict[str, list[float]] = {model: [] for model in args.models}
    for _ in range(args.repeats):
        runs[BASELINE].append(in_new_process(measure, BASELINE, others[:_FEW], few_pairs))
        for model in args.models:
            runs[model].append(in_new_process(measure, model, others, pairs))
            calls[model].append(in_new_process(one_call, model, others[:_FEW], pairs))
    baseline, rows = median(run.pairs_a_second for run in runs[BASELINE]), []
    for system, found in runs.items():
        speeds = [run.pairs_a_second for run in found]
        gold = (record.links() for record in (few_records if system == BASELINE else records))
        rows.append(
            {
                "system": system,
                "pairs a second": median(speeds),
                "slowest": min(speeds),
                "fastest": max(speeds),
                "times SimAlign": median(speeds) / baseline,
                "with workers' start": median(calls[system]) if system in calls else None,
                "F1": accuracy(gold, found[0].links)["F1"],
                "peak MB, all processes": round(max(run.peak_bytes for run in found) / 1e6),
            }
        )
    report(args.output, "speed", rows)


if __name__ == "__main__":
    main()
