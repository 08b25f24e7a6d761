"""What a cell or a line holds reaches the texts and the output as its user meant it."""

import csv
import json
import subprocess
import sys
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import pytest

from manli.errors import InputError
from manli.formats import read_records
from manli.formats.opening import read_text

CELLS = [
    (0.05, "0%", "5%"), (0.07, "0.0%", "7.0%"), (0.0525, "0%", "5.25%"), (-0.5, "0%", "-50%"),
    (1234.5, '"$"#,##0.00', "$1,234.50"), (-3, "#,##0;(#,##0)", "(3)"), (-3, "0;[Red]0", "-3"),
    (9.5, "0.00\\ [$€-407]", "9.50 €"), (501, "00000", "00501"), (5, '0" %"', "5 %"),
    (12, '_($* #,##0_);_($* (#,##0);_($* "-"_)', "$12"), (1500, "0.0,", "1500"),
    (0.5, "# ?/?", "0.5"), (1500, "0.0E+00", "1500"), (3.5, "General", "3.5"), (7, "@", "7"),
    (date(2024, 3, 1), "mm-dd-yy", "2024-03-01"), (time(9, 30), "h:mm", "09:30"),
    (datetime(2024, 3, 1), "yyyy-mm-dd hh:mm:ss", "2024-03-01"),
    (datetime(2024, 3, 1, 9, 30), "d/m/yy h:mm", "2024-03-01 09:30"),
    (time(9, 30, 5), "h:mm", "09:30:05"), (timedelta(hours=30), "[h]:mm:ss", "30:00:00"),
]  # fmt: skip


def test_cells_are_read_as_the_sheet_shows_them(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    book.active.append(["source", "target"])
    for row, (value, number_format, _) in enumerate(CELLS, 2):
        book.active.append(["It is", value])
        book.active.cell(row, 2).number_format = number_format
    book.save(tmp_path / "a.xlsx")
    assert [r.target for r in read_records(tmp_path / "a.xlsx")] == [text for *_, text in CELLS]


def test_a_formula_is_read_as_its_result_and_only_without_one_as_text(tmp_path, caplog):
    from openpyxl import Workbook

    cells = [
        '<c t="str"><f>IF(1,"","a")</f><v></v></c>',
        '<c t="str"><f t="array" ref="B3">T(C3)</f><v></v></c>',
        '<c t="str"><f t="array" ref="B4">T("a")</f><v>a</v></c>',
        '<c><f t="array" ref="B5">T(C5)</f><v/></c>',
        "<c><f>) smiley</f><v/></c>",
    ]
    text = '<c t="inlineStr"><is><t>{}</t></is></c>'.format
    rows = [text("source") + text("target"), *(text("It is") + cell for cell in cells)]
    data = "".join(f"<row>{row}</row>" for row in rows).encode()
    Workbook().save(tmp_path / "b.xlsx")
    with zipfile.ZipFile(tmp_path / "b.xlsx") as old, zipfile.ZipFile(tmp_path / "a", "w") as new:
        for name in old.namelist():
            content = old.read(name).replace(b"<sheetData/>", b"<sheetData></sheetData>")
            new.writestr(name, content.replace(b"<sheetData>", b"<sheetData>" + data))
    assert [r.target for r in read_records(tmp_path / "a")] == ["", "", "a", "=T(C5)", "=) smiley"]
    assert "a formula that has no result" in caplog.text


def test_parquets_dates_and_decimals_gain_no_quotes(tmp_path):
    import pyarrow as pa
    from pyarrow.parquet import write_table

    row = {"id": date(2024, 3, 1), "source": b"caf\xc3\xa9", "target": Decimal("1.50")}
    row["label"] = datetime(2024, 3, 1, 9, 30)
    write_table(pa.Table.from_pylist([row]), tmp_path / "a.parquet")
    (r,) = read_records(tmp_path / "a.parquet")
    assert (r.id, r.source, r.target, r.label) == (
        "2024-03-01",
        "café",
        "1.50",
        "2024-03-01 09:30:00",
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line", ["It rose.\n", "The café’s “naïve” plan.\n", "é\n"])
def test_text_that_repeats_itself_keeps_its_encoding(tmp_path, encoding, line):
    for copies in (1, 30, 300, 9000):
        (tmp_path / "a").write_bytes((line * copies).encode(encoding))
        assert read_text(tmp_path / "a") == line * copies


def test_the_number_before_a_tab_is_the_id_and_no_token(tmp_path):
    files = {
        "src": "0\tAnn passed away .\n1\t1984 ended .\n2\n",
        "tgt": "0\tAnn died .\n1\tIt ended .\n2\tMore\n",
        "gold": "0\t0-0 1-1 2-1 3-2\n1\t0-0\n2\t\n",
        "bars": "7\tAnn left ||| Ann went\n",
        "plain": "1984\n12\n3 cats\n",
        "broken": "0\ta\n1\tb\nc\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    def read(source, **others):
        return list(read_records(tmp_path / source, **{k: tmp_path / v for k, v in others.items()}))

    found = read("src", target="tgt", gold="gold")
    assert [(r.id, r.source.tokens[:1]) for r in found] == [
        ("0", ("Ann",)),
        ("1", ("1984",)),
        ("2", ()),
    ]
    assert [(r.id, r.source) for r in read("bars")] == [("7", "Ann left")]
    assert [(r.id, r.source) for r in read("plain", target="tgt")][0] == ("0", "1984")
    with pytest.raises(InputError, match="line 3: most lines start with a number"):
        read("broken", target="tgt")


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx", "parquet", "jsonl", "json"])
def test_a_sheets_other_columns_pass_through(run, suffix):
    Path("in.csv").write_text("note,source,target,owner\n=check,Ann left,Ann went,Zoë\n,a,b,Bo\n")
    assert run(f"decode in.csv --model classic -o out.{suffix}").status == 0
    rows = [json.loads(line) for line in run(f"convert out.{suffix}").out.splitlines()]
    expected = [{"note": "=check", "owner": "Zoë"}, {"note": "", "owner": "Bo"}]
    assert [row["columns"] for row in rows] == expected


def test_other_columns_keep_apart_from_ours_and_none_is_lost_in_silence(run):
    pairs = [{"premise": "a", "hypothesis": "b", "Source": "web", "n": [float("nan"), 1]}]
    pairs.append({"premise": "c", "hypothesis": "d", "late": 1})
    Path("in.jsonl").write_text("".join(json.dumps(pair) + "\n" for pair in pairs))
    _, out, err = run("convert in.jsonl --format csv")
    header, first, _ = csv.reader(out.splitlines())
    assert (header[4:], first[4:]) == (["input_Source", "n"], ["web", "[null, 1]"])
    assert "line 2: 'late' is left out" in err


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_workbook_that_the_disk_cannot_hold_gives_one_line_and_no_file(tmp_path):
    (tmp_path / "in.tsv").write_text("".join(f"Ann {k**9}\tBo {k}\n" for k in range(3000)))
    script = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))\n"
        "from manli.cli import main; sys.exit(main('convert in.tsv -o a.xlsx'.split()))"
    )
    done = subprocess.run([sys.executable, "-Bc", script], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stderr) == (2, b"manli-convert: error: a.xlsx: File too large\n")
    assert [file.name for file in tmp_path.iterdir()] == ["in.tsv"]
