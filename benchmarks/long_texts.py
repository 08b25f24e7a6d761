"""Longer texts: time against candidates, the narrower candidates' recall, and memory."""

import os
import resource
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from statistics import fmean

import numpy as np
from common import (
    EDINBURGH_TEST,
    MSR_TEST,
    accuracy,
    argument_parser,
    forget_parses,
    medians_in_turn,
    print_table,
    save_json,
    seconds,
    spread,
)

from manli import Aligner, Alignment
from manli.core.candidates import Candidates, Pair
from manli.formats import Record, read_records
from manli.model import ENGLISH
from manli.pipeline import stages
from manli.text import Tokens


def joined(records: Sequence[Record]) -> Record:
    source, target, links = [], [], set()
    for record in records:
        links |= {(i + len(source), j + len(target)) for i, j in record.links()}
        source += record.source.tokens
        target += record.target.tokens
    return replace(
        records[0], source=Tokens.join(source), target=Tokens.join(target), sure=frozenset(links)
    )


def groups(records: Sequence[Record], size: int, number: int) -> list[Record]:
    """Pairs that lie far apart in the file, since neighbours often share a sentence."""
    chosen = spread(records, size * number)
    return [joined(chosen[k::number]) for k in range(number)]


def cut(record: Record, source: int, target: int) -> Record:
    sides = Tokens.join(record.source.tokens[:source]), Tokens.join(record.target.tokens[:target])
    return Record("", *sides)


def ms_a_pair(aligner: Aligner, records: Sequence[Record]) -> float:
    forget_parses(aligner)
    return 1000 * seconds(lambda: list(aligner.align_many(records))) / len(records)


def candidates(aligner: Aligner, record: Record) -> Candidates:
    pair = Pair(*aligner.parser.parse_many([record.source, record.target]))
    return aligner._score_one(pair).problem.candidates


def growth(records: Sequence[Record], repeats: int) -> list[dict[str, object]]:
    sets = {"usual": spread(records, 60), "ten times": groups(records, 10, 6)}
    sets["100 by 100"] = [cut(record, 100, 100) for record in groups(records, 14, 6)]
    aligners = {name: Aligner.load(name) for name in ("classic", "precise", "spans")}
    sides = {(m, k): partial(ms_a_pair, aligners[m], sets[k]) for m in aligners for k in sets}
    for aligner in aligners.values():
        aligner.align("Ann left.", "Ann went.")
    return [
        {"model": model, "texts": name, "ms a pair": ms, "candidates": round(size)}
        | {"µs a candidate": 1000 * ms / size}
        for (model, name), ms in medians_in_turn(sides, repeats).items()
        for size in [fmean(len(candidates(aligners[model], record)) for record in sets[name])]
    ]


def narrowing(records: Sequence[Record]) -> list[dict[str, object]]:
    """Against the full grid, on pairs that are just long enough to be narrowed."""
    long, rows, usual = groups(records, 12, 8), [], stages.FULL_GRID_TOKEN_PAIRS
    for model in ("classic", "precise"):
        aligner, found = Aligner.load(model), []
        for stages.FULL_GRID_TOKEN_PAIRS in (10**9, usual):
            found.append(list(aligner.align_many(long)))
        kept = [
            (candidates(aligner, record).find(_boxes(full)) >= 0).tolist()
            for record, full in zip(long, found[0], strict=True)
        ]
        row = {"model": model, "best edits kept (%)": 100 * fmean(sum(kept, []))}
        for name, alignments in zip(("full F1", "narrow F1"), found, strict=True):
            row[name] = accuracy((r.links() for r in long), (a.links for a in alignments))["F1"]
        rows.append(row)
    return rows


def _boxes(alignment: Alignment) -> np.ndarray:
    return np.array([edit.source + edit.target for edit in alignment.edits if edit.links])


def at_the_limit(model: str, record: Record) -> dict[str, object]:
    spent = seconds(lambda: Aligner.load(model).align(record.source, record.target))
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    size = f"{len(record.source)} by {len(record.target)}"
    return {"model": model, "tokens": size, "seconds": spent, "peak MB": memory}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--parts", nargs="+", default=["limits", "growth", "narrowing"])
    args, results = parser.parse_args(), {}
    os.environ["MANLI_HIDE_TORCH"] = "1"  # As in the commands. It would add 0.2 GB.
    msr, edinburgh = (list(read_records(args.data / name)) for name in (MSR_TEST, EDINBURGH_TEST))
    if "limits" in args.parts:
        longest = [cut(joined(edinburgh), *sizes) for sizes in ((1000, 1000), (5000, 200))]
        with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            runs = [(model, record) for model in ENGLISH for record in longest]
            results["limits"] = pool.starmap(at_the_limit, runs, chunksize=1)
    if "growth" in args.parts:
        results["growth"] = growth(msr, args.repeats)
    if "narrowing" in args.parts:
        results["narrowing"] = narrowing(edinburgh)
    for title, rows in results.items():
        print_table(rows, title)
    save_json(args.output, "long_texts", results)


if __name__ == "__main__":
    main()
