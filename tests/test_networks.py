"""Training the neural parts, and their agreement with what runs without torch."""

import numpy as np
import pytest
from samples import ALIGNED, ALIGNED_FILE, PAIRS

from manli import Aligner
from manli.core.candidates import Pair
from manli.model import Model
from manli.neural.encoder import load_encoder
from manli.neural.scorer import LinkScorer

pytestmark = pytest.mark.torch
torch = pytest.importorskip("torch")


@pytest.fixture(scope="module")
def pairs(precise):
    return [Pair(*precise.parser.parse_many(pair)) for pair in PAIRS]


def test_the_exported_scorer_agrees_with_the_torch_one(precise, pairs):
    from manli.training.scorer.export import export, restore
    from manli.training.scorer.lessons import Lesson
    from manli.training.scorer.tensors import padded_inputs

    encoder, shipped = load_encoder(), precise.model.parts["scorer"]
    network = restore(shipped, encoder)
    exact, rounded = LinkScorer(export(network, encoder, quantise=False)), LinkScorer(shipped)
    with torch.no_grad():
        batch = network(*padded_inputs(encoder, [Lesson(p.source, p.target) for p in pairs]))
    expected = [
        grid[:, : p.shape[0], : p.shape[1]] for p, grid in zip(pairs, batch.numpy(), strict=True)
    ]
    for pair, logits in zip(pairs, expected, strict=True):
        assert exact(pair).logits == pytest.approx(logits, abs=0.02)
        gaps = np.abs(rounded(pair).probabilities - 1 / (1 + np.exp(-logits)))
        assert gaps.mean() < 0.005 and gaps.max() < 0.2


def test_a_scorer_is_retrained(run):
    outcome = run("train --init precise --retrain scorer --epochs 2 -j 1 -o mine", ALIGNED_FILE)
    assert outcome.status == 0 and "scorer 4 of 4" in outcome.err
    assert Model.load("mine").parts["scorer"] != Model.load("precise").parts["scorer"]
    assert (
        set(Aligner.load("mine").align(ALIGNED[0].source, ALIGNED[0].target).links)
        == ALIGNED[0].sure
    )
