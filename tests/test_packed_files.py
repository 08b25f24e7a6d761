"""A small file that unpacks to a huge one is refused before any work is done on it."""

import bz2
import gzip
import io
import lzma
import random
import struct
import zipfile
from pathlib import Path

import pytest

from manli import Limits
from manli.errors import InputError, LimitError
from manli.formats import packing, read_records
from manli.formats.opening import read_text

ROW = b"Ann left.\tAnn went.\n"
SMALL = Limits(max_unpacked_bytes=100_000)


@pytest.fixture(scope="module")
def three_gigabytes():
    return gzip.compress(ROW * 50_000) * 3_000


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_the_refusal_comes_before_the_first_pair(tmp_path, pack):
    (tmp_path / "a").write_bytes(pack(ROW * 10_000))
    with pytest.raises(LimitError, match="100,000 bytes.*--max-unpacked-bytes"):
        next(read_records(tmp_path / "a", limits=SMALL))
    with pytest.raises(LimitError, match="--max-unpacked-bytes"):
        read_text(tmp_path / "a", limits=SMALL)
    assert next(read_records(tmp_path / "a")).target == "Ann went."


@pytest.mark.parametrize(
    "command",
    [
        "convert a", "decode a", "eval a a", "train a -o model", "check a", "check --files a a",
        "diff a a", "project a a", "serve a",
    ],
)  # fmt: skip
def test_every_command_refuses_three_gigabytes(run, three_gigabytes, command):
    Path("a").write_bytes(three_gigabytes)
    status, out, err = run(command)
    assert (status, out) == (2, "") and "100,000,000 bytes" in err
    assert "--max-unpacked-bytes" in err
    assert "limit of 5,000 bytes" in run(command, "--max-unpacked-bytes=5000").err


def test_a_real_corpus_may_be_of_any_length_unless_it_is_held_whole(monkeypatch, tmp_path):
    monkeypatch.setattr(Limits, "max_unpacked_bytes", SMALL.max_unpacked_bytes)
    monkeypatch.setattr("manli.formats.opening.BLOCK_BYTES", 1000)
    chance = random.Random(0).random
    rows = "".join(f"It is {chance()}.\tIt was {chance()}.\n" for _ in range(3000)).encode()
    (tmp_path / "a.gz").write_bytes(gzip.compress(rows))
    assert len(list(read_records(tmp_path / "a.gz", limits=SMALL))) == 3000
    with pytest.raises(LimitError):
        read_text(tmp_path / "a.gz", limits=SMALL)
    (tmp_path / "a.gz").write_bytes(gzip.compress(rows + b"a" * 10_000_000))
    with pytest.raises(LimitError, match="--max-unpacked-bytes"):
        list(read_records(tmp_path / "a.gz", limits=SMALL))


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet"])
def test_a_sheet_that_repeats_one_long_text_is_refused(run, name):
    Path("in.tsv").write_text("source\ttarget\n" + ("a" * 20_000 + "\tb\n") * 50)
    assert run("convert in.tsv -o", name).status == 0
    assert len(list(read_records(name))) == 50
    with pytest.raises(LimitError, match="--max-unpacked-bytes"):
        next(read_records(name, limits=SMALL))


def test_repeated_tokens_count_in_a_parquet_file(tmp_path):
    import pyarrow as pa
    from pyarrow.parquet import write_table

    table = pa.table({"source": [["a" * 1000] * 10] * 50, "target": [["b"]] * 50})
    write_table(table, tmp_path / "a.parquet")
    with pytest.raises(LimitError):
        next(read_records(tmp_path / "a.parquet", limits=SMALL))


def test_a_zip_file_that_states_a_wrong_size_is_measured():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.xml", b"a" * 1_000_000)
    wrong = packed.getvalue().replace(struct.pack("<I", 1_000_000), struct.pack("<I", 10))
    with pytest.raises(LimitError):
        packing.check_zip(io.BytesIO(wrong), "a.docx", SMALL)


@pytest.mark.parametrize("start", ["BZh", "BZh9", "BZhang"])
def test_text_that_starts_like_an_archive_is_text(tmp_path, start):
    (tmp_path / "a.txt").write_text(f"{start} is a name ||| It is\n")
    assert next(read_records(tmp_path / "a.txt")).source == f"{start} is a name"


def test_a_cut_archive_is_called_so(tmp_path):
    (tmp_path / "a").write_bytes(bz2.compress(ROW * 100)[:-10])
    with pytest.raises(InputError, match="damaged or cut short"):
        list(read_records(tmp_path / "a"))
