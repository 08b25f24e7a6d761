import itertools
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from worker_tasks import (
    Stamped,
    die_at_300,
    die_elsewhere,
    grow_at_5,
    refuse_300,
    shift,
    slow_shift,
)

from manli.errors import InputError, ResourceError, UsageError
from manli.parallel import Workers, cores, ordered_map, stream

posix = pytest.mark.skipif(os.name != "posix", reason="sends signals")


def running(pids):
    def runs(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return set(filter(runs, pids))


def test_workers_keep_the_order_load_once_and_end():
    rows = list(ordered_map(slow_shift, Stamped(5), range(900), jobs=2))
    values, pids, _, threads = zip(*rows, strict=True)
    assert values == tuple(range(5, 905))
    assert os.getpid() not in pids
    assert len({row[1:3] for row in rows}) == len(set(pids)) <= 2
    assert set(threads) == {1}
    assert not running(pids)


@given(st.integers(0, 255), st.integers(1, 40), st.sampled_from([1, 2, None]))
def test_short_input_stays_in_this_process(count, batch_size, jobs):
    rows = ordered_map(shift, Stamped(0), range(count), jobs=jobs, batch_size=batch_size)
    assert [row[:2] for row in rows] == [(k, os.getpid()) for k in range(count)]


def test_short_but_slow_input_moves_to_workers(monkeypatch):
    monkeypatch.setattr(stream, "PATIENCE_SECONDS", 0.01)
    rows = list(ordered_map(slow_shift, Stamped(0), range(30), jobs=2))
    assert [row[0] for row in rows] == list(range(30))
    assert rows[0][1] == os.getpid() != rows[-1][1]


@pytest.mark.parametrize(("jobs", "most_ahead"), [(1, 32), (2, 300)])
def test_endless_input_is_read_only_a_little_ahead(jobs, most_ahead):
    source = itertools.count()
    rows = ordered_map(shift, Stamped(0), source, jobs=jobs)
    pids = {row[1] for row in itertools.islice(rows, 1000)}
    time.sleep(0.2)
    assert next(source) <= 1000 + most_ahead
    rows.close()
    assert running(pids) <= {os.getpid()}


@pytest.mark.parametrize(("jobs", "count"), [(1, 50), (2, 50), (2, 0), (2, 333)])
def test_results_before_a_bad_row_come_first(jobs, count):
    def read():
        yield from range(count)
        raise InputError("bad row")

    seen = []
    with pytest.raises(InputError, match="bad row"):
        for row in ordered_map(shift, Stamped(0), read(), jobs=jobs):
            seen.append(row[0])
    assert seen == list(range(count))


def test_an_error_in_a_worker_keeps_its_type():
    with pytest.raises(InputError, match="^300 is refused$"):
        list(ordered_map(refuse_300, None, range(999), jobs=2))


@posix
def test_a_killed_worker_is_one_clear_error():
    # Items larger than a pipe's buffer, so that some are half sent when it dies.
    items = [300 if k == 300 else bytes(20_000) + bytes(k) for k in range(900)]
    with pytest.raises(ResourceError, match="worker process was killed"):
        list(ordered_map(die_at_300, None, items, jobs=2))
    assert not [c for c in psutil.Process().children() if "LokyProcess" in " ".join(c.cmdline())]


def test_a_loaded_process_starts_at_once_and_shares_with_one_worker_fewer():
    read, rows = [], []
    source = (read.append(k) or k for k in itertools.count())
    with closing(ordered_map(slow_shift, Stamped(0), source, jobs=2, loaded=True)) as results:
        while sum(row[1] != os.getpid() for row in rows) < 600:
            rows += itertools.islice(results, 100)
            assert len(read) <= len(rows) + 300
    values, pids, _, _ = zip(*rows, strict=True)
    assert values == tuple(range(len(rows)))
    assert pids[0] == os.getpid() and len(set(pids)) == 2 == len(set(pids[-600:]))
    assert running(pids) == {os.getpid()}


def test_an_error_in_a_loaded_process_comes_in_its_place():
    seen = []
    with pytest.raises(InputError, match="^300 is refused$"):
        seen.extend(ordered_map(refuse_300, None, range(999), jobs=2, loaded=True))
    assert 300 - 32 < len(seen) <= 300 and seen == list(range(len(seen)))


@posix
def test_a_loaded_process_reports_a_killed_worker():
    with pytest.raises(ResourceError, match="worker process was killed"):
        for _ in ordered_map(die_elsewhere, os.getpid(), itertools.count(), jobs=2, loaded=True):
            pass


def test_workers_serve_many_rounds_with_one_load():
    with Workers(Stamped(1), jobs=2) as workers:
        rounds = [workers.map(shift, [[k], [k + 1], [k + 2]]) for k in range(5)]
    assert [[batch[0][0] for batch in found] for found in rounds] == [
        [k + 1, k + 2, k + 3] for k in range(5)
    ]
    loads = {batch[0][1:3] for found in rounds for batch in found}
    assert len(loads) <= 2
    assert not running(pid for pid, _ in loads)


@pytest.mark.parametrize("jobs", [0, 1.5, "2"])
def test_bad_jobs_are_refused_at_once(jobs):
    with pytest.raises(UsageError, match="jobs must be"):
        ordered_map(shift, None, [], jobs=jobs)


def test_a_context_that_cannot_be_pickled_is_named():
    with pytest.raises(UsageError, match="lock.*one job"):
        list(ordered_map(shift, threading.Lock(), range(999), jobs=2))


ENDLESS_RUN = """
import itertools
from manli.parallel import ordered_map
from worker_tasks import Stamped, slow_shift

def read():
    for k in itertools.count():
        if k == {announce_at}:
            print("under way", flush=True)
        yield k

try:
    for _ in ordered_map(slow_shift, Stamped(0), read(), jobs=2, batch_size=100):
        pass
except KeyboardInterrupt:
    print("interrupted")
"""


def start_endless_run(folder, announce_at):
    process = subprocess.Popen(
        [sys.executable, "-c", ENDLESS_RUN.format(announce_at=announce_at)],
        cwd=Path(__file__).parent,
        env=os.environ | {"TMPDIR": str(folder)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A test run started in the background ignores Ctrl-C, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert process.stdout.readline() == "under way\n"
    children = [child.pid for child in psutil.Process(process.pid).children()]
    assert len(children) >= 2
    return process, children


def assert_all_end(pids):
    _, alive = psutil.wait_procs([psutil.Process(pid) for pid in running(pids)], timeout=0.5)
    assert not running(process.pid for process in alive)


@posix
@pytest.mark.parametrize("announce_at", [299, 2000], ids=["workers starting", "midway"])
def test_ctrl_c_ends_quietly(tmp_path, announce_at):
    process, children = start_endless_run(tmp_path, announce_at)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate(timeout=60) == ("interrupted\n", "")
    assert_all_end(children)
    assert not list(tmp_path.iterdir())


@posix
def test_workers_end_when_their_parent_is_killed(tmp_path):
    process, children = start_endless_run(tmp_path, 2000)
    process.kill()
    process.communicate(timeout=60)
    assert_all_end(children)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("jobs", "count"), [(None, 8), (-1, 8), (-2, 7), (-8, 1), (-20, 1)])
def test_negative_jobs_count_back_from_all_cores(monkeypatch, jobs, count):
    monkeypatch.setattr(cores, "cores", lambda: 8)
    assert cores.count_jobs(jobs) == count


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_interruption_loses_no_result_of_its_own_batch(jobs):
    def stop_at_12(context, batch):
        for item in batch:
            if item == 12:
                raise KeyboardInterrupt
            yield item

    seen = []
    with pytest.raises(KeyboardInterrupt):
        seen.extend(ordered_map(stop_at_12, None, range(20), jobs=jobs))
    assert seen == list(range(12))


def test_slow_items_can_be_worth_a_worker_in_small_numbers():
    rows = ordered_map(shift, Stamped(0), range(8), jobs=2, batch_size=2, items_per_worker=4)
    assert os.getpid() not in {row[1] for row in rows}


@pytest.mark.filterwarnings("error")
def test_a_worker_that_grows_large_costs_no_result_and_no_warning():
    with Workers(None, jobs=2) as workers:
        assert list(workers.stream(grow_at_5, range(12))) == list(range(12))
