"""`manli project` and `project_doc`. Most targets are English, which the quickest model aligns."""

import csv
import gzip
import io
import json
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from manli.errors import InputError, UsageError
from manli.labels import project_doc, project_docs

SOURCE, TARGET = "Ann Lee flew to Rome on Monday", "Rome welcomed Ann Lee."
TAGGED = "Ann B-PER\nLee I-PER\nflew O\nto O\nRome B-LOC\non O\nMonday B-DATE\n\n"
PROJECTED = "Rome B-LOC\nwelcomed O\nAnn B-PER\nLee I-PER\n. O\n\n"


@pytest.fixture
def project(run, monkeypatch, classic):
    monkeypatch.setattr("manli.cli.project._aligner", lambda args: classic)

    def project(labelled, target, *more):
        for name, content in (("labelled", labelled), ("target", target)):
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return run("project labelled target --jobs 1", *more)

    return project


def lines(*objects):
    return "".join(json.dumps(each) + "\n" for each in objects)


def columns(words, tags):
    return "".join(f"{a} {b}\n" for a, b in zip(words.split(), tags.split(), strict=True)) + "\n"


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("B-PER I-PER O O B-LOC O O", "B-LOC O B-PER I-PER O"),
        ("I-PER I-PER O O I-LOC O O", "I-LOC O I-PER I-PER O"),
        ("B-PER L-PER O O U-LOC O O", "U-LOC O B-PER L-PER O"),
        ("B-PER E-PER O O S-LOC O O", "S-LOC O B-PER E-PER O"),
    ],
)
def test_the_scheme_is_the_inputs(project, given, written):
    out = project(columns(SOURCE, given), TARGET).out
    assert out == columns("Rome welcomed Ann Lee .", written)


def test_a_scheme_that_shows_late_is_kept(project):
    out = project("Yes O\n\n" * 501 + "Ann U-PER\nleft O\n", "Yes\n" * 501 + "Ann went\n").out
    assert out.endswith("Yes O\n\nAnn U-PER\nwent O\n\n")


def test_marks_of_documents_stay_and_word_classes_go(project):
    start = "-DOCSTART- -X- -X- O\n\n"
    labelled = start + "Ann NNP I-NP I-PER\nleft VBD I-VP O\n\n" + start + "Bob NNP I-NP I-PER\n"
    right = start + "Ann _ I-NP I-PER\nleft _ I-VP O\n\n" + start + "Bob _ I-NP I-PER\n\n"
    assert project(labelled, "Ann left\nBob\n").out == right
    assert project(labelled, "-DOCSTART-\nAnn left\n-DOCSTART-\nBob\n").out == right
    only_names = project(labelled, "Ann left\nBob\n", "--tag-column", 4).out
    assert only_names == right.replace("I-NP", "_").replace("I-VP", "_")


def test_comments_numbers_and_what_holds_for_a_whole_sentence(project):
    labelled = (
        "# text = call Ann\n# intent = call\n# slots: 5:8:contact\n"
        "1\tcall\tcall\tO\n2\tAnn\tcall\tB-who\n\n# the end\n"
    )
    assert project(labelled, "please call Ann!").out == (
        "# text = please call Ann!\n# intent = call\n"
        "1\tplease\tcall\tO\n2\tcall\tcall\tO\n3\tAnn\tcall\tB-who\n4\t!\tcall\tO\n\n# the end\n"
    )


def test_a_token_may_start_with_a_hash_or_hold_a_space(project):
    labelled = "# a comment\n#rome\tB-TAG\n#\tO\nNew York\tB-LOC\n\n"
    assert project(labelled, labelled.replace("B-TAG", "O")).out == labelled


@pytest.mark.parametrize(
    "target",
    [
        "Rome\nwelcomed\nAnn\nLee\n.\n\n",
        "Rome O\nwelcomed B-OLD\nAnn O\nLee O\n. O",
        "Rome\t_\nwelcomed\t_\nAnn\t_\nLee\t_\n.\t_\n\n",
        '{"tokens": ["Rome", "welcomed", "Ann", "Lee", "."]}',
        "\ufeff" + TARGET + "\r\n\r\n\r\n",
        gzip.compress(TARGET.encode(), mtime=0),
        "".join(
            f"{k}\t{word}\t_\tX\t_\t_\t{2 * (k != 2)}\tdep\t_\t_\n"
            for k, word in enumerate(["Rome", "welcomed", "Ann", "Lee", "."], 1)
        ),
    ],
)
def test_the_target_may_take_many_forms(project, target):
    assert project(TAGGED.replace("\n", " \r\n").encode("utf-16"), target).out == PROJECTED


def test_a_targets_own_columns_and_comments_stay(project):
    labelled = "# id = 1\n# topic = x\nAnn\tNNP\tB-PER\nleft\tVBD\tO\n"
    right = "# topic = x\n# id = 2\nnow\tADV\tO\nAnn\tNE\tB-PER\n\n"
    assert project(labelled, "# id = 2\nnow\tADV\tO\nAnn\tNE\tO\n").out == right
    assert project(labelled, "# id = 2\nnow\tADV\nAnn\tNE\n\n").out == right


def test_tokenized_splits_at_spaces_only(project):
    assert "Lee. " in project(TAGGED, TARGET, "--tokenized").out


def test_an_elided_article_is_cut_off_but_not_from_a_name(project):
    out = project("D'Alema B-PER\nand O\nItalia B-LOC\n", "D'Alema and l’Italia").out
    assert out == columns("D'Alema and l’ Italia", "B-PER O O B-LOC")


def test_an_empty_translation_keeps_its_place(project):
    assert project(TAGGED * 3, f"\n{TARGET}\n\n").out == f"_ O\n\n{PROJECTED}_ O\n\n"


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ({"spans": [[0.0, "7", "PER"]]}, {"spans": [[14, 21, "PER"]]}),
        ({"label": [[0, 7, "PER"], [24, 30, "DATE"]]}, {"label": [[14, 21, "PER"]]}),
        (
            {"entities": [[0, 7, "PER"], [4, 7, "SURNAME"], [16, 20, "LOC"]], "label": "travel"},
            {"entities": [[0, 4, "LOC"], [14, 21, "PER"], [18, 21, "SURNAME"]], "label": "travel"},
        ),
        (
            {"spans": {"sc": [{"start": 16, "end": 20, "text": "Rome", "kb_id": "Q220"}]}},
            {"spans": {"sc": [{"start": 0, "end": 4, "text": "Rome", "kb_id": "Q220"}]}},
        ),
        (
            {
                "tokens": SOURCE.split(),
                "pos": ["X"] * 7,
                "spans": [{"start": 0, "end": 7, "token_start": 0, "token_end": 1}],
            },
            {
                "tokens": ["Rome", "welcomed", "Ann", "Lee", "."],
                "spans": [{"start": 14, "end": 21, "token_start": 2, "token_end": 3}],
            },
        ),
        (
            {
                "entities": [
                    {"id": k, "start_offset": start, "end_offset": end}
                    for k, (start, end) in enumerate([(0, 7), (16, 20), (24, 30)])
                ],
                "relations": [{"from_id": 0, "to_id": 1}, {"from_id": 0, "to_id": 2}],
            },
            {
                "entities": [
                    {"id": 1, "start_offset": 0, "end_offset": 4},
                    {"id": 0, "start_offset": 14, "end_offset": 21},
                ],
                "relations": [{"from_id": 0, "to_id": 1}],
            },
        ),
    ],
)
def test_json_lines_keep_their_shape(project, given, written):
    out = project(lines({"id": 7, "text": SOURCE} | given), TARGET).out
    assert json.loads(out) == {"id": 7, "text": TARGET} | written


def test_a_json_targets_keys_overrule_the_sources(project):
    labelled = lines({"text": SOURCE, "lang": "en", "id": 1, "spans": [[0, 7, "PER"]]})
    out = project(labelled, lines({"text": "😀 " + TARGET, "lang": "xx", "spans": []})).out
    right = {"text": "😀 " + TARGET, "lang": "xx", "id": 1, "spans": [[16, 23, "PER"]]}
    assert json.loads(out) == right


@pytest.fixture(scope="module")
def nlp():
    return spacy.blank("en")


@pytest.fixture
def doc(nlp):
    doc = nlp("Ann Lee  flew to\nRome on Monday")
    doc.ents = [
        Span(doc, 0, 2, "PER"),
        Span(doc, 6, 7, "LOC", kb_id="Q220"),
        Span(doc, 8, 9, "DATE"),
    ]
    doc.spans["names"] = [Span(doc, 0, 2, "full"), Span(doc, 1, 2, "last")]
    doc.cats, doc.user_data["id"] = {"travel": 1.0}, 7
    return doc


def described(spans):
    return [(span.text, span.label_, span.kb_id_) for span in spans]


def check_doc(found, text):
    assert found.text == text
    assert described(found.ents) == [("Rome", "LOC", "Q220"), ("Ann Lee", "PER", "")]
    assert described(found.spans["names"]) == [("Ann Lee", "full", ""), ("Lee", "last", "")]
    assert (found.cats, found.user_data) == ({"travel": 1.0}, {"id": 7})


@pytest.mark.parametrize("as_doc", [True, False])
def test_entities_go_to_another_doc_past_white_space(classic, nlp, doc, as_doc):
    text = " Rome \n welcomed  Ann Lee. "
    target = nlp(text) if as_doc else text
    found, placements = project_doc(doc, target, aligner=classic)
    check_doc(found, text)
    assert [(each.source_text, each.status) for each in placements if not each.is_written] == [
        ("Monday", "unplaced")
    ]
    assert not as_doc or not target.ents


def test_tags_count_the_white_space_tokens_of_both_docs(classic, nlp, doc):
    tags = [f"{token.ent_iob_}-{token.ent_type_}".rstrip("-") for token in doc]
    found = classic.align(doc, nlp("Rome \n welcomed Ann  Lee")).project_tags(tags)
    assert found.tags == ["B-LOC", "O", "O", "B-PER", "I-PER", "I-PER"]


def test_a_sentence_of_a_doc_will_do(classic, nlp, doc):
    (found,) = project_docs([(doc[3:], nlp("Yes. Rome was reached.")[2:])], aligner=classic)
    assert described(found.doc.ents) == [("Rome", "LOC", "Q220")]


def test_wrong_calls_say_what_is_wrong(classic, doc):
    with pytest.raises(UsageError, match="source must be a spaCy Doc"):
        project_doc(SOURCE, TARGET, aligner=classic)
    with pytest.raises(InputError, match="pair 0: a text must be a string"):
        project_doc(doc, 5, aligner=classic)


@pytest.mark.parametrize("as_doc", [True, False])
def test_a_doc_bin_gives_a_doc_bin(project, nlp, doc, as_doc):
    labelled = DocBin(docs=[doc, Doc(nlp.vocab, ["Yes"])], store_user_data=True).to_bytes()
    target = DocBin(docs=[nlp(TARGET), nlp("No")]).to_bytes() if as_doc else TARGET + "\nNo"
    assert project(labelled, target, "-o", "out.spacy").status == 0
    found, unlabelled = DocBin().from_disk("out.spacy").get_docs(spacy.blank("de").vocab)
    check_doc(found, TARGET)
    assert not unlabelled.has_annotation("ENT_IOB")
    assert "needs a file of its own" in project(labelled, target).err
    assert "is damaged" in project(labelled[:50], target, "-o", "out.spacy").err


def test_the_report_lists_what_was_not_placed(project):
    outcome = project(TAGGED * 2, f"{SOURCE}\n{TARGET}", "--report", "report.tsv")
    assert outcome.err == "placed 5 of 6 labels\n"
    (row,) = csv.DictReader(io.StringIO(Path("report.tsv").read_text()), delimiter="\t")
    keys = "sentence", "status", "label", "source_text", "place"
    assert [row[key] for key in keys] == ["2", "unplaced", "DATE", "Monday", "labelled, line 9"]


def test_labels_below_the_least_confidence_are_withheld_and_listed(project):
    outcome = project(TAGGED, TARGET, "--min-confidence", 1, "--report", "report.json")
    assert "B-" not in outcome.out
    rows = json.loads(Path("report.json").read_text())
    assert [(row["status"], row["target_text"]) for row in rows] == [
        ("withheld", "Ann Lee"),
        ("withheld", "Rome"),
        ("unplaced", None),
    ]


@pytest.mark.parametrize(
    ("labelled", "target", "more", "message"),
    [
        (TAGGED * 3, "a b\nc d e\n", "", "labelled has 3, target has 2"),
        (TAGGED, "a b\nc d e\n", "", "labelled has 1, target has 2"),
        (TAGGED.replace("B-LOC", "LOC"), TARGET, "", "labelled, line 5: column 2 has 'LOC'"),
        (TAGGED.replace("to O", "to"), TARGET, "", "labelled, line 4: expected 2 columns"),
        (TARGET, TAGGED, "", "labelled has no column of tags"),
        (TAGGED, TARGET, "--tag-column 3", "no column 3"),
        (TAGGED, TARGET, "--max-record-bytes 30", "line 5: the record is past the limit"),
        (TAGGED, TARGET, "-o out.jsonl", "the output is CoNLL columns"),
        (TAGGED, TARGET, "-o target", "also an input"),
        (TAGGED, TARGET, "-o out --report out", "a file each"),
        ('[{"text": "a"}]', "a", "", "one JSON array"),
        (lines({"body": "a"}), "a", "", 'line 1: there is no "text"'),
        (lines({"text": "a", "spans": [[0, 2, "X"]]}), "a", "", "0:2 is empty or outside"),
        (lines({"text": "a", "spans": [[0.5, 1, "X"]]}), "a", "", "in whole numbers"),
        (
            lines({"text": "😀 Ann left", "spans": [{"start": 3, "end": 6, "text": "Ann"}]}),
            "Ann left",
            "",
            "holds 'nn ', not 'Ann'",
        ),
    ],
)
def test_bad_input_gets_one_line_before_any_output(project, labelled, target, more, message):
    outcome = project(labelled, target, *more.split())
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err


def test_a_skipped_sentence_keeps_its_place(project):
    outcome = project("Ann B-PER\nleft X\n\n" + TAGGED, f"Ann left\n{TARGET}", "--on-error", "skip")
    assert outcome.status == 1
    assert outcome.out.startswith("# error = labelled, line 2")
    assert outcome.out.endswith("\n_ O\n\n" + PROJECTED)


def test_standard_input_is_counted_as_it_comes(project, run, monkeypatch):
    project(TAGGED * 2, "")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TARGET.encode())))
    outcome = run("project labelled - -o out.conll --jobs 1")
    assert "labelled has 2, standard input has 1" in outcome.err
    assert Path("out.partial.conll").read_text() == PROJECTED


def test_pairs_are_read_as_they_are_needed(classic, doc):
    taken = []
    endless = ((taken.append(1) or doc, TARGET) for _ in iter(int, 1))
    assert next(project_docs(endless, aligner=classic)).doc.ents
    assert len(taken) < 100
