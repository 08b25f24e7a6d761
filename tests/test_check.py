import csv
import json
import pickle
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manli.checking import checker as checking
from manli.errors import InputError, ResourceError, UsageError
from manli.rte import Checker, find_evidence

ARTICLE = (
    "The council met on Monday. It was raining.\n\n"
    "Acme bought 40 trucks from Volvo in March. The trucks will carry grain. "
    "The mayor did not approve the deal."
)
SUMMARY = "The council held a meeting on Monday. Acme bought **400** trucks."
FILLER = " ".join(f"Barge {k} left pier {k + 1} with timber." for k in range(500, 530))

with open(Path(__file__).parent / "claim_cases.tsv", encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.fixture(scope="module")
def checker():
    return Checker.load()


@pytest.fixture(scope="module")
def rules():
    return Checker.load("classic")


@pytest.fixture
def no_network(monkeypatch):
    def refuse(*arguments):
        raise ResourceError("cannot fetch the network; run manli fetch")

    monkeypatch.setattr("manli.neural.judge.network.encoder_folder", refuse)
    yield
    checking._why_no_network.cache_clear()


def faults(evidence):
    return [*evidence.unsupported, *(conflict.hypothesis for conflict in evidence.conflicts)]


def assert_well_formed(evidence):
    for claim in evidence.claims:
        assert bool(claim.unsupported or claim.conflicts) == (claim.verdict != "entailment")
        assert claim.sources or claim.verdict != "entailment"
        assert 0 <= evidence.support <= claim.support <= 1
        for quote in (*claim.sources, *(conflict.premise for conflict in claim.conflicts)):
            assert evidence.premise[quote.start : quote.end] == quote.text != ""
        for quote in faults(claim):
            assert evidence.hypothesis[quote.start : quote.end] == quote.text != ""
            assert claim.sentence.start <= quote.start < quote.end <= claim.sentence.end


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["hypothesis"][:40])
def test_a_changed_fact_is_flagged_on_its_words_and_another_form_passes(case, checker):
    evidence = checker.check(case["premise"], case["hypothesis"].replace("\\n", "\n"))
    assert_well_formed(evidence)
    assert evidence.claims
    if case["at_fault"]:
        assert any(case["at_fault"] in quote.text for quote in faults(evidence))
        assert not case["kind"] or case["kind"] in [each.kind for each in evidence.conflicts]
    else:
        assert evidence.verdict == "entailment"


@pytest.mark.parametrize("case", [case for case in CASES if not case["at_fault"]][-4:])
def test_the_rules_see_no_conflict_in_a_list_or_a_mutual_relation(case, rules):
    assert not rules.check(case["premise"], case["hypothesis"]).conflicts


WORDS = "Ann Bob not may all 40 $3M 2031-01-02 bit the if non- didnt ** [1] 1. # . , : Sure! é 😀"
PIECES = st.sampled_from([*WORDS.split(), "\n", "\n\n- ", "\u200b"])
TEXTS = st.lists(PIECES, max_size=14).map(" ".join)


@given(TEXTS)
def test_a_text_has_no_finding_against_itself(checker, rules, text):
    for each in (checker, rules):
        assert not faults(each.check(text, text))


@settings(max_examples=80)
@given(TEXTS, TEXTS)
def test_findings_lie_in_the_texts_whatever_they_hold(checker, rules, premise, hypothesis):
    for each in (checker, rules):
        assert_well_formed(each.check(premise, hypothesis))


def test_a_claim_may_draw_on_passages_far_apart(checker):
    passages = [
        "Ada Ruiz founded the Larkfield clinic.",
        FILLER,
        "The Larkfield clinic is in Peru.",
    ]
    evidence = checker.check(passages, "Ada Ruiz founded the Larkfield clinic, which is in Peru.")
    assert evidence.verdict == "entailment"
    assert [quote.text for quote in evidence.claims[0].sources] == passages[::2]
    assert [evidence.premise[slice(*span)] for span in evidence.passages] == passages


def test_a_list_of_tokens_is_still_one_text(rules):
    evidence = rules.check(["Ann", "has", "40", "cats", "."], ["Ann", "has", "4", "cats", "."])
    assert [(c.premise.start, c.hypothesis.text) for c in evidence.conflicts] == [(8, "4")]


def test_a_claims_alignment_indexes_the_whole_texts(checker):
    alignment = checker.check(ARTICLE, SUMMARY).claims[1].alignment
    start = SUMMARY.index("trucks")
    found = alignment.project((start, start + 6), side="target", chars=True)
    assert found == (ARTICLE.index("trucks"), ARTICLE.index("trucks") + 6)


def test_the_threshold_decides_the_verdict(checker):
    support = checker.check(ARTICLE, SUMMARY).claims[0].support
    for threshold, is_entailed in ((support, True), (support + 1e-6, False)):
        evidence = find_evidence(ARTICLE, SUMMARY, threshold=threshold)
        assert_well_formed(evidence)
        assert (evidence.claims[0].verdict == "entailment") == is_entailed


def test_findings_as_records(checker):
    (record,) = checker.check(ARTICLE, SUMMARY).to_records()
    assert (record["claim"], record["kind"], record["premise_text"]) == (1, "number", "40")
    assert SUMMARY[record["hypothesis_start"] : record["hypothesis_end"]] == "400"


def test_a_checker_can_be_pickled(checker):
    assert pickle.loads(pickle.dumps(checker)).check(ARTICLE, SUMMARY) == checker.check(
        ARTICLE, SUMMARY
    )


def test_wrong_arguments_are_named(rules):
    with pytest.raises(UsageError, match="threshold must be a number from 0 to 1"):
        Checker.load("classic", threshold="0.5")
    with pytest.raises(UsageError, match="aligner must be"):
        find_evidence("a", "b", aligner=3)
    with pytest.raises(InputError, match="the premise: .* not int"):
        rules.check(3, "b")


def test_without_the_network_a_call_warns_and_the_command_stops(no_network, run, recwarn):
    checking._why_no_network.cache_clear()
    assert find_evidence(ARTICLE, SUMMARY, aligner="classic").conflicts
    assert not [warning for warning in recwarn if "rules alone" in str(warning.message)]
    with pytest.warns(UserWarning, match="rules alone.*manli fetch"):
        assert [c.kind for c in find_evidence(ARTICLE, SUMMARY).conflicts] == ["number"]
    outcome = run("check --pair", ARTICLE, SUMMARY)
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert "manli fetch" in outcome.err
    assert run("check --model classic --pair", ARTICLE, SUMMARY).status == 0


def test_the_command_reads_two_files_and_prints_its_findings(run):
    Path("article.txt").write_text(ARTICLE, encoding="utf-16")
    Path("summary.txt").write_text(SUMMARY + "\x1b[2J\n")
    outcome = run("check --files article.txt summary.txt")
    assert outcome.status == 0
    assert 'number: "400", but the source has "40"' in outcome.out
    assert "source, line 3: Acme bought 40 trucks from Volvo in March." in outcome.out
    assert "\x1b" not in outcome.out
    assert run("check --files article.txt summary.txt --exit-code").status == 1
    assert run("check --files article.txt article.txt --exit-code -o page.html").status == 0
    assert "Volvo" in Path("page.html").read_text(encoding="utf-8")
    assert "also an input" in run("check --files article.txt summary.txt -o summary.txt").err


def test_a_file_of_pairs_keeps_its_ids_and_labels_and_can_be_scored(run, checker):
    rows = [
        {"id": "a", "premise": ARTICLE, "hypothesis": SUMMARY, "label": "unsupported"},
        {"id": "b", "premise": None, "hypothesis": "Ann left.", "label": "supported"},
        {
            "id": "c",
            "premise": ["Ann left early.", "Bob stayed."],
            "hypothesis": "Ann left.",
            "label": "supported",
        },
    ]
    Path("pairs.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert run("check pairs.jsonl -o stopped.jsonl").status == 2
    assert len(Path("stopped.partial.jsonl").read_text().splitlines()) == 1
    assert run("check pairs.jsonl -o out.jsonl --on-error skip").status == 1
    first, second, third = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert first == {"id": "a", "label": "unsupported"} | checker.check(ARTICLE, SUMMARY).to_dict()
    assert set(second) == {"id", "error"}
    assert (third["verdict"], third["passages"]) == ("entailment", [[0, 15], [17, 28]])
    assert "100" in run("eval out.jsonl").out


def test_two_jobs_give_the_results_of_one(checker):
    pairs = [(case["premise"], case["hypothesis"]) for case in CASES[:10]]
    verdicts = [[each.verdict for each in checker.check_many(pairs, jobs=n)] for n in (1, 2)]
    assert verdicts[0] == verdicts[1]


@pytest.mark.parametrize(
    ("stated", "claimed", "is_same"),
    [
        ("The mayor met Ann Lee on Friday.", "Ann Lee met the mayor on Friday.", True),
        ("Ann married Bob's sister.", "Bob married Ann's sister.", False),
        ("Owners have duties.", "Duties have owners.", False),
        ("Ann played tennis.", "Tennis played Ann.", False),
        ("Ann hired Bob.", "Bob hired Ann.", False),
        ("Ann met Bob in Rome.", "Bob met Ann in Oslo.", False),
        ("The captain married the pair.", "The pair married the captain.", False),
    ],
)
def test_only_a_mutual_verb_may_have_its_sides_swapped(checker, stated, claimed, is_same):
    assert (checker.check(stated, claimed).verdict == "entailment") == is_same


def test_the_rules_see_a_negation_without_its_apostrophe(rules):
    (conflict,) = rules.check("The pump doesnt leak.", "The pump leaks.").conflicts
    assert conflict.kind == "negation"
