"""Sources keep their structure, and claims are read in their context."""

import json
import logging
from pathlib import Path

import pytest

from manli.checking import Checker
from manli.checking import checker as checking
from manli.errors import LimitError

TABLE = """| Room | Beds | Rate 2030 | Rate 2031 |
|---|---|---|---|
| Garden | 2 | €90 | €95 |
| Attic | 4 | €70 | €78 |"""
FLEET = [{"ship": "Petrel", "crew": 12, "insured": True}, {"ship": "Tern", "crew": 7}]
FILLER = " ".join(f"Barge {k} left pier {k + 1} with timber." for k in range(500, 560))


class Recorder:
    """A judge that believes everything, and keeps what it was shown."""

    def __init__(self):
        self.pairs = []

    def __call__(self, pairs):
        self.pairs += pairs
        return [(1, 0, 0)] * len(pairs)


def shown(premise, hypothesis, question=None):
    judge = Recorder()
    evidence = Checker.load(judge=judge).check(premise, hypothesis, question)
    return evidence, judge.pairs


@pytest.fixture(scope="module")
def checker():
    return Checker.load()


@pytest.mark.parametrize(
    ("premise", "claim", "context"),
    [
        (TABLE, "The attic sleeps four.", "Attic, Beds: 4"),
        (FLEET, "Tern is run by seven people.", "Tern, crew: 7"),
        (FLEET, "Petrel has insurance.", "Petrel, insured: yes"),
        ("Never wash:\n- silk\n- wool", "Wool is washable.", "Never wash: silk; wool"),
        ("# Winter\n\nThe gate shuts early.", "It shuts early in winter.", "Winter. The gate"),
        ("Ida: I will call them.\nRui: We must wait.", "Rui is calling.", "Ida: I will call"),
    ],
)
def test_the_judge_reads_a_part_with_where_it_stands(premise, claim, context):
    assert context in shown(premise, claim)[1][0][0]


@pytest.mark.parametrize(
    ("premise", "claim", "cell"),
    [
        (TABLE, "The Garden room has 4 beds.", "2"),
        (TABLE, "The Attic rate for 2031 is €70.", "€78"),
        (TABLE, "The Attic has 15 beds.", "4"),
        (json.dumps(FLEET, indent=2), "Tern has a crew of 12.", "7"),
    ],
)
def test_a_value_from_elsewhere_is_found_whatever_the_judge_says(premise, claim, cell):
    (conflict,) = shown(premise, claim)[0].conflicts
    assert premise[conflict.premise.start : conflict.premise.end] == cell


@pytest.mark.parametrize(
    "claim", ["The Attic rate rose to €78 in 2031, from €70.", "Garden has 2 beds and Attic 4."]
)
def test_a_claim_may_compare_two_cells(claim):
    assert shown(TABLE, claim)[0].verdict == "entailment"


@pytest.mark.parametrize(
    ("premise", "wrong", "right"),
    [
        (
            [{"ship": "Petrel", "insured": True}, {"ship": "Tern", "insured": False}],
            "Tern is insured.",
            ["Petrel is insured.", "Tern is not insured."],
        ),
        (
            "Ida: Shall we paint the hall blue?\nRui: No, I think it is too dark.",
            "They will paint the hall blue.",
            ["Ida suggested painting the hall blue.", "They will not paint the hall blue."],
        ),
        (
            "The farm forecasts a harvest of 40 tonnes.",
            "The harvest was 40 tonnes.",
            ["A harvest of 40 tonnes is expected.", "The harvest may be 40 tonnes."],
        ),
    ],
)
def test_what_is_false_refused_or_only_expected_is_not_stated(premise, wrong, right):
    assert shown(premise, wrong)[0].conflicts
    assert [shown(premise, claim)[0].verdict for claim in right] == ["entailment"] * 2


def test_an_item_from_another_place_is_shown_without_the_rest_of_its_list():
    premise = "Cheap paints: chalk, ochre.\n\nCostly paints: cobalt, carmine."
    pairs = shown(premise, "Cheap paints include chalk, ochre and cobalt.")[1]
    assert "Cheap paints include cobalt." in [claim for _, claim in pairs]


def test_a_promise_belongs_to_its_speaker():
    talk = "Ida: I will order the new tiles on Monday.\nRui: Good, and we must pay the plumber."
    assert shown(talk, "Ida will order the new tiles on Monday.")[0].verdict == "entailment"
    (conflict,) = shown(talk, "Rui will order the new tiles on Monday.")[0].conflicts
    assert (conflict.kind, conflict.hypothesis.text) == ("name", "Rui")


def test_evidence_is_found_that_shares_no_word_with_the_claim(checker):
    premise = f"{FILLER} The physician was exhausted. {FILLER.replace('timber', 'coal')}"
    (claim,) = checker.check(premise, "A doctor felt very tired.").claims
    assert [quote.text for quote in claim.sources] == ["The physician was exhausted."]


def test_a_pronoun_brings_the_sentence_that_it_needs():
    premise = f"{FILLER} Oona Brandt came in May. She is tall. She breeds alpacas. {FILLER}"
    assert "Oona Brandt came" in shown(premise, "Somebody breeds alpacas.")[1][0][0]


def test_a_copied_sentence_means_what_its_like_says_in_that_place():
    premise = (
        "Cars use lane A. They may not pass 80 km/h. Vans use lane B. They may not pass 60 km/h."
    )
    assert shown(premise, "Vans use lane B. They may not pass 60 km/h.")[0].verdict == "entailment"
    (conflict,) = shown(premise, "Vans use lane B. They may not pass 80 km/h.")[0].conflicts
    assert conflict.premise.text == "60 km/h"


def test_a_copied_sentence_must_be_the_one_that_was_asked_for():
    premise = "# Cars\n\nThe toll is 4 euros a day.\n\n# Vans\n\nThe toll is 9 euros a day."
    question = "What do vans pay?"
    assert shown(premise, "The toll is 9 euros a day.", question)[0].verdict == "entailment"
    (conflict,) = shown(premise, "The toll is 4 euros a day.", question)[0].conflicts
    assert conflict.premise.text == "9 euros"


def test_a_short_answer_is_judged_with_its_question(checker):
    premise, question = "The pool is heated. The sauna is shut.", "Is the {} open?"
    assert checker.check(premise, "No.", question.format("sauna")).verdict == "entailment"
    assert checker.check(premise, "Yes.", question.format("sauna")).verdict != "entailment"


def test_a_mark_must_cite_a_passage_that_backs_its_words(checker):
    passages = [{"id": "w", "text": "The kite weighs 300 g."}, {"id": "c", "text": "It is red."}]
    assert checker.check(passages, "The kite weighs 300 g [1].").verdict == "entailment"
    for mark in ("[2]", "[c]", "[7]"):
        (conflict,) = checker.check(passages, f"The kite weighs 300 g {mark}.").conflicts
        assert (conflict.kind, conflict.hypothesis.text.strip()) == ("citation", mark)


def test_a_path_is_a_document_and_a_string_is_text(tmp_path):
    path = tmp_path / "rooms.md"
    path.write_text(TABLE, encoding="utf-8")
    assert shown(Path(path), "The Garden room has 4 beds.")[0].premise == TABLE
    assert shown(str(path), "Hello.")[0].premise == str(path)


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="the premise: past the limit of 50 .*--max-chars"):
        Checker.load("classic", max_chars=50).check(["Ann left early."] * 9, "Ann left.")


def test_a_text_that_is_not_english_gets_one_warning(caplog):
    checking._warn_of_language.cache_clear()
    german = "Der Zug fährt nicht mehr nach Berlin, weil die Strecke seit dem Winter gesperrt ist."
    with caplog.at_level(logging.WARNING, "manli"):
        for _ in range(2):
            shown(german, german)
    assert caplog.text.count("does not look like English") == 1
