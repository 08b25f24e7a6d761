import gzip
import json

import pytest

from manli import Limits
from manli.errors import InputError, LimitError
from manli.formats import majority, read_records
from manli.formats.rows import string_of
from manli.text import ROOT

TEXTS = [("Ann said “café”, twice.", "Ann spoke."), ("Bob left.", "Bob went away.")]
CSV = 'premise,hypothesis\n"Ann said “café”, twice.",Ann spoke.\nBob left.,Bob went away.\n'


def table(header, pattern):
    return header + "".join(pattern.format(*texts, n=k + 7) for k, texts in enumerate(TEXTS))


TSV = table("source\ttarget\n", "{}\t{}\n")
SAME_PAIRS = {
    "spaced.txt": table("", "{} ||| {}\n"),
    "tight.txt": table("", "{}|||{}\n"),
    "bare.tsv": table("", "{}\t{}\n"),
    "header.tsv": TSV,
    "sick.txt": table("pair_ID\tsentence_A\tsentence_B\tscore\n", "{n}\t{}\t{}\t4.5\n"),
    "mrpc.tsv": table("Quality\t#1 ID\t#2 ID\t#1 String\t#2 String\n", "1\t{n}\t9\t{}\t{}\n"),
    "reversed.tsv": table("HYPOTHESIS\tTEXT\n", "{1}\t{0}\n"),
    "quoted.csv": CSV,
    "semicolons.csv": table("Sentence1;Sentence2\n", "{};{}\n"),
    "title.csv": "My pairs,\n,\n" + CSV + ",\n\n",
    "snli.jsonl": table("", '{{"sentence1": "{}", "sentence2": "{}"}}\n'),
    "array.json": json.dumps([{"premise": a, "hypothesis": b} for a, b in TEXTS], indent=1),
    "rows.json": json.dumps({"rows": [{"row": {"premise": a, "hypothesis": b}} for a, b in TEXTS]}),
    "rte.xml": table(
        '<!DOCTYPE entailment-corpus SYSTEM "absent.dtd"><entailment-corpus>',
        '<pair id="{n}"><t>{}</t><h>{}</h></pair>\n',
    )
    + "</entailment-corpus>",
}
SAVED_AS = {
    "UTF-8": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="pairs", **options):
        for key in {"target", "gold"} & options.keys():
            (tmp_path / key).write_text(options[key], encoding="utf-8")
            options[key] = tmp_path / key
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_records(tmp_path / name, **options))

    return read


def texts(records):
    return [(string_of(record.source), string_of(record.target)) for record in records]


@pytest.mark.parametrize("saved", SAVED_AS)
@pytest.mark.parametrize("name", SAME_PAIRS)
def test_each_format_however_it_is_saved(read, name, saved):
    content = SAVED_AS[saved](SAME_PAIRS[name])
    assert texts(read(content, name)) == texts(read(content)) == TEXTS


def test_bare_quotes_are_text_and_a_spreadsheets_are_markup(read):
    rows = [('"We won, he said.', "They won."), ("It is 5 ft.", 'He said "no"'), ('"Yes"', "ok")]
    assert texts(read("source\ttarget\n" + "".join(f"{a}\t{b}\n" for a, b in rows))) == rows
    quoted = 'source\ttarget\n"He said ""no""."\t"two\nlines"\n'
    assert texts(read(quoted)) == [('He said "no".', "two\nlines")]


def test_ids_labels_and_named_columns(read):
    (record,) = read("pairID\tgold_label\tpremise\thypothesis\n007\tneutral\ta b\tc d\n")
    assert (record.id, record.label) == ("007", "neutral")
    with pytest.raises(InputError, match="--source-column"):
        read('{"old": "a", "new": "b"}\n')
    assert texts(read("new,old\nb,a\n", source_column="OLD", target_column="new")) == [("a", "b")]


def test_parallel_files_keep_blank_lines_and_must_be_equally_long(read):
    assert texts(read("a\n\nc\u2028d\n", target="x\ny\n\n")) == [
        ("a", "x"),
        ("", "y"),
        ("c\u2028d", ""),
    ]
    with pytest.raises(InputError, match="unequal numbers of lines.* has 2, .* has 1"):
        read("a\nb\n", target="x\n")


@pytest.mark.parametrize(
    ("gold", "options"),
    [
        ("0-0 1p2\n", {}),
        ("0-0 1?2\n", {}),
        ("1-1 2p3\n", {"one_based": True}),
        ("0001 1 1 S\n0001 2 3 P\n", {}),
        ("# sentence pair 1\na b\nNULL ({ / / }) x ({ 1 / / }) y ({ / / }) z ({ p2 / / })\n", {}),
    ],
)
def test_gold_links_in_each_notation(read, gold, options):
    (record,) = read("a b ||| x y z\n", gold=gold, **options)
    assert (record.sure, record.possible) == ({(0, 0)}, {(1, 2)})


def test_giza_lists_the_sources_words(read):
    (record,) = read(
        "# Sentence pair (1) source length 2\nx y z\nNULL ({ 2 }) a ({ 1 }) b ({ 3 })\n"
    )
    assert texts([record]) == [("a b", "x y z")] and record.sure == {(0, 0), (1, 2)}


def test_links_that_count_from_one_are_not_taken_for_others(read):
    with pytest.raises(InputError, match="line 1: the link 2-3 is out of range.*--one-based"):
        read("a b ||| x y z\n", gold="1-1 2-3\n")


def test_the_majority_of_annotators(read):
    versions = [read(f"a b ||| x y ||| {links}\n") for links in ("0-0 1-1", "0-0 1p1", "0-1")]
    (merged,) = majority(versions)
    assert (merged.sure, merged.possible) == ({(0, 0)}, {(1, 1)})


def conllu(*rows):
    return (
        "".join("{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_\n".format(*row.split()) for row in rows) + "\n"
    )


def test_conllu_keeps_its_parse_with_prepositions_as_heads(read):
    sentence = conllu(
        "1-2 We're _ _ _",
        "1 We PRON 3 nsubj",
        "2 're AUX 3 aux",
        "3 living VERB 0 root",
        "3.1 living VERB _ _",
        "4 in ADP 6 case",
        "5 the DET 6 det",
        "6 city NOUN 3 obl",
    )
    text = read(sentence, target=sentence)[0].source
    assert text.tokens == ("We", "'re", "living", "in", "the", "city")
    assert text.tags[3:5] == ("IN", "DT")
    assert text.heads == (2, 2, ROOT, 2, 5, 3)


@pytest.mark.parametrize(("heads", "message"), [("21", "cycle"), ("07", "head '7'")])
def test_conllu_with_bad_heads(read, heads, message):
    sentence = conllu(f"1 a X {heads[0]} dep", f"2 b X {heads[1]} dep")
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        read(sentence, target=sentence)


def test_xml_entities_are_never_loaded(read, tmp_path):
    (tmp_path / "other").write_text("outside")
    entity = f'<!DOCTYPE c [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    with pytest.raises(InputError, match="declares the entity"):
        read(entity + "<c><pair><t>&e;</t><h>b</h></pair></c>")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TSV + "only one\n", "line 4: expected 2 tab-separated columns, found 1"),
        (CSV + 'a,"b\n', "line 4: a quote is not closed"),
        ("a ||| b\nc ||| d\ne\n", r"line 3: expected one \|\|\|"),
        (SAME_PAIRS["snli.jsonl"] + '{"sentence1": \n', "line 3: not valid JSON"),
        ('{"source": null, "target": "b"}', "line 1: the source must be a string"),
        (gzip.compress(TSV.encode(), mtime=0)[:-9], "damaged or cut short"),
        (b"PK\x03\x04...", "save the sheet as CSV"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(read, content, message):
    with pytest.raises(InputError, match=f"pairs.*{message}"):
        read(content)


def test_limits_on_bytes_and_nesting(read):
    with pytest.raises(LimitError, match="line 2: .*--max-record-bytes"):
        read("a ||| b\n" + "a" * 99 + " ||| b\n", limits=Limits(max_record_bytes=50))
    with pytest.raises(LimitError, match="--max-nesting"):
        read('{"source": "a", "target": "b", "x": ' + "[" * 9999 + "]" * 9999 + "}\n", "a.jsonl")
