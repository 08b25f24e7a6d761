"""Files as people, spreadsheets and data frames save them."""

import bz2
import gzip
import json
import lzma
from pathlib import Path

import pytest
import test_reading
from test_reading import conllu, texts

from manli import Limits
from manli.errors import InputError, LimitError, ManliError
from manli.formats import majority, read_records
from manli.formats.columns import text_keys
from manli.formats.opening import read_text
from manli.formats.options import ReadOptions
from manli.formats.reading import read_rows

read = test_reading.read

PAIRS = [("Eva locked the gate.", "Eva shut it."), ("The tram was late.", "It came late.")]
ROWS = "".join(f"{a},{b}\n" for a, b in PAIRS)
TAB_ROWS = ROWS.replace(",", "\t")


@pytest.mark.parametrize(
    "header", ["Original text,Revised text", "before,after", "Model A,Model B", "V1,V2", "0,1"]
)
def test_a_header_of_other_names_is_no_pair(read, caplog, header):
    assert texts(read(f"{header}\n{ROWS}", "a.csv")) == PAIRS
    assert "line 1" in caplog.text and "taken as the header" in caplog.text


def test_a_first_row_in_doubt_is_kept_and_an_option_settles_it(read, caplog):
    content = "Good morning,Hello there\n" + ROWS
    assert len(read(content, "a.csv")) == 3 and "is read as a pair" in caplog.text
    assert texts(read(content, "a.csv", header=True)) == PAIRS
    assert len(read("before,after\n" + ROWS, "a.csv", header=False)) == 3


def test_pairs_of_words_have_no_header(read, caplog):
    assert len(read("old,new\nbig,large\nsmall,tiny\n", "a.csv")) == 3 and not caplog.text


def test_a_data_frames_numbers_and_index(read):
    content = ",0,1\n" + "".join(f"{k},{a},{b}\n" for k, (a, b) in enumerate(PAIRS))
    records = read(content, "a.csv")
    assert texts(records) == PAIRS and [record.id for record in records] == ["0", "1"]
    assert texts(read("0,1\n" + ROWS, "a.csv", source_column="1", target_column="2")) == PAIRS


@pytest.mark.parametrize("title", ["Week 9\t\n\t\n", "Week 9\n\n"])
def test_a_title_without_a_header(read, caplog, title):
    assert texts(read(title + TAB_ROWS, "a.tsv")) == PAIRS and "line 1: 'Week 9'" in caplog.text


@pytest.mark.parametrize("header", ["| source | target |", "| Mine | Theirs |"])
def test_a_markdown_table(read, header):
    rows = "".join(f"| {a} | {b} |\n" for a, b in PAIRS)
    assert texts(read(f"{header}\n|:---|---|\n{rows}", "a.txt")) == PAIRS


@pytest.mark.parametrize("cell", ['[\'Eva\', ""\'s""]', '[\'Eva\' ""\'s""]', '[""Eva"", ""\'s""]'])
def test_lists_of_tokens_in_cells(read, cell):
    (record,) = read(f"source,target\n\"{cell}\",['it']\n", "a.csv")
    assert (record.source.tokens, record.target.tokens) == (("Eva", "'s"), ("it",))


def test_one_text_that_looks_like_a_list_stays_text(read):
    assert texts(read("source,target\n['a'],b\nc,d\n", "a.csv"))[0] == ("['a']", "b")


@pytest.mark.parametrize("row", ["No, it rained.,It was wet.,", "We paid 4,000 for it.,We paid.,"])
def test_an_unquoted_comma_is_an_error_for_its_line(read, row):
    with pytest.raises(InputError, match="line 3: expected 3 comma-separated columns, found 4"):
        read(f"source,target,label\nEva left.,Eva went.,1\n{row}\n", "a.csv")


def test_a_fence_and_totals_are_no_pairs(read, caplog):
    rows = "".join(f"{k},{a},{b},2\n" for k, (a, b) in enumerate(PAIRS))
    content = f"```csv\nid,source,target,words\n{rows}Total,,,4\n```\n"
    assert texts(read(content, "a.csv")) == PAIRS and "line 5: this row of totals" in caplog.text


def test_a_stray_delimiter_at_the_end_is_none(read):
    assert texts(read("source,target\n" + ROWS.replace("\n", ",\n", 1), "a.csv")) == PAIRS


@pytest.mark.parametrize("noted", [0, 1])
def test_notes_after_the_texts_of_a_wide_corpus(read, noted):
    lines = [f"web\tblog\t2020\t000{k}\t2.5\t{a}\t{b}" for k, (a, b) in enumerate(PAIRS)]
    lines[noted] += "\tFrom a blog\tby its author"
    records = read("\n".join(lines), "a.csv")
    assert texts(records) == PAIRS and records[0].label == "2.5"


@pytest.mark.parametrize("name", ["score", "gold", "Similarity", "is_duplicate"])
def test_a_score_is_a_label(read, name):
    assert read(f"sentence1\tsentence2\t{name}\na b\tc d\t4.400\n")[0].label == "4.400"


def test_an_alignments_score_is_no_label(read):
    assert read('{"source": "a", "target": "b", "score": 3.5, "edits": []}')[0].label is None
    assert read('{"source": "a", "target": "b", "score": "0.0", "sureAlign": ""}')[0].label is None


def test_numbered_lines_of_links(read):
    records = read(TAB_ROWS + "a\tb\n", gold="0\t0-0 1p1\n1\t\n2\t0-0\n")
    assert [(r.sure, r.possible) for r in records] == [
        ({(0, 0)}, {(1, 1)}),
        (set(), set()),
        ({(0, 0)}, set()),
    ]


@pytest.mark.parametrize("numbers", [("0012", "0040"), ("2", "1")])
def test_numbered_sentences_find_their_links_by_number(read, numbers):
    side = "<s snum={}> a b </s>\n<s snum={}> c </s>\n".format(*numbers)
    records = read(side, target=side, gold="{1} 1 1 P\n{0} 2 1 S\n".format(*numbers))
    assert texts(records) == [("a b", "a b"), ("c", "c")]
    assert [(r.id, r.links("possible")) for r in records] == [
        (numbers[0], {(1, 0)}),
        (numbers[1], {(0, 0)}),
    ]
    with pytest.raises(InputError, match="line 1: sentence 99 stands beside"):
        read(side, target=side.replace(numbers[0], "99"))


def test_blank_links_are_not_labelled_and_none_is(read):
    records = read("source,target,links\na,b,0-0\nc,d,\ne,f,none\n")
    assert [record.sure for record in records] == [{(0, 0)}, None, set()]
    rows = [{"source": "a", "target": "b", "links": links} for links in (None, "", [])]
    assert [record.sure for record in read(json.dumps(rows))] == [None, None, set()]
    assert read('[{"source": "a", "target": "b", "sureAlign": ""}]')[0].sure == set()


def test_who_leaves_links_blank_has_no_vote(read):
    (merged,) = majority(read(f"source,target,links\na,b,{links}\n") for links in ("", "", "0-0"))
    assert merged.sure == {(0, 0)}


def test_conllu_negation_is_our_parsers(read):
    sentence = conllu(
        "1 It PRON 4 nsubj", "2 is AUX 4 cop", "3 n't PART 4 advmod", "4 new ADJ 0 root"
    )
    text = read(sentence, target=sentence)[0].source
    assert (text.relations[2], text.heads[2], text.lemmas[2]) == ("neg", 1, "not")


@pytest.mark.parametrize(
    "row",
    ['"a, b" , "c ""d"""', 'a b, "c, d"', '"a \\"b\\", c",d', '"a" b,c', '" ""a""", b'],
)
def test_quotes_as_other_programs_write_them(read, row):
    expected = {
        '"a, b" , "c ""d"""': ("a, b", 'c "d"'),
        'a b, "c, d"': ("a b", "c, d"),
        '"a \\"b\\", c",d': ('a "b", c', "d"),
        '"a" b,c': ('"a" b', "c"),
        '" ""a""", b': (' "a"', " b"),
    }
    assert texts(read(f"source,target\n{row}\n", "a.csv")) == [expected[row]]


@pytest.mark.parametrize(
    "encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_an_accent_far_into_a_file(read, encoding):
    content = TAB_ROWS * 1500 + "Zoë’s café\tit\n" * 9000
    records = read(content.encode(encoding))
    assert len(records) == 12000 and set(texts(records[3000:])) == {("Zoë’s café", "it")}


@pytest.mark.parametrize("text", ["€", "a \x1b[2J\x9b b\u202e", "\x7f To it", "日本 😀"])
def test_a_tiny_file_in_utf8_is_taken_for_nothing_else(tmp_path, text):
    for end in ("\ta\n", "\tab\n"):
        (tmp_path / "a").write_bytes((text + end).encode())
        assert read_text(tmp_path / "a") == text + end


def test_xml_in_the_encoding_that_it_declares(read):
    content = (
        '<?xml version="1.0" encoding="ISO-8859-2"?>\n<c><pair><t>Łódź&nbsp;</t><h>b</h></pair></c>'
    )
    assert texts(read(content.encode("iso8859-2"))) == [("Łódź\xa0", "b")]


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, bytes])
def test_compression_is_told_by_the_content(read, pack):
    assert texts(read(pack(TAB_ROWS.encode()), "a.tsv.gz")) == PAIRS


OBJECTS = [{"source": a, "target": b, "label": float("nan")} for a, b in PAIRS]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(OBJECTS, indent=1),
        json.dumps(OBJECTS)[:-1] + ",\n]\n",
        ",\n".join(map(json.dumps, OBJECTS)),
        json.dumps(OBJECTS[:1]) + "\n\ufeff" + json.dumps(OBJECTS[1:]),
        json.dumps({"columns": ["source", "target"], "data": PAIRS}),
    ],
)
def test_json_as_scripts_write_it(read, content):
    assert texts(read(content, "a.json")) == PAIRS


def test_json_longer_than_a_record_is_streamed(read):
    content = json.dumps({"about": [{"by": "us"}], "data": OBJECTS * 1500, "end": [1]})
    assert texts(read(content, limits=Limits(max_record_bytes=500))) == PAIRS * 1500


def test_a_bad_item_of_an_array_spoils_only_itself(tmp_path):
    items = [
        '{"source": "%s", "target": "b"}' % ("a" * 999),
        "[" * 99 + "]" * 99,
        "7",
        '["a", "b"]',
    ]
    (tmp_path / "a.json").write_text("[\n" + ",\n".join(items) + ",\n{oops}]")
    rows = read_rows(tmp_path / "a.json", ReadOptions(limits=Limits(max_record_bytes=500)))
    long, deep, number, good = (next(rows) for _ in items)
    assert isinstance(long, LimitError) and isinstance(deep, LimitError)
    assert "line 4" in str(number) and good.place.endswith("line 5")
    with pytest.raises(InputError, match="line 6: not valid JSON"):
        next(rows)


def test_a_workbook_with_notes_a_title_and_numbers(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    book.active.append(["Read me", "Made in May"])
    sheet = book.create_sheet("data")
    for row in (["Our pairs"], [], [None, "ID", "Premise", "Hypothesis", "Label"]):
        sheet.append(row)
    sheet.append([None, 7, 1984, "=1+1", True])
    sheet.append([None, 8, "two\nlines"])
    book.save(tmp_path / "a.xlsx")
    records = list(read_records(tmp_path / "a.xlsx"))
    assert texts(records) == [("1984", "=1+1"), ("two\nlines", "")]
    assert (records[0].id, records[0].label) == ("7", "True") and "row 4" in records[0].place
    assert texts(read_records(tmp_path / "a.xlsx", sheet="Sheet")) == [("Read me", "Made in May")]


def test_a_data_frame_saved_as_parquet(tmp_path):
    import pandas

    frame = pandas.DataFrame({"premise": [["a", "b"]], "hypothesis": ["c"], "label": [2]})
    frame.to_parquet(tmp_path / "a.parquet")
    (record,) = read_records(tmp_path / "a.parquet")
    assert (record.source.tokens, record.target, record.label) == (("a", "b"), "c", 2)
    (tmp_path / "cut").write_bytes((tmp_path / "a.parquet").read_bytes()[:-9])
    with pytest.raises(InputError, match="not a whole Parquet file"):
        list(read_records(tmp_path / "cut"))


def test_the_texts_among_a_frames_columns():
    assert text_keys(["id", "Hypothesis", "Premise", "x"]) == ("Premise", "Hypothesis")
    assert text_keys([0, 1]) == (0, 1)
    with pytest.raises(InputError, match="'id', 'text'"):
        text_keys(["id", "text"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: read_records(None), "path must be"),
        (lambda: read_records(3), "path must be"),
        (lambda: read_records("a", gold=["0-0"]), "gold must be"),
        (lambda: read_records("a", tokenised=True), "choose from tokenized"),
        (lambda: read_records("a", quoting="all"), "choose from auto"),
        (lambda: read_records("a", limits=5), "limits must be"),
        (lambda: read_records("a", encoding=8), "encoding must be"),
        (lambda: list(majority(["a.txt", "b.txt"])), "annotators must be"),
        (lambda: list(majority([[1], [2]])), "must be a Record"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(ManliError, match=message):
        call()


def test_scores_by_the_numbers_of_naacl_links(run):
    side = "<s snum=0012> a b </s>\n<s snum=0040> c </s>\n"
    for name, content in {"s": side, "t": side, "gold": "0012 2 1 S\n0040 1 1 S\n"}.items():
        Path(name).write_text(content)
    for output in ("found.jsonl", "found.naacl"):
        assert run("convert s --target t --gold gold -o", output).status == 0
        scores = json.loads(run("eval --json gold", output).out)
        assert (scores["pairs"], scores["f1"]) == (2, 100)
