"""The judge's graph computes what its torch twin learns, on a tiny checkpoint."""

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


def test_a_trained_difference_gives_the_same_logits_in_8_bits(checkpoint, tmp_path):
    import torch

    from manli.neural.judge.network import Subwords, feed
    from manli.neural.judge.weights import joined
    from manli.neural.runtime import Graph
    from manli.training.judge.evening import evening_factors
    from manli.training.judge.graph import judge_graph
    from manli.training.judge.loop import Lesson, loss_of, train
    from manli.training.judge.network import JudgeNetwork, Reading

    torch.manual_seed(0)
    chance, network = np.random.default_rng(1), JudgeNetwork(checkpoint, LAYERS // 2, 4)
    offsets = [(2 * k, 2 * k + 2) for k in range(6)]
    pairs = [Subwords(chance.integers(50, size=n).tolist(), offsets, True) for n in (12, 70)]
    lessons = [Lesson(pairs[0], "entailment", []), Lesson(pairs[1], "neutral", [(0, 4)])]
    readings = [network.embedded(each.ids, each.claim) for each in pairs]
    evening = evening_factors(network, readings)

    def graph():
        learnt = {name: value.detach().numpy() for name, value in network.named_parameters()}
        weights = joined(checkpoint, learnt | evening)
        return Graph(judge_graph(checkpoint, weights), "tiny", weights=weights)

    def lower_layers(subwords, untrained=graph()):  # noqa: B008
        found = untrained.run(feed(checkpoint, subwords), ["middle", "middle_places"])
        return Reading(*map(torch.from_numpy, found.values()), subwords.claim)

    before = loss_of(lessons, *network(readings)).detach()
    train(network, lessons * 160, lower_layers, tmp_path / "judge.pt")
    with torch.no_grad():
        verdicts, faults = network(readings)
    assert (loss_of(lessons, verdicts, faults) < 0.8 * before).all()
    trained = graph()
    for k, subwords in enumerate(pairs):
        found = trained.run(feed(checkpoint, subwords), ["verdicts", "faults"])
        assert found["verdicts"] == pytest.approx(verdicts[k].numpy(), abs=0.05)
        assert found["faults"] == pytest.approx(faults[k].numpy(), abs=0.15)
