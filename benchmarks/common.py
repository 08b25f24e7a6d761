"""What the benchmarks share: options, timing in turn, tables, JSON and plots."""

import argparse
import json
import os
import platform
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from manli import Aligner
from manli.alignment import Link
from manli.evaluation import evaluate
from manli.formats import Record, majority, read_records

Row = Mapping[str, Any]

MSR_DEV = "msr-rte2/RTE2_dev_M.align.json"
MSR_TEST = "msr-rte2/RTE2_test_M.align.json"
EDINBURGH_TEST = "edinburgh/gold.test.sure.json"

_PACKAGES = ("manli", "numpy", "spacy", "ortools", "pulp", "onnxruntime", "simalign", "torch")


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    """A parser with ``--data`` and ``--output``, to which a script adds its own options."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--data", type=_folder, required=True, metavar="DIR", help="the folder of corpora"
    )
    parser.add_argument(
        "--output",
        type=Path,
        default=Path(__file__).parent / "results",
        metavar="DIR",
        help="where JSON and plots go (default: benchmarks/results)",
    )
    return parser


def _folder(name: str) -> Path:
    if not Path(name).is_dir():
        raise argparse.ArgumentTypeError(f"{name} is not a folder")
    return Path(name)


def msr_majority(data: Path, part: str) -> list[Record]:
    """The three annotators merged, with possible links. `part` is dev or test."""
    files = [data / f"msr-rte2/RTE2_{part}_{letter}.align.txt" for letter in "ABC"]
    return list(majority(map(read_records, files)))


def topic(record: Record) -> str:
    """For a pair of the spark corpus."""
    return record.id.partition("-")[0]


def accuracy(gold: Iterable[Iterable[Link]], found: Iterable[Iterable[Link]]) -> dict[str, float]:
    scores = evaluate(gold, found)
    return {"P": scores.precision, "R": scores.recall, "F1": scores.f1, "exact": scores.exact}


def spread(items: Sequence[Any], count: int | None) -> list[Any]:
    """An evenly spaced sample, since corpora are often sorted by genre."""
    if count is None or count >= len(items):
        return list(items)
    return [items[k * len(items) // count] for k in range(count)]


def forget_parses(aligner: Aligner) -> None:
    aligner.parser._cache.clear()
    aligner.parser._cached_tokens = 0


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def medians_in_turn(sides: Mapping[str, Callable[[], float]], repeats: int) -> dict[str, float]:
    """Each side's median measurement. They take turns, so that a slow spell hits them all."""
    rounds = [{name: measure() for name, measure in sides.items()} for _ in range(repeats)]
    return {name: statistics.median(found[name] for found in rounds) for name in sides}


def print_table(rows: Sequence[Row], title: str | None = None) -> None:
    """The rows' keys are the columns. A missing value or None is left blank."""
    columns = list(dict.fromkeys(key for row in rows for key in row))
    lines = [columns, *([_cell(row.get(key)) for key in columns] for row in rows)]
    widths = [max(len(line[k]) for line in lines) for k in range(len(columns))]
    lines.insert(1, ["-" * width for width in widths])
    wordy = [any(isinstance(row.get(key), str) for row in rows) for key in columns]
    if title:
        print(title)
    for line in lines:
        cells = zip(line, widths, wordy, strict=True)
        print("  ".join(c.ljust(w) if left else c.rjust(w) for c, w, left in cells).rstrip())
    print(flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.{3 if 0 < abs(value) < 1 else 2 if 0 < abs(value) < 10 else 1}f}"
    return "" if value is None else str(value)


def save_json(output: Path, name: str, results: object) -> None:
    """Write ``output/name.json``, with the command, hardware and versions beside the results."""
    output.mkdir(parents=True, exist_ok=True)
    whole = {"command": sys.argv, "machine": machine(), "results": results}
    text = json.dumps(whole, indent=1, default=_plain)
    (output / f"{name}.json").write_text(text + "\n", encoding="utf-8")


def _plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def report(output: Path, name: str, rows: Sequence[Row], title: str | None = None) -> None:
    print_table(rows, title)
    save_json(output, name, rows)


def machine() -> dict[str, Any]:
    versions = {}
    for package in _PACKAGES:
        try:
            versions[package] = metadata.version(package)
        except metadata.PackageNotFoundError:
            continue
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return {"cpu": _processor(), "cores": cores, "python": platform.python_version(), **versions}


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor())


def save_plot(
    output: Path,
    name: str,
    lines: Mapping[str, Sequence[tuple[float, float]]],
    x_label: str,
    y_label: str,
) -> None:
    """Draw named lines of (x, y) points, y on a log scale, into ``output/name.png``."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for label, points in lines.items():
        axes.plot(*zip(*points, strict=True), marker="o", label=label)
    axes.set(xlabel=x_label, ylabel=y_label, yscale="log")
    axes.grid(alpha=0.3)
    axes.legend()
    output.mkdir(parents=True, exist_ok=True)
    figure.savefig(output / f"{name}.png", dpi=110)
