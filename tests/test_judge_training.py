"""The judge's graph computes what its torch twin learns, on a tiny checkpoint."""

import copy

import numpy as np
import pytest

pytestmark = pytest.mark.torch
WIDTH, LAYERS = 64, 12


@pytest.fixture(scope="module")
def checkpoint():
    chance = np.random.default_rng(0)
    shapes = {"pooler.dense": (WIDTH, WIDTH), "classifier": (3, WIDTH)}
    norms = ["embeddings.LayerNorm", "encoder.LayerNorm"]
    for k in range(LAYERS):
        at = f"encoder.layer.{k}."
        square = [f"attention.self.{x}_proj" for x in ("query", "key", "value")]
        shapes |= {at + name: (WIDTH, WIDTH) for name in (*square, "attention.output.dense")}
        shapes[at + "intermediate.dense"], shapes[at + "output.dense"] = (128, WIDTH), (WIDTH, 128)
        norms += [at + "attention.output.LayerNorm", at + "output.LayerNorm"]
    arrays = {
        "embeddings.word_embeddings.weight": chance.normal(size=(50, WIDTH)),
        "encoder.rel_embeddings.weight": chance.normal(size=(512, WIDTH)),
    }
    for name, shape in shapes.items():
        arrays[f"{name}.weight"] = chance.normal(size=shape) * 0.06
        arrays[f"{name}.bias"] = chance.normal(size=shape[0]) * 0.05
    for name in norms:
        arrays |= {f"{name}.weight": np.ones(WIDTH), f"{name}.bias": np.zeros(WIDTH)}
    return {name: array.astype(np.float32) for name, array in arrays.items()}


@pytest.fixture(scope="module")
def pairs():
    from manli.neural.judge.network import Subwords

    chance = np.random.default_rng(1)
    return [
        Subwords(
            chance.integers(50, size=length).tolist(),
            [(2 * k, 2 * k + 2) for k in range(claim)],
            True,
        )
        for length, claim in ((12, 6), (70, 4), (7, 4))
    ]


@pytest.fixture(scope="module")
def lessons(pairs):
    from manli.training.judge.batches import Lesson

    return [
        Lesson(pairs[0], "entailment", []),
        Lesson(pairs[1], "neutral", [(0, 4)]),
        Lesson(pairs[2], "not_entailment"),
    ]


@pytest.fixture(scope="module")
def network(checkpoint, lessons, tmp_path_factory):
    import torch

    from manli.training.judge.loop import train
    from manli.training.judge.network import JudgeNetwork

    torch.manual_seed(0)
    network = JudgeNetwork(checkpoint, 4, frozen=2)
    saved = tmp_path_factory.mktemp("judge") / "judge.pt"
    train(network, lessons * 40, 3e-3, saved, 70, narrows=True)
    return network


def test_it_learns_the_labels_and_the_marked_words(network, pairs):
    from manli.training.judge.loop import logits_of

    right, marked, wrong = logits_of(network, pairs, 1.0)
    assert [right.verdicts.argmax(), marked.verdicts.argmax()] == [0, 1]
    assert wrong.verdicts.argmax() != 0
    assert min(marked.faults[:2]) > max(*marked.faults[2:], *right.faults)


def test_uncut_steps_teach_the_cuts_what_the_claim_attends_to(network, lessons, pairs, tmp_path):
    from manli.training.judge.batches import batch_of
    from manli.training.judge.loop import train
    from manli.training.judge.losses import losses_of

    # With its adapters held still, so that what it attends to stays the same.
    further = copy.deepcopy(network)
    train(further, lessons * 20, 0.0, tmp_path / "further.pt", 70, narrows=False)
    before, after = (
        losses_of(lessons, each(batch_of(pairs, each.device), None))[-1]
        for each in (network, further)
    )
    assert after < 0.8 * before


@pytest.mark.parametrize("breadth", [None, 0.6])
def test_padding_changes_no_result(network, pairs, breadth):
    from manli.training.judge.loop import logits_of

    for pair, together in zip(pairs, logits_of(network, pairs, breadth), strict=True):
        (alone,) = logits_of(network, [pair], breadth)
        assert alone.verdicts == pytest.approx(together.verdicts, abs=1e-3)
        assert alone.faults == pytest.approx(together.faults, abs=1e-3)


def test_the_graph_gives_the_same_logits_in_8_bits(checkpoint, network, pairs):
    from manli.neural.judge.network import feed
    from manli.neural.judge.weights import joined
    from manli.neural.runtime import Graph
    from manli.training.judge.evening import evening_factors
    from manli.training.judge.graph import judge_graph
    from manli.training.judge.loop import logits_of

    learnt = {name: value.numpy() for name, value in network.state_dict().items()}
    weights = joined(checkpoint, learnt | evening_factors(network, pairs, 1.0))
    graph = Graph(judge_graph(checkpoint, weights), "tiny", weights=weights)
    for pair, wanted in zip(pairs, logits_of(network, pairs, 1.0), strict=True):
        found = graph.run(feed(checkpoint, pair, 1.0))
        assert found["verdicts"] == pytest.approx(wanted.verdicts, abs=0.05)
        assert found["faults"] == pytest.approx(wanted.faults, abs=0.15)
