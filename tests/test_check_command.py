"""`manli check` and `assert_supported` on answers, with a judge that needs no network."""

import gzip
import json
from pathlib import Path

import pytest

import manli

CHECK = "check --judge rules"
PLANS = "| Plan | Seats |\n|---|---|\n| Solo | 1 |\n| Team | 15 |\n"
POOL, TOWELS = "The pool opens at six.", "Towels cost a pound."


def rows(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


def test_a_short_answer_is_checked_with_its_question(run):
    for answer, status in (("Yes.", 0), ("No.", 1)):
        asked = "--question", "Does the pool open at six?"
        assert run(f"{CHECK} --exit-code --pair", POOL, answer, *asked).status == status


def test_a_text_without_claims_has_nothing_to_check(run):
    outcome = run(f"{CHECK} --exit-code --pair", POOL, "Sorry, I don't know.")
    assert outcome.status == 0
    assert "not checked (refusal): I don't know." in outcome.out
    assert outcome.out.endswith("nothing to check: the text makes no claim\n")


def test_a_file_of_ragas_needs_no_flags_and_keeps_its_columns(run):
    Path("ragas.csv").write_text(
        "user_input,retrieved_contexts,retrieved_context_ids,response,reference\n"
        f"When?,\"{[TOWELS, POOL]}\",\"['shop', 'hours']\",The pool opens at six [hours].,Six\n"
        f"When?,\"{[TOWELS, POOL]}\",\"['shop', 'hours']\",The pool opens at six [shop].,Six\n"
    )
    right, wrong = rows(run(f"{CHECK} ragas.csv --format jsonl"))
    assert (right["verdict"], right["columns"]) == ("entailment", {"reference": "Six"})
    assert [conflict["kind"] for conflict in wrong["claims"][0]["conflicts"]] == ["citation"]
    text = run(f"{CHECK} ragas.csv").out
    assert "question: When?" in text
    assert f"passage 2 (hours): {POOL}" in text
    assert 'citation: "[shop]", but what it cites does not back the claim' in text


def test_verdicts_are_scored_against_the_file_that_was_checked(run):
    row = {"contexts": [POOL], "answer": POOL, "label": 1}
    wrong = row | {"answer": "The pool opens at nine.", "label": 0}
    Path("in.jsonl").write_text(f"{json.dumps(row)}\n{json.dumps(wrong)}\n")
    run(f"{CHECK} in.jsonl -o out.jsonl")
    assert json.loads(run("eval in.jsonl out.jsonl --json").out)["accuracy"] == 100


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("plans.md", PLANS),
        ("plans.txt", PLANS),
        ("plans.html", "<table><tr><th>Plan<th>Seats<tr><td>Solo<td>1<tr><td>Team<td>15</table>"),
        ("plans.json", '[{"name": "Solo", "Seats": 1}, {"name": "Team", "Seats": 15}]'),
    ],
)
def test_files_are_read_as_documents_and_a_cell_is_named(run, name, source):
    Path(name).write_text(source)
    Path("reply.html").write_text("<p>Team has <b>15</b> seats.</p>")
    outcome = run(f"{CHECK} --files {name} reply.html")
    assert ": Team has 15 seats." in outcome.out.replace("[[", "").replace("]]", "")
    assert "(Team, Seats): 15" in outcome.out


def test_explain_shows_the_account(run):
    pair = "The fee is 40 euros.", "The fee is 400 euros."
    assert "accounted for" not in run(f"{CHECK} --pair", *pair).out
    assert "accounted for by nothing (number)" in run(f"{CHECK} --explain --pair", *pair).out
    (row,) = rows(run(f"{CHECK} --explain --format jsonl --pair", *pair))
    assert {entry["by"] for entry in row["claims"][0]["account"]} == {"letters", None}


def test_a_text_past_the_limit_is_refused(run):
    Path("short.txt").write_text(POOL)
    Path("long.txt.gz").write_bytes(gzip.compress(POOL.encode() * 100))
    Path("rows.jsonl").write_text(json.dumps({"premise": POOL * 100, "hypothesis": POOL}))
    for given in ("--files long.txt.gz short.txt", "--files short.txt long.txt.gz", "rows.jsonl"):
        outcome = run(f"{CHECK} --max-chars 500 {given}")
        assert outcome.status == 2
        assert "500 characters" in outcome.err and "--max-chars" in outcome.err


def test_assert_supported_shows_only_what_is_flagged():
    assert manli.assert_supported(POOL, f"Sure! {POOL}", judge="rules").verdict == "entailment"
    with pytest.raises(AssertionError) as failure:
        manli.assert_supported([TOWELS, POOL], f"{TOWELS} The pool opens at nine.", judge="rules")
    message = str(failure.value)
    assert "1 of 2 claims flagged" in message and "[[nine]]" in message
    assert f"passage 2: {POOL}" in message and f": {TOWELS}" not in message.split("\n")[1]


@pytest.mark.parametrize("text", ["", "I don't know."])
def test_assert_supported_fails_on_no_claim_unless_told(text):
    with pytest.raises(AssertionError, match="nothing to check"):
        manli.assert_supported(POOL, text, judge="rules")
    assert not manli.assert_supported(POOL, text, judge="rules", allow_no_claims=True).answered
