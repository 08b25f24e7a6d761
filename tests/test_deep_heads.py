"""The deep network's entailment and relation heads, without torch."""

import pickle

import numpy as np
import pytest

from manli import Aligner
from manli.core.pair import Pair
from manli.neural.entailment import VERDICTS, EntailmentNetwork
from manli.neural.runtime import Graph

FILLER = " ".join(f"Lot {k} of the auction was a painted chair from Delft." for k in range(45))


@pytest.fixture(scope="module")
def judge(classic):
    network = pickle.loads(pickle.dumps(EntailmentNetwork.load()))
    return lambda *texts, **options: network(Pair(*classic.parser.parse_many(texts)), **options)


@pytest.fixture(scope="module")
def relating():
    return Aligner.load("precise", relations=True)


@pytest.mark.parametrize(
    ("hypothesis", "verdict"),
    [
        ("A woman purchased a vehicle.", "entailment"),
        ("A woman bought a car for her son.", "neutral"),
        ("Nobody bought a car.", "contradiction"),
    ],
)
def test_the_three_verdicts(judge, hypothesis, verdict):
    assert VERDICTS[judge("A woman bought a red car.", hypothesis).logits.argmax()] == verdict


def test_evidence_is_found_past_the_first_window(judge):
    found = judge(f"{FILLER} The ferry sank off Malta.", "The ferry sank.", links=True)
    assert VERDICTS[found.logits.argmax()] == "entailment" and (found.unsupported < 0).all()
    assert found.links[0, :, 1].argmax() == len(found.used) - 5


def test_empty_texts_get_a_verdict(judge):
    assert VERDICTS[judge("", "It rains.").logits.argmax()] == "neutral"
    assert VERDICTS[judge("It rains.", "").logits.argmax()] == "entailment"


def test_asking_for_links_leaves_the_verdict_as_it_is(judge):
    texts = "The mill closed in May.", "The mill shut in June."
    assert np.array_equal(judge(*texts).logits, judge(*texts, links=True).logits)


@pytest.mark.parametrize(
    ("source", "target", "relation"),
    [
        ("The big house burned.", "The large house burned.", "equivalent"),
        ("A dog crossed the road.", "An animal crossed the road.", "more_general"),
        ("An animal crossed the road.", "A dog crossed the road.", "more_specific"),
        ("Prices rose in May.", "Prices fell in May.", "opposite"),
        ("A red bus stopped.", "A blue bus stopped.", "related"),
    ],
)
def test_each_relation(relating, source, target, relation):
    edits = relating.align(source, target, require=[((1, 2), (1, 2))]).edits
    assert [edit.relation for edit in edits] == ["equivalent", relation] + ["equivalent"] * (
        len(edits) - 2
    )


def test_a_relation_is_found_past_the_first_window(relating):
    source = relating.parser.parse(f"{FILLER} Prices rose in May.")
    rose = source.tokens.index("rose")
    found = relating.align(source, "Prices fell in May.", require=[((rose, rose + 1), (1, 2))])
    assert [edit.relation for edit in found.edits if edit.target == (1, 2)] == ["opposite"]


def test_one_pass_of_the_deep_network_gives_links_and_relations(monkeypatch):
    runs, run = [], Graph.run
    monkeypatch.setattr(Graph, "run", lambda self, *a: runs.append(set(a[0])) or run(self, *a))
    found = Aligner.load("deep", relations=True).align("Prices rose.", "Prices fell.")
    assert found.edits[1].relation == "opposite"
    assert sum("subwords" in inputs for inputs in runs) == 1
