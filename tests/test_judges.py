import json
import pickle
from importlib.metadata import EntryPoint, EntryPoints

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache

import manli
from manli.checking import Checker
from manli.errors import UsageError
from manli.judges import Judgement, Standards, judge_for
from manli.judges.base import BASE, LARGE
from manli.judges.calibration import calibration_of
from manli.judges.choosing import NAMES
from manli.neural.encoder.subwords import WEIGHTS_FILE
from manli.neural.judge.weights import rotation

EVIDENCE = "The ferry leaves Oban at noon. It carries cars and sheep."


@pytest.mark.parametrize("name", NAMES)
def test_each_judge_gives_probabilities_and_marks_the_word_at_fault(name, classic):
    hub_name, revision = LARGE.published.name, LARGE.published.revision
    if name == "large" and not try_to_load_from_cache(hub_name, WEIGHTS_FILE, revision=revision):
        pytest.skip("needs manli fetch --only large-judge")
    judge = pickle.loads(pickle.dumps(judge_for(name, classic)))
    claim = "The ferry carries cars and elephants."
    right, wrong = judge([(EVIDENCE, "The ferry leaves Oban."), (EVIDENCE, claim)])
    assert sum(right[:3]) == pytest.approx(1) and sum(wrong[:3]) == pytest.approx(1)
    assert right.entailment >= judge.standards.claim > wrong.entailment
    worst = max(wrong.words, key=lambda word: word.unsupported)
    assert claim[worst.start : worst.end].strip() == "elephants"
    assert min(calibration_of(name).weights) >= 0


def test_a_pairs_judgement_does_not_depend_on_its_company(classic):
    judge, pair = judge_for("base", classic), (EVIDENCE, "The ferry carries animals.")
    assert judge([pair])[0] == judge([("Ann left.", "Bob left."), pair])[1]


def test_texts_checked_side_by_side_keep_their_order_and_their_results():
    claims = ["It carries elephants.", "Livestock travels by boat.", "The ferry leaves at 9 am."]
    checker, pairs = Checker.load(), [(EVIDENCE, claim) for claim in claims * 4]
    alone = [checker.check(*pair).to_dict() for pair in pairs]
    assert [each.to_dict() for each in checker.check_many(pairs, jobs=1)] == alone


def test_the_large_judge_is_fetched_only_by_name(monkeypatch, run):
    asked = []
    monkeypatch.setattr("manli.neural.encoder.fetching.fetch_encoder", asked.append)
    run("fetch")
    assert BASE.published in asked and LARGE.published not in asked
    run("fetch --only large-judge")
    assert asked[-1] == LARGE.published


def test_a_claim_too_long_to_read_is_not_supported(classic):
    claim = "The ferry carries sheep, " * 60
    (found,) = judge_for("base", classic)([(EVIDENCE, claim)])
    assert found.entailment < 0.5
    assert max(found.words, key=lambda word: word.unsupported).end == len(claim)


@pytest.mark.parametrize(("doubt", "looks", "verdict"), [(0, 1, "neutral"), (0.5, 2, "entailment")])
def test_a_doubted_claim_is_judged_again_with_more_of_the_source(doubt, looks, verdict):
    filler = " ".join(f"Barge {k} left pier {k + 1} with timber." for k in range(30))
    source, asked = f"{filler} The ferry sails daily. Livestock is welcome. {filler}", []

    def judge(pairs):
        for evidence, _ in pairs:
            asked.append(evidence)
            yield (0.9, 0.1, 0) if "Livestock" in evidence else (0.1, 0.9, 0)

    judge.standards = Standards(doubt=doubt)
    assert Checker.load(judge=judge).check(source, "Daily the ferry sails.").verdict == verdict
    assert len(asked) == looks


def test_base_keeps_more_of_the_evidence_at_a_second_look(classic):
    rows = " ".join(f"Pier {k}, depth: {k + 3} m. Pier {k}, crane: no." for k in range(1, 9))
    judge, pair = judge_for("base", classic), (rows, "Pier 5 has no crane.")
    first = judge([pair])
    assert judge.closer([pair]) != first == judge([pair])


def test_the_rotation_undoes_itself():
    assert np.allclose(rotation() @ rotation(), np.eye(len(rotation())), atol=1e-6)


def test_a_function_is_a_judge_for_both_commands():
    asked = []

    def judge(pairs):
        asked.extend(pairs)
        return [Judgement(0.2, 0.7, 0.1)] * len(pairs)

    evidence = Checker.load(judge=judge).check(EVIDENCE, "Livestock travels by boat at midday.")
    assert (evidence.verdict, evidence.support) == ("neutral", pytest.approx(0.2))
    assert [evidence for evidence, _ in asked] == [EVIDENCE]
    (block,) = manli.diff("We buy wood.", "We purchase wood.", judge=judge).blocks
    assert block.reasons == ("content",)


@pytest.mark.parametrize("chance", [0.1, 0.6, 0.99])
def test_shared_words_never_raise_support(chance):
    checker = Checker.load(judge=lambda pairs: [(chance, 1 - chance, 0)] * len(pairs))
    for claim in ("The ferry leaves Oban.", "The ferry carries sheep at noon.", "Boats float."):
        assert checker.check(EVIDENCE, claim).support <= chance


@pytest.mark.parametrize("answer", [[], [(0.5, 0.5, 0.5)], [0.9], [("yes", 0, 0)], None])
def test_a_judge_that_breaks_the_protocol_is_named(answer):
    with pytest.raises(UsageError, match="a judge must give"):
        Checker.load(judge=lambda pairs: answer).check(EVIDENCE, "Boats float.")


def doubting(pairs):
    return [(0.25, 0.75, 0)] * len(pairs)


def test_a_registered_judge_is_found_by_name(monkeypatch, run):
    known = EntryPoints([EntryPoint("doubting", f"{__name__}:doubting", "manli.judges")])
    monkeypatch.setattr("importlib.metadata.entry_points", lambda group: known.select(group=group))
    outcome = run("check --judge doubting --format jsonl --pair", EVIDENCE, "Boats float.")
    assert json.loads(outcome.out)["support"] == 0.25
    assert "rules, small, base, large, doubting" in run("check --judge dubting --pair a b").err


def test_explain_gives_each_edit_and_what_accounts_for_it(run):
    old, new = "The big hall opens at 17:30 and seats 40.", "The large hall opens at 5:30 pm."
    row = json.loads(run("check --judge rules --explain --format jsonl --pair", old, new).out)
    account = {
        new[slice(*entry["target_chars"])]: entry["by"]
        for entry in row["claims"][0]["account"]
        if entry["target_chars"]
    }
    assert account["hall opens at"] == "letters"
    assert (account["5:30 pm"], account["large"]) == ("fact", "judge")
