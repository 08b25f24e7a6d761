import itertools
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from samples import ALIGNED_FILE, PAIRS
from worker_tasks import Stamped, refuse_300, shift, slow_shift

from manli.errors import InputError, ResourceError, UsageError
from manli.parallel import Workers, ordered_map

distributed = pytest.importorskip("distributed")
Cluster = pytest.importorskip("dask_cluster").Cluster


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    shared_cluster.keep_workers(2)
    return shared_cluster


def held_contexts():
    from manli.parallel import cluster

    return len(cluster._contexts)


def test_both_workers_load_once_and_the_order_holds(cluster):
    rows = list(ordered_map(slow_shift, Stamped(5), range(900), scheduler=cluster.address))
    values, pids, _, threads = zip(*rows, strict=True)
    assert values == tuple(range(5, 905))
    assert set(pids) == {worker.pid for worker in cluster.workers}
    assert len({row[1:3] for row in rows}) == 2
    assert set(threads) == {1}


def test_endless_input_is_bounded_and_leaves_nothing_behind(cluster):
    source = itertools.count()
    rows = ordered_map(shift, Stamped(0), source, scheduler=cluster.address)
    assert [row[0] for row in itertools.islice(rows, 500)] == list(range(500))
    assert next(source) <= 800
    with distributed.Client(cluster.address, set_as_default=False) as client:
        assert list(client.run(held_contexts).values()) == [1, 1]
        rows.close()
        assert list(client.run(held_contexts).values()) == [0, 0]


def test_an_error_in_a_worker_keeps_its_type(cluster):
    with pytest.raises(InputError, match="^300 is refused$"):
        list(ordered_map(refuse_300, None, range(999), scheduler=cluster.address))


def test_a_worker_that_joins_later_gets_the_context(cluster):
    with Workers(Stamped(1), scheduler=cluster.address) as workers:
        assert workers.map(shift, [[1]])[0][0][0] == 2
        cluster.kill_worker()
        cluster.kill_worker()
        cluster.keep_workers(1)
        assert workers.map(shift, [[2]])[0][0][:2] == (3, cluster.workers[0].pid)


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("manli.parallel.cluster.CONNECT_SECONDS", 0.5)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(ResourceError, match=f"cannot reach a Dask scheduler at {address}"):
            list(ordered_map(shift, Stamped(0), [1], scheduler=address))


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1:port", "nonsense://127.0.0.1:1"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(UsageError, match="tcp://HOST:PORT"):
        list(ordered_map(shift, Stamped(0), [1], scheduler=address))


def test_no_worker_and_then_a_lost_scheduler_are_errors(tmp_path, monkeypatch):
    monkeypatch.setattr("manli.parallel.cluster.WORKER_SECONDS", 0)
    monkeypatch.setattr("manli.parallel.cluster.CONNECT_SECONDS", 60)  # It is still starting.
    with Cluster(tmp_path) as cluster:
        with pytest.raises(ResourceError, match="has had no worker"):
            list(ordered_map(shift, Stamped(0), [1], scheduler=cluster.address))
        cluster.keep_workers(1)
        rows = ordered_map(slow_shift, Stamped(0), range(9999), scheduler=cluster.address)
        next(rows)
        cluster.scheduler.kill()
        with pytest.raises(ResourceError, match="lost the connection"):
            list(rows)


def test_a_users_model_trains_and_decodes_as_it_does_locally(cluster, run):
    remote = "--scheduler", cluster.address
    for name, where in (("here", ("-j", 1)), ("there", remote)):
        assert run("train --init precise --epochs 2 -o", name, ALIGNED_FILE, *where).status == 0
    assert Path("here/model.json").read_bytes() == Path("there/model.json").read_bytes()
    Path("in.txt").write_text("".join(f"{k} {a} ||| {b}\n" for k in range(60) for a, b in PAIRS))
    local = run("decode in.txt --model here --format jsonl -j 1").out.encode()
    command = ["-m", "manli", "decode", "in.txt", "--model", "here", "--format", "jsonl"]
    with subprocess.Popen([sys.executable, *command, *remote], stdout=subprocess.PIPE) as process:
        first = process.stdout.readline()
        cluster.kill_worker()
        assert first + process.stdout.read() == local
    assert process.returncode == 0
