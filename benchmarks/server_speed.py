"""Whole ``manli serve`` processes: a large file's first pair, a correction, and many clients."""

import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import count, cycle, islice
from pathlib import Path
from typing import Any

import psutil
from common import MSR_TEST, argument_parser, print_table, save_json, spread
from corrections import by_link

from manli.formats import Record, read_records
from manli.formats.rows import string_of

_BETWEEN_STEPS = 0.05
"""Seconds in which the server goes back to ranking, as it does between a person's steps."""


@contextmanager
def server(*arguments: object) -> Iterator[tuple[psutil.Popen, str]]:
    """The process, held to two cores, and its address."""
    command = [sys.executable, "-m", "manli", "serve", "--port", "0", "-q", *map(str, arguments)]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.cpu_affinity(sorted(os.sched_getaffinity(0))[:2])
            lines = (re.search(r"listening on http://(\S+)/", line) for line in process.stderr)
            yield process, next(filter(None, lines))[1]
        finally:
            process.terminate()


def call(connection: HTTPConnection, path: str, body: object = None) -> bytes:
    connection.request("GET" if body is None else "POST", path, body and json.dumps(body).encode())
    answer = connection.getresponse()
    content = answer.read()
    if answer.status != 200:
        raise HTTPException(f"{path}: {answer.status} {content[:200]!r}")
    return content


def write_pairs(records: list[Record], size: int, path: Path) -> None:
    """The records' tokens again and again, numbered after the first time so that none repeats."""
    with path.open("w", encoding="utf-8") as file:
        for k, record in enumerate(islice(cycle(records), size)):
            end = f" {k}" * (k >= len(records))
            file.write(f"{string_of(record.source)}{end} ||| {string_of(record.target)}{end}\n")


def editing(records: list[Record], size: int, pairs: int, model: str) -> list[dict[str, Any]]:
    """The corrections are made while the server is still reading and ranking the file."""
    times: dict[str, list[float]] = {}

    def timed(name: str, path: str, body: object) -> Any:
        time.sleep(_BETWEEN_STEPS)
        start = time.perf_counter()
        answer = json.loads(call(connection, f"/editor/{path}", body))
        times.setdefault(name, []).append(time.perf_counter() - start)
        return answer

    with tempfile.TemporaryDirectory() as folder:
        write_pairs(records, size, path := Path(folder, "pairs.txt"))
        for run in ("first pair", "first pair, started again"):
            start = time.perf_counter()
            with (
                server(path, "--tokenized", "--model", model) as (process, address),
                closing(HTTPConnection(address)) as connection,
            ):
                call(connection, "/")
                assert json.loads(call(connection, "/editor/open", {"number": None}))["links"]
                times[run] = [time.perf_counter() - start]
                if "correction" in times:
                    break
                for number, record in enumerate(records[:pairs], 1):
                    pair, gold = timed("open a pair", "open", {"number": number}), record.links()
                    while (links := {(k["source"], k["target"]) for k in pair["links"]}) != gold:
                        choice = by_link(frozenset(links), gold)
                        step = {"source": [*choice.source], "target": [*choice.target]}
                        step |= {"number": number, "version": pair["version"]}
                        pair = timed("correction", "step", step | {"action": choice.kind})
                    step = {"number": number, "version": pair["version"], "action": "accept"}
                    timed("accept", "step", step)
                    timed("search", "list", {"search": "the said"})
                print(f"{size:,} pairs take {process.memory_info().rss / 1e6:.0f} MB")
    return [
        {"what": name, "times": len(found), "median (ms)": 1000 * statistics.median(found)}
        | {"slowest (ms)": 1000 * max(found)}
        for name, found in times.items()
    ]


def request_of(record: Record, mark: str) -> tuple[str, dict[str, str]]:
    """Mostly alignments. The mark, such as a number, ends both texts."""
    one, other = (f"{string_of(side)} {mark}" for side in (record.source, record.target))
    return random.Random(record.id).choice(
        8 * [("/align", {"source": one, "target": other})]
        + [("/check", {"premise": one, "hypothesis": other}), ("/diff", {"old": one, "new": other})]
    )


def crowd(
    records: list[Record], clients: int, seconds: float, model: str, judge: str
) -> list[dict[str, Any]]:
    """Half of the requests must get the answer that they got alone; the rest are new texts."""
    marks = count(1_000_000)

    def client(seed: int) -> Counter[str]:
        counts, chance = Counter[str](), random.Random(seed)
        with closing(HTTPConnection(address, timeout=60)) as connection:
            while time.perf_counter() < end:
                k, mark = chance.randrange(len(records)), chance.choice(["", str(next(marks))])
                # A check's answer has ranges and no text, so it could not show a mark.
                mark = "" if request_of(records[k], "")[0] == "/check" else mark
                counts["sent"] += 1
                try:
                    answer = call(connection, *request_of(records[k], mark))
                except (HTTPException, OSError):
                    counts["lost"] += 1
                    connection.close()
                else:
                    counts["mixed up"] += (
                        mark.encode() not in answer if mark else answer != alone[k]
                    )
        return counts

    with server("--model", model, "--judge", judge) as (process, address):
        with closing(HTTPConnection(address)) as connection:
            alone = [call(connection, *request_of(record, "")) for record in records]
        memory, health, end = [], [], time.perf_counter() + seconds
        with ThreadPoolExecutor(clients) as pool, closing(HTTPConnection(address)) as connection:
            running = pool.map(client, range(clients))
            while (start := time.perf_counter()) < end:
                call(connection, "/health")
                health.append(1000 * (time.perf_counter() - start))
                memory.append(process.memory_info().rss / 1e6)
                time.sleep(0.25)
            totals = sum(running, Counter[str]())
    found = {name: totals[name] for name in ("sent", "lost", "mixed up")}
    quarters = {f"MB at {k}/4": memory[k * (len(memory) - 1) // 4] for k in range(1, 5)}
    return [{"clients": clients} | found | quarters | {"slowest /health (ms)": max(health)}]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--only", choices=("editing", "crowd"))
    parser.add_argument("--model", default="precise")
    parser.add_argument("--judge", default="rules", help="for the crowd's checks and diffs")
    parser.add_argument("--size", type=int, default=100_000, help="pairs in the file")
    parser.add_argument("--pairs", type=int, default=100, help="pairs to correct, or to send")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    args, results = parser.parse_args(), {}
    records = list(read_records(args.data / MSR_TEST))
    if args.only != "crowd":
        results["editing"] = editing(records, args.size, args.pairs, args.model)
    if args.only != "editing":
        sample = spread(records, args.pairs)
        results["crowd"] = crowd(sample, args.clients, args.seconds, args.model, args.judge)
    for title, rows in results.items():
        print_table(rows, title)
    save_json(args.output, f"server_{args.only or 'speed'}", results)


if __name__ == "__main__":
    main()
