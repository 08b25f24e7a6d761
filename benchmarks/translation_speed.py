"""From tokens to links on all cores: `multilingual` against SimAlign with multilingual BERT."""

import os
import resource
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import median

import psutil
from common import argument_parser, report, spread
from speed import Tokens, in_new_process, peak_bytes
from translations import XLWA

from manli import Aligner
from manli.formats import read_records
from manli.parallel.cores import cores

BASELINE = "SimAlign"


def stream(system: str, pairs: Sequence[Tokens]) -> Iterator[object]:
    if system == BASELINE:
        import torch
        from baseline import MultilingualSimAlign

        # Its fastest method, on as many threads as there are cores.
        baseline = MultilingualSimAlign("a")
        torch.set_num_threads(cores())
        return (baseline.links(*pair) for pair in pairs)
    return Aligner.load(system).align_many(pairs, jobs=cores())


def measure(system: str, warm_up: list[Tokens], pairs: list[Tokens]) -> tuple[float, int]:
    """Pairs a second once the model is loaded, and the peak bytes of the largest process."""
    # With more pairs behind them, the workers are as far ahead at the end as at the start.
    results = stream(system, warm_up + pairs + warm_up)
    list(islice(results, len(warm_up)))
    start = time.perf_counter()
    list(islice(results, len(pairs)))
    speed = len(pairs) / (time.perf_counter() - start)
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return speed, max([own, *map(peak_bytes, psutil.Process().children(recursive=True))])


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--model", default="multilingual")
    parser.add_argument("--pairs", type=int, help="an even sample in place of all")
    parser.add_argument("--baseline-pairs", type=int, default=150, help="a sample for SimAlign")
    parser.add_argument("--repeats", type=int, default=1)
    args = parser.parse_args()
    os.environ["MANLI_HIDE_TORCH"] = "1"
    warm_up, pairs = (
        [
            (record.source.tokens, record.target.tokens)
            for language in XLWA
            for record in read_records(args.data / f"translations/xlwa-{language}-{part}.json")
        ]
        for part in ("dev", "test")
    )
    work = {
        BASELINE: (warm_up[:4], spread(pairs, args.baseline_pairs)),
        args.model: (spread(warm_up, args.pairs), spread(pairs, args.pairs)),
    }
    rounds = [
        {system: in_new_process(measure, system, *given) for system, given in work.items()}
        for _ in range(args.repeats)
    ]
    speeds = {system: median(each[system][0] for each in rounds) for system in work}
    rows = [
        {
            "system": system,
            "pairs a second": speed,
            "times SimAlign": speed / speeds[BASELINE],
            "peak MB, largest process": round(max(each[system][1] for each in rounds) / 1e6),
        }
        for system, speed in speeds.items()
    ]
    report(args.output, "translation_speed", rows)


if __name__ == "__main__":
    main()
