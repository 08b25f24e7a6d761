"""Whole manli-decode runs on long files: the gain from two jobs, and memory against length."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import psutil
from common import argument_parser, medians_in_turn, print_table, save_json
from rte_corpora import read_examples


def write_pairs(data: Path, count: int, path: Path, words: int | None = None) -> Path:
    """SICK's pairs again and again, numbered so that no text repeats."""
    examples = islice(cycle(read_examples(data / "sick/SICK_train.txt")), count)
    pairs = ([" ".join(text.split()[:words]) for text in example[:2]] for example in examples)
    lines = (f"{source} {k} ||| {target} {k}\n" for k, (source, target) in enumerate(pairs))
    path.write_text("".join(lines), encoding="utf-8")
    return path


def decode(path: Path, model: str, jobs: int) -> dict[str, float]:
    """The run is held to as many cores as it has jobs."""
    command = [sys.executable, "-m", "manli", "decode", path, "--model", model, "--jobs", str(jobs)]
    hold = partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[:jobs])
    peaks: dict[int, int] = {}
    start = time.perf_counter()
    with psutil.Popen(
        [*command, "-q", "--format", "jsonl"], stdout=subprocess.DEVNULL, preexec_fn=hold
    ) as run:
        while run.poll() is None:
            with suppress(psutil.Error):
                for process in (run, *run.children()):
                    peaks[process.pid] = max(peaks.get(process.pid, 0), process.memory_info().rss)
            time.sleep(0.25)
    if run.returncode:
        raise RuntimeError("manli-decode failed")
    memory = {
        "largest process (MB)": max(peaks.values()) / 1e6,
        "all (MB)": sum(peaks.values()) / 1e6,
    }
    return {"seconds": time.perf_counter() - start, **memory}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--model", default="classic")
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--words", type=int, help="cut the texts of the memory runs, to save time")
    parser.add_argument("--jobs-pairs", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=3, help="for the jobs; 0 leaves them out")
    args, results = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pairs.txt")
        if args.repeats:
            write_pairs(args.data, args.jobs_pairs, path)
            sides = {jobs: lambda n=jobs: decode(path, args.model, n)["seconds"] for jobs in (1, 2)}
            found = medians_in_turn(sides, args.repeats)
            results["jobs"] = [
                {"jobs": k, "seconds": v, "gain": found[1] / v} for k, v in found.items()
            ]
        if args.sizes:
            runs = (
                decode(write_pairs(args.data, size, path, args.words), args.model, 2)
                for size in args.sizes
            )
            results["memory"] = [
                {"pairs": n} | run for n, run in zip(args.sizes, runs, strict=True)
            ]
    for title, rows in results.items():
        print_table(rows, title)
    save_json(args.output, "corpus_size", results)


if __name__ == "__main__":
    main()
