import json
from pathlib import Path

import pytest

from manli.errors import InputError, ManliError
from manli.evaluation import compare, count, evaluate, summarize


def test_scores_by_hand():
    gold = [{(0, 0), (1, 1)}, {(0, 0)}, set(), {(0, 0)}]
    predicted = [{(0, 0), (1, 2), (2, 2), (3, 3)}, set(), set(), {(0, 0)}]
    scores = evaluate(gold, predicted)
    precision, recall = 100 * (0.25 + 0 + 1 + 1) / 4, 100 * (0.5 + 0 + 1 + 1) / 4
    assert (scores.precision, scores.recall, scores.exact) == (precision, recall, 50)
    assert scores.f1 == pytest.approx(2 * precision * recall / (precision + recall))
    assert (scores.micro_precision, scores.micro_recall) == (40, 50)


def test_the_error_rate_forgives_possible_links():
    counts = count({(0, 0), (1, 1)}, {(0, 0), (2, 2), (3, 3)}, possible={(2, 2)})
    assert summarize([counts]).aer == pytest.approx(100 * (1 - (1 + 2) / (3 + 2)))


def test_unequal_numbers_of_pairs_are_an_error():
    with pytest.raises(InputError, match="the predicted end after 1"):
        evaluate([set(), set()], [set()])


def test_the_bootstrap_tells_a_real_lead_from_chance():
    right, wrong = count({(0, 0)}, {(0, 0)}), count({(0, 0)}, {(0, 1)})
    lead = compare([right] * 90 + [wrong] * 10, [right] * 60 + [wrong] * 40, samples=500)["f1"]
    assert lead.low < lead.difference == pytest.approx(30) and lead.low > 15 and lead.p_value < 0.01
    tie = compare([right, wrong] * 50, [wrong, right] * 50, samples=500)["f1"]
    assert tie.low < 0 < tie.high and tie.p_value > 0.9


def test_pharaoh_strings_are_read_as_links():
    assert evaluate(["0-0 1-1"], ["0-1 1-0"]).f1 == 0
    scores = evaluate(["0-0 1p1"], [[[0, 0], [1, 1]]])
    assert (scores.precision, scores.recall, scores.aer) == (50, 100, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: evaluate("0-0", "0-0"), "gold must be a list"),
        (lambda: evaluate([(0, 0)], [(0, 0)]), "gold must be a pair's links"),
        (lambda: evaluate([set()], [None]), "predicted must be a pair's links"),
        (lambda: evaluate(["Ann left"], ["0-0"]), "'Ann' is not a link"),
        (lambda: summarize([1]), "counts must be"),
        (lambda: compare([count((), ())], [count((), ())], samples="9"), "samples must be"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(ManliError, match=message):
        call()


def test_blank_gold_is_left_out_and_a_blank_prediction_has_no_links(run):
    Path("gold.csv").write_text("source,target,links\na,b,0-0\nc,d,\ne,f,none\ng,h,0-0\n")
    Path("found.csv").write_text("source,target,links\na,b,0-0\nc,d,0-0\ne,f,\ng,h,\n")
    _, out, err = run("eval gold.csv found.csv --json")
    assert json.loads(out)["exact"] == pytest.approx(200 / 3) and "1 pairs with blank links" in err
