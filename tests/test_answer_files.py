"""Files of answers to check, as evaluation tools and data sets save them."""

import csv
import json

import pytest

from manli.errors import InputError
from manli.formats import labels
from manli.formats.answers import answer_parts
from manli.formats.reading import read_records

POOL, TOWELS = "The pool opens at six.", "Towels cost a pound, or it's two."
QUESTION, ANSWER = "When does the pool open?", "At six."
PASSAGES = [{"text": POOL}, {"text": TOWELS}]


@pytest.fixture
def read(tmp_path):
    def read(name, content, for_checking=True, **options):
        path = tmp_path / name
        if name.endswith(".csv") and not isinstance(content, str):
            with path.open("w", newline="") as stream:
                writer = csv.DictWriter(stream, list(content[0]))
                writer.writeheader()
                writer.writerows(content)
        elif name.endswith(".jsonl"):
            path.write_text("".join(json.dumps(row) + "\n" for row in content))
        else:
            path.write_text(content if isinstance(content, str) else json.dumps(content))
        return list(read_records(path, for_checking=for_checking, **options))

    return read


ROWS = {
    "ragas": {
        "user_input": QUESTION,
        "retrieved_contexts": [POOL, TOWELS],
        "reference_contexts": ["Not this."],
        "response": ANSWER,
        "reference": "Nor this.",
    },
    "older ragas": {"question": QUESTION, "contexts": [POOL, TOWELS], "answer": ANSWER},
    "deepeval": {
        "input": QUESTION,
        "actual_output": ANSWER,
        "context": ["Not this."],
        "retrieval_context": [POOL, TOWELS],
    },
    "deepeval with nothing retrieved": {
        "input": QUESTION,
        "actual_output": ANSWER,
        "retrieval_context": None,
        "context": [POOL, TOWELS],
    },
    "deepeval joined": {
        "input": QUESTION,
        "actual_output": ANSWER,
        "retrieval_context": f"{POOL}|{TOWELS}",
    },
    "ours": {"premise": PASSAGES, "hypothesis": ANSWER, "question": QUESTION},
    "langchain": {
        "query": QUESTION,
        "source_documents": [{"page_content": POOL}, {"page_content": TOWELS}],
        "answer": ANSWER,
    },
}


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl", "rows.json"])
@pytest.mark.parametrize("tool", ROWS)
def test_passages_question_and_reply_are_found(read, caplog, tool, name):
    (record,) = read(name, [ROWS[tool]])
    assert (record.premise, record.target, record.question) == (PASSAGES, ANSWER, QUESTION)
    assert answer_parts(ROWS[tool]) == (PASSAGES, ANSWER, QUESTION)
    assert not caplog.records


@pytest.mark.parametrize("cases", [1, 2_000])
def test_a_run_of_deepeval_may_be_wrapped_and_long(read, cases):
    case = {"name": "pool", "input": QUESTION, "actualOutput": ANSWER, "retrievalContext": [POOL]}
    run = {"testCases": [case] * cases, "metricsScores": [{"metric": "Faithfulness"}]}
    records = read("run.json", {"testRunData": run})
    assert [(r.id, r.premise) for r in records] == [("pool", PASSAGES[:1])] * cases


def test_a_data_set_saved_by_column(read):
    table = {"question": [QUESTION] * 2, "contexts": [[POOL], [TOWELS]], "answer": [ANSWER] * 2}
    assert [record.premise for record in read("set.json", table)] == [[each] for each in PASSAGES]


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_passages_keep_their_ids(read, name):
    named = [{"text": POOL, "id": "7"}, {"text": TOWELS, "id": "faq"}]
    ragas = ROWS["ragas"] | {"retrieved_context_ids": [7, "faq"]}
    marked = "|".join(f"deepeval_source={p['id']},deepeval_context={p['text']}" for p in named)
    for row in (ragas, {"actual_output": ANSWER, "retrieval_context": marked}):
        assert read(name, [row])[0].premise == named
    with pytest.raises(InputError, match="line .: there are 2 passages, but their ids are"):
        read(name, [ragas | {"retrieved_context_ids": [7]}])


@pytest.mark.parametrize("table", ["| a | b |\n| 1 | 2 |", "|a|b|\n|-|-|\n|1|2|"])
def test_the_bars_of_a_table_part_no_passages(read, table):
    (record,) = read("rows.csv", [{"actual_output": ANSWER, "retrieval_context": table}])
    assert record.premise == [{"text": table}]


@pytest.mark.parametrize("premise", [{"vans": 14}, [{"depot": "Leeds"}, {"depot": "Derby"}]])
def test_a_premise_may_be_json(read, premise):
    assert read("a.json", {"premise": premise, "hypothesis": ANSWER})[0].premise == premise
    (typed,) = read("a.csv", [{"premise": json.dumps(premise), "hypothesis": ANSWER}])
    assert (typed.source, typed.premise) == (json.dumps(premise), None)
    with pytest.raises(InputError, match="must be a string"):
        read("a.json", {"premise": premise, "hypothesis": ANSWER}, for_checking=False)


@pytest.mark.parametrize("names", [("context", "hypothesis"), ("doc", "claim")])
def test_corpora_name_their_texts_for_every_command(read, names):
    row = {"uid": "u1", names[0]: POOL, names[1]: ANSWER, "label": "n", "reason": "It says so."}
    (record,) = read("rows.jsonl", [row], for_checking=False)
    assert (record.id, record.source, record.target, record.label) == ("u1", POOL, ANSWER, "n")


def test_n_is_neutral_unless_there_is_a_y():
    assert labels.meanings(["n", "c"], {}) == {"c": "contradiction", "n": "neutral"}
    assert labels.meanings(["n", "y"], {}) == {"n": "not_entailment", "y": "entailment"}


def test_the_question_can_be_named_and_must_be_text(read):
    row = {"premise": POOL, "hypothesis": ANSWER, "asked": QUESTION}
    assert read("a.csv", [row], question_column="asked")[0].question == QUESTION
    (bare,) = read("a.tsv", f"{QUESTION}\t{POOL}\t{ANSWER}\n", question_column="1")
    assert (bare.question, bare.source, bare.target) == (QUESTION, POOL, ANSWER)
    with pytest.raises(InputError, match="line 1: the question must be a string"):
        read("a.jsonl", [row | {"question": ["a"]}])


def test_other_columns_are_kept_under_names_of_their_own(read):
    table = ",source,note,target,,note,\n0,a b,x,c d,,,\n1,e f,,g h,y,z,\n"
    first, second = read("a.csv", table, for_checking=False)
    assert first.columns == (("note", "x"), ("column 5", ""), ("note 6", ""))
    assert second.columns == (("note", ""), ("column 5", "y"), ("note 6", "z"))


def test_other_keys_are_kept_but_not_what_was_worked_out(read):
    ours = {"source": "a", "target": "b", "source_tokens": ["a"], "target_tokens": ["b"]}
    ours |= {"links": [], "score": 1, "edits": [], "optimal": True, "columns": {"year": 1999}}
    rows = [ours, {"source": "a", "target": "b", "name": "Ann", "tags": [1]}]
    first, second = read("a.jsonl", rows, for_checking=False)
    assert first.columns == (("year", 1999),)
    assert second.columns == (("name", "Ann"), ("tags", [1]))
