"""The HTTP API, and who may call it."""

import json
import logging
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from serving import client, process

from manli.server.access import is_loopback
from manli.server.jobs import Jobs

PAIR = {"source": "Ann passed away.", "target": "Ann died."}
CLAIM = {"premise": "Acme bought 40 trucks.", "hypothesis": "Acme bought 400 trucks."}


@pytest.fixture(scope="module")
def jobs():
    return Jobs("classic", None)


@pytest.fixture(scope="module")
def http(jobs):
    with client(jobs) as http:
        yield http


def test_the_answers_are_those_of_the_commands(http, run, tmp_path):
    decoded = run("decode --model classic --format jsonl --pair", *PAIR.values())
    assert http.post("/align", json=PAIR).text == decoded.out
    checked = run("check --model classic --format jsonl --pair", *CLAIM.values())
    assert http.post("/check", json=CLAIM).text == checked.out
    assert json.loads(checked.out)["verdict"] == "contradiction"
    versions = {"old": "Pay within 30 days. Café.", "new": "Pay within 60 days. Café."}
    for name, text in versions.items():
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")
    compared = run("diff old.txt new.txt --model classic --format json")
    assert http.post("/diff", json=versions).text == compared.out


def test_demands_and_a_threshold_hold_for_one_request(http):
    steered = PAIR | {"require": [[[1, 3], [1, 2]]], "forbid": [[0, 0]], "id": 7}
    row = http.post("/align", json=steered).json()
    assert (row["id"], row["links"]) == ("7", [[1, 1], [2, 1], [3, 2]])
    assert [0, 0] in http.post("/align", json=PAIR).json()["links"]
    invented = {"premise": ["Acme bought some trucks."], "hypothesis": "Acme bought red trucks."}
    assert http.post("/check", json=invented | {"threshold": 0}).json()["verdict"] == "entailment"
    assert http.post("/check", json=invented).json()["verdict"] != "entailment"


@pytest.mark.parametrize(
    ("route", "body", "status", "field"),
    [
        ("align", {"source": "a"}, 422, "target"),
        ("align", PAIR | {"source": 5}, 422, "source"),
        ("align", PAIR | {"target": {"path": "a.txt"}}, 422, "target"),
        ("align", PAIR | {"model": "deep"}, 422, "model"),
        ("align", PAIR | {"require": [[0, True]]}, 422, "require"),
        ("align", PAIR | {"forbid": [[0, 99]]}, 422, "forbid"),
        ("align", PAIR | {"require": [[0, 0]], "forbid": [[0, 0]]}, 422, "require"),
        ("align", PAIR | {"target": "a " * 6000}, 413, "target"),
        ("check", CLAIM | {"threshold": 2}, 422, "threshold"),
        ("check", CLAIM | {"judge": "os:system"}, 422, "judge"),
        ("check", CLAIM | {"premise": None}, 422, "premise"),
        ("diff", {"old": "a", "new": ["b"]}, 422, "new"),
        ("diff", {"old": "{}", "new": "{", "input_format": "json"}, 422, "new"),
        ("diff", {"old": "a", "new": "b", "input_format": "docx"}, 422, "input_format"),
    ],
)
def test_a_bad_body_names_its_field(http, route, body, status, field):
    answer = http.post(f"/{route}", json=body)
    assert (answer.status_code, answer.json()["field"]) == (status, field)
    assert answer.json()["error"].startswith(field)


@pytest.mark.parametrize("body", [b"", b"{", b"[1]", b"\xff\xfe{", b"[" * 100_000], ids=len)
def test_a_body_that_is_no_object_is_refused(http, body):
    answer = http.post("/align", content=body)
    assert answer.status_code in (400, 422)
    assert "body" in answer.json()["error"]


def test_json_needs_no_content_type(http):
    form = {"content-type": "application/x-www-form-urlencoded"}
    assert http.post("/align", content=json.dumps(PAIR), headers=form).status_code == 200


def test_a_string_is_text_and_stays_out_of_the_log(http, tmp_path, caplog):
    (file := tmp_path / "private.txt").write_text("The swordfish is hidden here.")
    name = str(file)
    with caplog.at_level(logging.DEBUG, "manli"):
        assert http.post("/diff", json={"old": name, "new": name}).json()["source_text"] == name
        claim = {"premise": name, "hypothesis": "The swordfish is hidden here."}
        assert http.post("/check", json=claim).json()["verdict"] != "entailment"
    assert "private" not in caplog.text


def test_a_fault_is_logged_without_its_message(http, jobs, monkeypatch, caplog):
    monkeypatch.setattr(jobs, "align", lambda body: {}[body.source])
    assert http.post("/align", json=PAIR).status_code == 500
    assert "KeyError" in caplog.text and "passed away" not in caplog.text


def test_the_schema_has_the_routes_and_nothing_is_fetched_from_elsewhere(http):
    assert set(http.get("/openapi.json").json()["paths"]) == {
        "/health",
        "/align",
        "/check",
        "/diff",
    }
    assert http.get("/docs").status_code == 404
    assert "default-src 'none'" in http.get("/").text


@pytest.mark.parametrize("chunked", [False, True])
def test_a_large_body_is_refused(jobs, chunked):
    body = json.dumps(PAIR).encode()
    for limit, status in ((len(body), 200), (len(body) - 1, 413)):
        with client(jobs, max_body_bytes=limit) as http:
            answer = http.post("/align", content=iter([body]) if chunked else body)
        assert answer.status_code == status
    assert "--max-body-bytes" in answer.text


def test_long_requests_fill_the_queue_and_block_nothing_else(jobs, monkeypatch):
    begun, finish, check = threading.Semaphore(0), threading.Event(), jobs.check

    def slowly(body):
        begun.release()
        assert finish.wait(60)
        return check(body)

    monkeypatch.setattr(jobs, "check", slowly)
    with client(jobs, max_requests=2) as http, ThreadPoolExecutor() as pool:
        try:
            running = []
            for status in (200, 503):
                running.append(pool.submit(http.post, "/check", json=CLAIM))
                assert begun.acquire(timeout=60)
                assert http.get("/health").json()["status"] == "ok"
                assert (answer := http.post("/align", json=PAIR)).status_code == status
            assert answer.headers["retry-after"]
        finally:
            finish.set()
        assert [each.result().status_code for each in running] == [200, 200]
        assert http.post("/align", json=PAIR).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "localhost:9000"}, 200),
        ({"host": "[::1]:8765"}, 200),
        ({"origin": "http://127.0.0.1:8765"}, 200),
        ({"host": "other.example"}, 403),
        ({"host": "127.0.0.1.other.example:8765"}, 403),
        ({"host": "other.example@127.0.0.1"}, 403),
        ({"host": "other.example", "origin": "http://other.example"}, 403),
        ({"origin": "http://other.example"}, 403),
        ({"origin": "http://127.0.0.1:3000"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_a_foreign_host_or_origin_is_turned_away(http, headers, status):
    assert http.post("/align", json=PAIR, headers=headers).status_code == status
    assert http.get("/", headers=headers).status_code == status


def test_a_token_is_shown_in_a_header_or_once_in_the_address(jobs):
    with client(jobs, token="sesame") as http:
        for path in ("/", "/health", "/openapi.json", "/?token=wrong"):
            assert http.get(path).status_code == 401
        for given, status in (("Bearer wrong", 401), ("Bearer sesame", 200)):
            headers = {"authorization": given, "host": "named.example"}
            assert http.post("/align", json=PAIR, headers=headers).status_code == status
        assert http.get("/?token=sesame").headers["location"] == "/"
        assert http.post("/align", json=PAIR).status_code == 200
        assert http.post("/align", json=PAIR, headers={"origin": "null"}).status_code == 403


def test_beyond_loopback_a_token_is_made(run, monkeypatch):
    assert is_loopback("::1") and not is_loopback("0.0.0.0") and not is_loopback("::")
    apps = []
    monkeypatch.delenv("MANLI_TOKEN", raising=False)
    monkeypatch.setattr("manli.server.access.is_loopback", lambda host: False)
    monkeypatch.setattr("manli.server.listening.serve", lambda app, listener: apps.append(app))
    said = run("serve --model classic --port 0").err
    assert apps[0].user_middleware[0].kwargs["access"].token == said.split("token=")[1].split()[0]


def test_a_port_in_use_is_one_line(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = run("serve --port", taken.getsockname()[1])
    assert outcome.status == 2 and "give another --port" in outcome.err


def test_sigterm_lets_a_running_request_finish():
    body = json.dumps(PAIR).encode()
    with process() as server:
        address = urlsplit(server.url)
        with socket.create_connection((address.hostname, address.port)) as connection:
            head = f"Host: {address.netloc}\r\nExpect: 100-continue\r\nContent-Length: {len(body)}"
            connection.sendall(f"POST /align HTTP/1.1\r\n{head}\r\n\r\n".encode())
            assert b"100 Continue" in connection.recv(1000)
            server.send_signal(signal.SIGTERM)
            with pytest.raises(subprocess.TimeoutExpired):
                server.wait(0.5)
            connection.sendall(body)
            answer = connection.makefile("rb").read()
        assert b"200 OK" in answer and b'"links": [[0, 0]' in answer
        assert (server.wait(60), server.stderr.read()) == (0, "")
