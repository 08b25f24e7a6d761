"""The deep network in torch, and its agreement with what runs without torch."""

import numpy as np
import pytest
from samples import PAIRS

from manli.core.pair import Pair
from manli.core.resources import Resources
from manli.neural.encoder import DEBERTA, load_encoder
from manli.neural.relations import RELATIONS, RelationClassifier
from manli.neural.scorer.network import PairNetwork, deep_network

pytestmark = pytest.mark.torch
torch = pytest.importorskip("torch")


@pytest.fixture(scope="module")
def encoder():
    return load_encoder(DEBERTA)


@pytest.fixture(scope="module")
def lessons(classic):
    from manli.training.scorer.lessons import Lesson

    phrases = [([0], [1], "related"), ([1, 2], [0, 1], "related")]
    return [Lesson(*classic.parser.parse_many(pair), relations=phrases) for pair in PAIRS]


def test_before_training_it_is_the_published_model(classic, encoder):
    from manli.training.deep.loss import run
    from manli.training.deep.network import DeepNetwork
    from manli.training.scorer.lessons import Lesson

    # Long enough to reach the distances that share a row of the table.
    texts = "Ann sold the mill. " + "It rained all day. " * 40, "Ann kept the mill."
    with torch.no_grad():
        lesson = Lesson(*classic.parser.parse_many(texts))
        found = run(DeepNetwork(encoder).eval(), encoder, [lesson], links=False)[0].verdict
    # What the transformers library gives for these subwords.
    assert found[0].tolist() == pytest.approx([-2.376, -2.4295, 4.5582], abs=1e-3)


def test_the_exported_network_agrees_with_the_torch_one(encoder, lessons):
    from manli.training.deep.export import export, restore
    from manli.training.deep.loss import relation_logits, run

    shipped = deep_network(Resources())
    network = restore(shipped.part, encoder)
    exact = PairNetwork(export(network, encoder, None))
    with torch.no_grad():
        outputs, tables = run(network, encoder, lessons, links=True)
        relations = iter(relation_logits(network, outputs, tables, lessons).argmax(1))
    for k, lesson in enumerate(lessons):
        pair = Pair(lesson.source, lesson.target)
        (n, m), (window,) = pair.shape, exact.windows(pair)
        links, found = outputs.links[k, :2, :n, :m], exact.run(pair, window)
        assert found["logits"] == pytest.approx(links.numpy(), abs=0.02)
        assert found["verdict"] == pytest.approx(outputs.verdict[k].numpy(), abs=0.01)
        assert found["unsupported"] == pytest.approx(outputs.unsupported[k, :m].numpy(), abs=0.01)
        rounded = torch.tensor(shipped.run(pair, window)["logits"])
        gaps = (rounded.sigmoid() - links.sigmoid()).abs()
        assert gaps.mean() < 0.005 and gaps.max() < 0.2
        phrases = [(rows, columns) for rows, columns, _ in lesson.relations]
        names = RelationClassifier(exact)(pair, phrases)
        assert names == [RELATIONS[next(relations)] for _ in phrases]


def test_a_verdict_of_either_kind_costs_nothing_when_one_of_them_is_given(lessons):
    from dataclasses import replace

    from manli.training.deep.loss import _verdict_loss

    batch = [replace(lessons[0], verdict=np.array([0, np.nan, np.nan]))]
    losses = [_verdict_loss(20 * row[None], batch).item() for row in torch.eye(3)]
    assert losses == pytest.approx([20 - np.log(2), 0, 0], abs=1e-4)
