import json
import os
import re
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest
from samples import ALIGNED, ALIGNED_FILE, PAIRS, PAIRS_FILE

MANLI = [sys.executable, "-m", "manli"]
BROKEN = "Ann left ||| Ann went\nno bars here\n ||| Bob\nBob sang ||| Bob sang\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def rows_of(text):
    return [json.loads(line) for line in text.split("\n") if line]


def test_the_json_of_a_pair(run):
    (row,) = rows_of(run("decode --format jsonl --pair", "Ann passed away.", "Ann died.").out)
    assert row["source_tokens"] == ["Ann", "passed", "away", "."] and row["optimal"] is True
    assert row["links"] == [[0, 0], [1, 1], [2, 1], [3, 2]]
    expected = {"type": "SUB", "source": [1, 3], "source_chars": [4, 15], "target_chars": [4, 8]}
    assert row["edits"][1].items() >= expected.items() and 0.5 < row["edits"][1]["confidence"] < 1


def test_the_text_view_explains_and_obeys_no_escape_code(run):
    out = run("decode --explain --pair", "Ann \x1b[2J passed away.", "-LRB-Ann died.").out
    assert "passed away" in out and "scorer:" in out and "\x1b" not in out


def test_ids_and_labels_pass_through(run):
    Path("in.csv").write_text("id,premise,hypothesis,label\nx9,Ann left,Ann went,yes\n")
    assert run("decode in.csv --model classic -o out.jsonl").status == 0
    (row,) = rows_of(Path("out.jsonl").read_text())
    assert (row["id"], row["label"]) == ("x9", "yes")


def test_a_bad_row_stops_the_run_and_spares_the_old_output(run):
    Path("in.txt").write_text(BROKEN)
    Path("out.jsonl").write_text("old")
    status, _, err = run("decode in.txt --model classic -o out.jsonl")
    assert status == 2 and err.count("\n") == 1 and "in.txt, line 2" in err
    assert Path("out.jsonl").read_text() == "old"
    assert "out.partial.jsonl" in err and len(rows_of(Path("out.partial.jsonl").read_text())) == 1


def test_a_skipped_row_keeps_its_place(run):
    Path("in.txt").write_text(BROKEN + "a b c d ||| e\n")
    command = "decode in.txt --model classic --on-error skip --max-tokens 3 --format"
    status, out, err = run(command, "pharaoh")
    assert status == 1 and "line 2" in err and "line 5" in err
    assert out.split("\n")[1:] == ["", "", "0-0 1-1", "", ""]
    assert ["error" in row for row in rows_of(run(command, "jsonl").out)] == [0, 1, 0, 0, 1]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("decode in.txt -o ./in.txt", "also an input"),
        ("decode absent.txt", "cannot read absent.txt"),
        ("decode in.txt --model best", "classic, precise, broad, spans"),
        ("decode in.txt --formt html", "did you mean --format"),
        ("decode in.txt --format xml", "pharaoh"),
        ("decode in.txt --jobs 0", "--jobs"),
        ("train in.txt -o model", "line 1: this pair has no gold links"),
        ("train in.txt -o .", "holds the input"),
        ("train in.txt -o model --retrain scorer", "--init precise"),
        ("eval in.txt in.txt", "no links to score"),
        ("align", "decode, eval, train"),
    ],
)
def test_bad_usage_is_one_line_and_status_2(run, command, message):
    Path("in.txt").write_text("a b ||| c\n")
    status, out, err = run(command + " -q")
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err
    assert os.listdir() == ["in.txt"] and Path("in.txt").read_text() == "a b ||| c\n"


def test_train_decode_and_score(run):
    status, _, err = run("train -o model --epochs 3 -j 1", ALIGNED_FILE, "--dev", ALIGNED_FILE)
    assert (
        status == 0 and "epoch 3 of 3" in err and "dev F1" in err and "cannot be expressed" in err
    )
    assert run("decode --model model -o found.pharaoh", ALIGNED_FILE).status == 0
    status, out, err = run("eval --json --links possible", ALIGNED_FILE, "found.pharaoh")
    scores = json.loads(out)
    assert scores["pairs"] == len(ALIGNED) and scores["f1"] > 90 and "no link as possible" in err


def test_our_output_is_training_data(run):
    run("decode --model classic -o found.jsonl", PAIRS_FILE)
    assert run("train found.jsonl --init classic --epochs 1 -j 1 -o model").status == 0
    assert json.loads(run("eval --json found.jsonl found.jsonl").out)["exact"] == 100


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ("0-0\n", "unequal numbers of pairs"),
        ("0-0\n1-1 2-1\n", "line 2: the link 2-1 is out of range.*--one-based-predicted"),
        ("a b ||| c ||| 0-0\na ||| c d ||| 0-0\n", "line 1: the target has 1 tokens here and 2"),
    ],
)
def test_links_that_do_not_fit_the_gold_are_an_error(run, predicted, message):
    Path("gold").write_text("a b ||| c d ||| 0-0\n" * 2)
    Path("predicted").write_text(predicted)
    status, _, err = run("eval gold predicted")
    assert status == 2 and re.search(message, err)


def test_two_systems_are_compared(run):
    for name, links in (("gold", "0-0 1-1"), ("ours", "0-0 1-1"), ("theirs", "0-0 1-0")):
        Path(name).write_text(f"{links}\n" * 9)
    found = json.loads(run("eval gold ours --against theirs --samples 99 --json").out)
    assert found["difference"]["f1"]["difference"] == 50
    assert "+50.00" in run("eval gold ours --against theirs --samples 99").out


def test_annotators_are_merged(run):
    for name, links in zip("abc", ("0-0 1-1", "0-0 1p1", "0-1"), strict=True):
        Path(name).write_text(f"a b ||| c d ||| {links}\n")
    assert run("convert a b c --majority --format pharaoh").out == "0-0 1p1\n"


def test_given_parses_need_no_parser(run):
    Path("a.conllu").write_text("1\tAnn\tAnn\tPROPN\tNNP\t_\t0\troot\t_\t_\n\n")
    command = "decode a.conllu --target a.conllu --parser absent --format pharaoh"
    assert run(command).out == "0-0\n"


def test_a_page_is_written(run):
    assert run("decode -o page.html", ALIGNED_FILE).status == 0
    assert "Physicians" in Path("page.html").read_text(encoding="utf-8")


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, **options)


def test_help_loads_no_heavy_library():
    found = python(
        "import sys, manli.cli\n"
        "for name in 'decode train eval convert fetch'.split(): manli.cli.main([name, '--help'])\n"
        "sys.exit(str({'numpy', 'spacy', 'nltk', 'sklearn', 'joblib'} & sys.modules.keys()))"
    )
    assert found.stderr.strip() == "set()" and found.stdout.count("usage:") == 5


def test_standard_input_is_read_and_torch_is_not_imported():
    code = (
        "import sys, manli.cli; manli.cli.main('decode - --model spans --format jsonl'.split())\n"
        "sys.exit('torch' in sys.modules)"
    )
    found = python(code, input="Ann left ||| Ann went\n")
    assert found.returncode == 0 and rows_of(found.stdout)[0]["target"] == "Ann went"


def test_without_the_encoder_and_a_network_the_error_names_the_ways_out(tmp_path):
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    found = python(
        "import manli.cli; exit(manli.cli.main('decode --pair a b'.split()))", env=offline
    )
    assert (
        found.returncode == 2
        and "manli-fetch" in found.stderr
        and "--model classic" in found.stderr
    )


@pytest.fixture
def long_file(tmp_path):
    path = tmp_path / "long.txt"
    path.write_text("".join(f"{k} {a} ||| {b}\n" for k in range(50) for a, b in PAIRS))
    return path


def test_jobs_do_not_change_the_output(run, long_file):
    alone, shared = (run("decode --format jsonl --jobs", jobs, long_file).out for jobs in (1, 2))
    assert alone == shared and alone.count("\n") == 300


@posix
@pytest.mark.parametrize("victim", ["group", "worker"])
def test_an_interrupted_run_ends_cleanly_and_keeps_its_rows(long_file, victim, request):
    folder = long_file.parent
    long_file.write_text(long_file.read_text() * 200)
    command = [
        *MANLI,
        "decode",
        long_file,
        "--model",
        "classic",
        "-j",
        "2",
        "-o",
        folder / "o.jsonl",
    ]
    # A shell that runs the tests in the background passes on that Ctrl-C is to be ignored.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=listen
    )
    request.addfinalizer(process.kill)
    while not any(path.stat().st_size for path in folder.glob(".o.jsonl*")):
        assert process.poll() is None
        time.sleep(0.1)
    children = psutil.Process(process.pid).children()
    if victim == "group":
        os.killpg(process.pid, signal.SIGINT)
    else:
        max(children, key=lambda child: child.memory_info().rss).kill()
    err = process.communicate(timeout=120)[1]
    assert process.returncode == (130 if victim == "group" else 2)
    assert err.count("\n") == 1 and "o.partial.jsonl" in err
    rows = rows_of((folder / "o.partial.jsonl").read_text())
    assert [row["id"] for row in rows] == [str(k + 1) for k in range(len(rows))] != []
    alive = psutil.wait_procs(children, timeout=5)[1]
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)


@posix
def test_a_closed_pipe_ends_without_a_traceback(long_file):
    long_file.write_text(long_file.read_text() * 20)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*MANLI, "convert", long_file], **pipes, text=True) as process:
        process.stdout.readline()
        process.stdout.close()
        err = process.stderr.read()
    assert process.returncode == 141 and err.count("\n") == 1 and "went to standard output" in err


@posix
def test_a_full_disk_keeps_the_whole_rows(long_file):
    code = (
        "import resource, manli.cli; resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))\n"
        "exit(manli.cli.main('convert long.txt -o out.jsonl'.split()))"
    )
    found = python(code, cwd=long_file.parent)
    rows = rows_of((long_file.parent / "out.partial.jsonl").read_text())
    assert found.returncode == 2 and f"{len(rows)} rows finished" in found.stderr
    assert not (long_file.parent / "out.jsonl").exists()
