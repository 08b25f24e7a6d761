import pytest

from manli.errors import InputError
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
