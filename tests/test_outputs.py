"""An output is what its name says, and finished work is never lost."""

import errno
import io
import json
import os
import sys
from pathlib import Path

import pytest
from test_reading import texts
from xopen import xopen

from manli._util.files import replace_folder
from manli.alignment import Alignment, Edit
from manli.cli import main
from manli.errors import ManliError
from manli.formats import Record, read_records
from manli.formats.results import Result
from manli.formats.writers import FILE_WRITERS, WRITERS
from manli.text import ROOT, Text, Tokens

ALIGNED = "source,target,links\na b,c,0-0\n=1+1,@d,none\ne,f,\n"
SURE = [{(0, 0)}, set(), None]


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.xlsx", b"PK"),
        ("a.parquet", b"PAR1"),
        ("a.jsonl.xz", b"\xfd7zXZ"),
        ("a.tsv.bz2", b"BZh"),
        ("A.CSV.GZ", b"\x1f\x8b"),
        ("a.jsonl.zst", b"\x28\xb5"),
    ],
)
def test_the_name_says_the_format_even_of_a_partial_file(run, name, start):
    Path("in.csv").write_text(ALIGNED)
    Path("bad.csv").write_text(ALIGNED + "one cell\n")
    assert run("convert in.csv -o", name).status == 0
    partial = name.replace(".", ".partial.", 1)
    assert f"3 rows finished, kept in {partial}" in run("convert bad.csv -o", name).err
    for path in (name, partial):
        assert Path(path).read_bytes().startswith(start)
        assert [record.sure for record in read_records(path)] == SURE
        assert texts(read_records(path))[1] == ("=1+1", "@d")


@pytest.mark.parametrize(
    "options",
    ["-o a.xls", "-o a.zip", "-o a.xml", "-o a.html", "-o a.xlsx --format csv", "--format xlsx"],
)
def test_a_name_that_cannot_be_honoured_is_refused_first(run, options):
    status, _, err = run(f"convert absent.csv {options}")
    assert status == 2 and "absent" not in err and not os.listdir()


def test_text_stays_text_in_a_workbook(run):
    from openpyxl import load_workbook

    pairs = [("=1+1", "#N/A"), ("007", "a\x1b[2J\r\nb _x0041_ "), ("'=2", "😀")]
    Path("in.json").write_text(json.dumps([{"source": a, "target": b} for a, b in pairs]))
    assert run("convert in.json -o a.xlsx").status == 0
    cells = [cell for row in load_workbook("a.xlsx").active.rows for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"} and texts(read_records("a.xlsx")) == pairs


def test_parquet_adds_no_links_to_pairs_without_them(run):
    Path("in.txt").write_text("Ann left. ||| Ann went.\n")
    assert run("convert in.txt -o a.parquet").status == 0
    assert run("convert a.parquet").out == run("convert in.txt").out


def test_a_text_too_long_for_a_workbook_is_not_cut(run):
    Path("in.txt").write_text("a ||| b\n" + "a" * 40_000 + " ||| b\n")
    status, _, err = run("convert in.txt -o a.xlsx")
    assert status == 2 and "32,767" in err and texts(read_records("a.partial.xlsx")) == [("a", "b")]


@pytest.mark.skipif(os.name != "posix", reason="needs resource limits")
def test_a_compressed_file_opens_after_a_full_disk(run):
    import resource

    Path("in.txt").write_text("".join(f"{k**9} ||| b\n" for k in range(9000)))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, limits[1]))
    try:
        err = run("convert in.txt -o a.jsonl.gz").err
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    with xopen("a.partial.jsonl.gz", threads=0) as stream:
        rows = [json.loads(line) for line in stream]
    assert rows and f"{len(rows):,} rows finished" in err


@pytest.fixture
def locked(monkeypatch):
    """Nothing can be renamed to `out...`, as when another program holds it open on Windows."""

    def rename(old, new, real=os.replace):
        if Path(new).name in ("out", "out.tsv"):
            raise PermissionError(errno.EACCES, "Permission denied")
        real(old, new)

    monkeypatch.setattr(os, "rename", rename)
    monkeypatch.setattr(os, "replace", rename)


def test_an_output_outlives_a_failed_last_rename(run, locked):
    Path("in.csv").write_text(ALIGNED)
    Path("out.tsv").write_text("old")
    status, _, err = run("convert in.csv -o out.tsv")
    assert status == 2 and err.count("\n") == 1 and "kept in out.finished.tsv" in err
    assert len(list(read_records("out.finished.tsv"))) == 3 and Path("out.tsv").read_text() == "old"


def test_a_model_and_the_one_before_it_outlive_a_failed_last_rename(tmp_path, locked):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "weights").write_text("old")
    with pytest.raises(ManliError) as failure, replace_folder(tmp_path / "out") as draft:
        (draft / "weights").write_text("new")
    kept = {file.read_text(): file.parent for file in tmp_path.rglob("weights")}
    assert str(kept["new"]) in str(failure.value) and str(kept["old"]) in str(failure.value)


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.mark.parametrize("format", WRITERS)
def test_no_control_character_reaches_a_terminal(run, monkeypatch, format):
    text = "a\x1b[2J\x9b\x07\u202e"
    row = {"id": text, "source": text, "target": "b", "label": text + "\r", "links": "0-0"}
    Path("in.jsonl").write_text(json.dumps(row))
    monkeypatch.setattr(sys, "stdout", terminal := Terminal(io.BytesIO(), "utf-8"))
    assert main(["convert", "in.jsonl", "--format", format]) == 0
    shown = terminal.buffer.getvalue().decode()
    assert shown and shown.replace("\t", "").replace("\n", "").isprintable()


@pytest.mark.parametrize("kind", [io.TextIOWrapper, Terminal])
def test_standard_output_in_windows_1252(run, monkeypatch, kind):
    Path("日本").write_text("0-0\n")
    monkeypatch.setattr(sys, "stdout", stdout := kind(io.BytesIO(), "cp1252"))
    assert main(["eval", "日本", "日本", "--against", "日本", "--samples", "9"]) == 0
    assert b"100.00" in stdout.buffer.getvalue()


def parsed(string):
    words = Tokens.split(string)
    tags, heads = ("NN",) * len(words), (ROOT, *[0] * (len(words) - 1))
    return Text(string, words.tokens, words.offsets, words.tokens, tags, tags, heads, tags)


@pytest.mark.parametrize("format", [name for name in FILE_WRITERS if name != "bars"])
def test_a_gapped_edit_comes_back_as_its_links(run, caplog, format):
    source, target = parsed("turn it down"), parsed("reject it")
    gapped = {"source_parts": ((0, 1), (2, 3)), "relation": "equivalent"}
    edits = (
        Edit("SUB", (0, 3), (0, 1), (0, 12), (0, 6), 1.0, **gapped),
        Edit("EQ", (1, 2), (1, 2), (5, 7), (7, 9), 1.0),
    )
    result = Result.of(Record("1", source, target), Alignment(source, target, edits, 2.0, True))
    with open("found", "w", encoding="utf-8") as stream:
        FILE_WRITERS[format]([result], stream)
    assert run("convert found --format pharaoh")[1:] == ("0-0 1-1 2-0\n", "")
    if format == "jsonl":
        row = json.loads(Path("found").read_text())
        first, second = row["edits"]
        assert (first["source_parts"], first["target_parts"]) == ([[0, 1], [2, 3]], [[0, 1]])
        assert first["relation"] == "equivalent" and "source_parts" not in second
        assert row["changes"] == [change.to_dict() for change in result.alignment.changes] != []
