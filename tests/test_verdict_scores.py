import json
from pathlib import Path

import pytest

VERDICTS = [("entailment", 0.9), ("neutral", 0.4), ("contradiction", 0.1), ("neutral", 0.3)]


def write(labels, verdicts=VERDICTS, name="checked.jsonl"):
    Path("gold.tsv").write_text(
        "premise\thypothesis\tlabel\n" + "".join(f"a\tb\t{x}\n" for x in labels)
    )
    rows = (
        {"id": str(k), "label": label, "verdict": verdict, "support": support, "claims": []}
        for k, (label, (verdict, support)) in enumerate(zip(labels, verdicts, strict=True), 1)
    )
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.mark.parametrize(
    "labels",
    [
        ["TRUE", "FALSE", "FALSE", "TRUE"],
        ["YES", "NO", "NO", "YES"],
        [1, 0, 0, 1.0],
        [True, False, False, True],
        ["supported", "unsupported", "unsupported", "supported"],
        ["entailment", "not_entailment", "not_entailment", "entailment"],
        ["ENTAILMENT", "NEUTRAL", "CONTRADICTION", "ENTAILMENT"],
        ["YES", "UNKNOWN", "NO", "YES"],
        [0, 1, 2, 0],
    ],
)
def test_labels_in_each_spelling(run, labels):
    write(labels)
    for files in ("gold.tsv checked.jsonl", "checked.jsonl"):
        scores = json.loads(run(f"eval --json {files}").out)
        assert (scores["accuracy"], scores["auc"], scores["pairs"]) == (75, 75, 4)
        assert len(scores["confusion"]) == len(set(labels))


def test_three_way_labels_tell_neutral_from_contradiction(run):
    write(["entailment", "contradiction", "neutral", "-"])
    status, out, err = run("eval gold.tsv checked.jsonl")
    assert status == 0 and "33.33" in out and "1 pairs have no label" in err


def test_other_labels_must_be_explained(run):
    write(["good", "bad", "bad", "bad"])
    assert "'bad', 'good'" in run("eval checked.jsonl").err
    out = run("eval checked.jsonl --json --labels Good=entailment,bad=not_entailment").out
    assert json.loads(out)["accuracy"] == 100


def test_degrees_of_support_are_correlated(run):
    write([1, 0.67, 0, 0.33])
    assert json.loads(run("eval checked.jsonl --json").out)["spearman"] == pytest.approx(100)


def test_two_checks_are_compared(run):
    write([1, 0, 0, 0], [("entailment", 0.9)] * 4, "other.jsonl")
    write([1, 0, 0, 0])
    assert "+75.00" in run("eval gold.tsv checked.jsonl --against other.jsonl --samples 99").out


def test_verdicts_in_another_order_are_an_error(run):
    write([1, 0, 0, 0])
    lines = Path("checked.jsonl").read_text().splitlines(keepends=True)
    Path("checked.jsonl").write_text("".join(reversed(lines)))
    status, _, err = run("eval gold.tsv checked.jsonl")
    assert status == 2 and "line 1: the id is '4'" in err
