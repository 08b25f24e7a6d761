"""From text to links with the models loaded: each shipped model against SimAlign, on all cores."""

import multiprocessing
import os
import resource
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import count, islice
from multiprocessing.connection import Connection

import psutil
from common import MSR_TEST, accuracy, argument_parser, report, spread

from manli.edits import Link
from manli.formats import read_records
from manli.model import SHIPPED

Tokens = tuple[Sequence[str], Sequence[str]]
BASELINE = "SimAlign"


def unseen(pairs: Sequence[Tokens], round: int) -> Iterator[Tokens]:
    """Another last word in each round, so that no parse comes from the cache."""
    for pair in pairs:
        source, target = ([*side, f"x{round}"] if round else side for side in pair)
        yield source, target


def start_baseline(pairs: Sequence[Tokens]) -> Callable[[], tuple[float, list[set[Link]]]]:
    from baseline import SimAlign

    aligner = SimAlign()

    def measure() -> tuple[float, list[set[Link]]]:
        start = time.perf_counter()
        links = [aligner.links(*pair) for pair in pairs]
        return len(pairs) / (time.perf_counter() - start), links

    aligner.links(*pairs[0])
    return measure


def start_ours(model: str, pairs: Sequence[Tokens]) -> Callable[[], tuple[float, list[set[Link]]]]:
    from manli import Aligner

    aligner, rounds = Aligner.load(model), count()
    stream = (pair for round in rounds for pair in unseen(pairs, round))
    results = aligner.align_many(stream, jobs=None)
    links = [set(alignment.links) for alignment in islice(results, len(pairs))]

    def measure() -> tuple[float, list[set[Link]]]:
        # Workers run ahead while others have their turn. That work is not counted.
        for _ in islice(results, 320):
            pass
        start = time.perf_counter()
        done = sum(1 for _ in islice(results, len(pairs)))
        return done / (time.perf_counter() - start), links

    return measure


def serve(system: str, pairs: Sequence[Tokens], pipe: Connection) -> None:
    """One process for each system, so that its memory is its own."""
    measure = start_baseline(pairs) if system == BASELINE else start_ours(system, pairs)
    pipe.send(None)
    while pipe.recv():
        speed, links = measure()
        family = [psutil.Process(), *psutil.Process().children()]
        while sum(process.cpu_percent(0.1) for process in family[1:]) > 5:
            continue
        own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        pipe.send((speed, links, own + sum(peak_bytes(process) for process in family[1:])))


def peak_bytes(process: psutil.Process) -> int:
    with open(f"/proc/{process.pid}/status") as status:
        return next(int(line.split()[1]) * 1024 for line in status if line.startswith("VmHWM"))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--models", nargs="+", default=SHIPPED)
    parser.add_argument("--pairs", type=int, default=400, help="an even sample of the 800")
    parser.add_argument("--baseline-pairs", type=int, default=80)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    os.environ["MANLI_HIDE_TORCH"] = "1"
    everything = list(read_records(args.data / MSR_TEST))
    records = {BASELINE: spread(everything, args.baseline_pairs)}
    records |= dict.fromkeys(args.models, spread(everything, args.pairs))
    pipes, context = {}, multiprocessing.get_context("spawn")
    for system, some in records.items():
        pipes[system], theirs = context.Pipe()
        pairs = [(record.source.tokens, record.target.tokens) for record in some]
        context.Process(target=serve, args=(system, pairs, theirs)).start()
        pipes[system].recv()
    time.sleep(5)
    found: dict[str, list] = {system: [] for system in pipes}
    for _ in range(args.repeats):
        for system, pipe in pipes.items():
            pipe.send(True)
            found[system].append(pipe.recv())
    speeds = {system: statistics.median(run[0] for run in runs) for system, runs in found.items()}
    rows = []
    for system, pipe in pipes.items():
        with closing(pipe):
            pipe.send(False)
        _, links, memory = found[system][-1]
        row = {"system": system, "pairs": len(links), "pairs a second": speeds[system]}
        row["times SimAlign"] = speeds[system] / speeds[BASELINE]
        row["F1"] = accuracy((record.links() for record in records[system]), links)["F1"]
        rows.append(row | {"peak MB, all processes": round(memory / 1e6)})
    report(args.output, "speed", rows)


if __name__ == "__main__":
    main()
