"""Where a pair's time goes on one core, and start-up and training against spaCy alone."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from functools import partial

from common import (
    MSR_DEV,
    MSR_TEST,
    argument_parser,
    forget_parses,
    medians_in_turn,
    print_table,
    save_json,
    seconds,
    spread,
)

from manli import Aligner
from manli.core.candidates import Pair
from manli.formats import read_records
from manli.model import ENGLISH
from manli.parsing.loading import load_pipeline
from manli.parsing.provision import fetch_parser
from manli.pipeline.stages import score_links

_BATCH = 32
_PAIR = "Ann passed away.", "Ann died."


def by_stage(aligner: Aligner, pairs: Sequence[tuple[str, str]]) -> dict[str, float]:
    """Milliseconds a pair."""
    pipeline, spent, last = aligner._pipeline, Counter(), time.perf_counter()

    def lap(stage: str) -> None:
        nonlocal last
        spent[stage] += 1000 * ((now := time.perf_counter()) - last) / len(pairs)
        last = now

    forget_parses(aligner)
    for first in range(0, len(pairs), _BATCH):
        texts = aligner.parser.parse_many(side for p in pairs[first : first + _BATCH] for side in p)
        lap("parse")
        batch = list(map(Pair, texts[::2], texts[1::2]))
        pipeline.language.compare_tokens(batch)
        lap("features and scores")
        score_links(pipeline, batch)
        lap("link scorer")
        for proposer in pipeline.proposers:
            list(map(proposer, batch))
            lap("pointer")
        scored = aligner._score(batch)
        lap("features and scores")
        list(map(aligner._align, scored))
        lap("decode and build")
    return {**spent, "all": spent.total()}


def stages(pairs: Sequence[tuple[str, str]], repeats: int) -> list[dict[str, object]]:
    nlp, aligners = load_pipeline(None), {name: Aligner.load(name) for name in ENGLISH}
    texts = [side for pair in pairs for side in pair]
    sides = {name: partial(by_stage, aligner, pairs) for name, aligner in aligners.items()}
    for name, parse in (("text by text", partial(map, nlp)), ("in batches", nlp.pipe)):
        sides[f"spaCy without NER, {name}"] = lambda parse=parse: {
            "parse": 1000 * seconds(lambda: list(parse(texts))) / len(pairs)
        }
    for aligner in aligners.values():
        aligner.align(*_PAIR)
    rounds = [{name: measure() for name, measure in sides.items()} for _ in range(repeats)]
    return [
        {"system": name}
        | {k: statistics.median(r[name][k] for r in rounds) for k in rounds[0][name]}
        for name in sides
    ]


def process(*arguments: object) -> float:
    command = [sys.executable, *map(str, arguments)]
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--pairs", type=int, default=128)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--training-repeats", type=int, default=3)
    args = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    test = spread(list(read_records(args.data / MSR_TEST)), args.pairs)
    results = {
        "ms a pair": stages([(r.source.string, r.target.string) for r in test], args.repeats)
    }

    # spaCy imports torch where it is installed, which would flatter us.
    load = "import sys; sys.modules['torch'] = None; import spacy; spacy.load(sys.argv[1])"
    starts = {"load spaCy's pipeline": partial(process, "-c", load, fetch_parser())}
    for model in ("classic", "precise", "spans"):
        starts[f"--pair, {model}"] = partial(
            process, "-m", "manli", "decode", "--model", model, "--pair", *_PAIR
        )
    starts["--help"] = partial(process, "-m", "manli", "decode", "--help")
    nlp, training = load_pipeline(None), args.data / MSR_DEV
    texts = [side.string for r in read_records(training) for side in (r.source, r.target)]
    with tempfile.TemporaryDirectory() as folder:
        trainings = {
            "spaCy parses MSR dev, in batches": lambda: seconds(lambda: list(nlp.pipe(texts))),
            "manli-train on it": partial(process, "-m", "manli", "train", training, "-o", folder),
        }
        for name, sides, repeats in (
            ("whole processes", starts, args.repeats),
            ("training", trainings, args.training_repeats),
        ):
            found = medians_in_turn(sides, repeats)
            first = next(iter(found.values()))
            results[name] = [{"run": k, "seconds": v, "ratio": v / first} for k, v in found.items()]
    for title, rows in results.items():
        print_table(rows, title)
    save_json(args.output, "stages", results)


if __name__ == "__main__":
    main()
