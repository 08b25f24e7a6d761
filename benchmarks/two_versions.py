"""This checkout beside another, on MSR test: pairs a second, and how many get the same links."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from common import MSR_DEV, MSR_TEST, argument_parser, report

from manli.formats import read_records

# Only the public interface, which every version has. The first pairs start the workers.
_RUN = """
import json, sys, time
from itertools import islice
from manli import Aligner

model, jobs, warm_up, pairs = json.load(sys.stdin)
results = Aligner.load(model).align_many(map(tuple, warm_up + pairs), jobs=jobs)
list(islice(results, len(warm_up)))
start = time.perf_counter()
links = [found.links for found in islice(results, len(pairs))]
print(json.dumps([len(pairs) / (time.perf_counter() - start), links]))
"""


def run(checkout: Path, task: list) -> tuple[float, list]:
    done = subprocess.run(
        [sys.executable, "-c", _RUN],
        input=json.dumps(task),
        cwd=checkout,
        env={**os.environ, "PYTHONPATH": str(checkout), "MANLI_HIDE_TORCH": "1"},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    speed, links = json.loads(done.stdout)
    return speed, links


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("other", type=Path, help="a checkout, as from `git worktree add`")
    parser.add_argument("--models", nargs="+", default=["classic", "precise"])
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=3)
    args, rows = parser.parse_args(), []
    checkouts = args.other.resolve(), Path(__file__).resolve().parents[1]
    texts = [
        [(r.source.tokens, r.target.tokens) for r in read_records(args.data / file)]
        for file in (MSR_DEV, MSR_TEST)
    ]
    for model in args.models:
        task = [model, args.jobs, *texts]
        rounds = [[run(checkout, task) for checkout in checkouts] for _ in range(args.repeats)]
        theirs, ours = (median(each[side][0] for each in rounds) for side in (0, 1))
        (_, their_links), (_, our_links) = rounds[0]
        rows.append(
            {
                "model": model,
                "the other's pairs a second": theirs,
                "pairs a second": ours,
                "ratio": ours / theirs,
                "same links": sum(a == b for a, b in zip(their_links, our_links, strict=True)),
            }
        )
    report(args.output, "two_versions", rows)


if __name__ == "__main__":
    main()
