"""Training the neural parts, and their agreement with what runs without torch."""

import numpy as np
import pytest
from samples import ALIGNED, ALIGNED_FILE, PAIRS

from manli import Aligner
from manli.core.candidates import Pair
from manli.model import Model
from manli.neural.encoder import load_encoder
from manli.neural.pointer.chunks import Chunks
from manli.neural.pointer.embeddings import GlossLstm, WordVectors, pooled, units
from manli.neural.pointer.inference import WEIGHTS_FILE, read, unpacked
from manli.neural.pointer.network import Network
from manli.neural.pointer.sentences import word_vectors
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


def test_the_pointer_agrees_with_the_torch_one(pairs):
    from manli.training.pointer.loop import TorchNetwork

    parts = Model.load("spans").parts
    weights, scorer = unpacked(parts["pointer"], WEIGHTS_FILE), LinkScorer(parts["scorer"])
    for pair in pairs[:3]:
        inputs = read(pair, scorer)
        ours, theirs = Network(weights, pooled)(inputs), TorchNetwork(weights, pooled, 0)(inputs)
        assert ours.pairs == pytest.approx(theirs.pairs.detach().numpy(), abs=2e-3)


def test_the_base_encoder_tells_a_paraphrase_from_other_texts(pairs):
    encoder = load_encoder()
    gists = units(
        np.array([[v.in_context.sum(0) for v in word_vectors(p, encoder)] for p in pairs])
    )
    cosines = gists[:, 0] @ gists[:, 1].T
    assert cosines.diagonal().min() > cosines[~np.eye(len(pairs), dtype=bool)].max() + 0.15


def test_the_gloss_lstm_learns_its_definitions_and_runs_without_torch():
    from manli.training.pointer.gloss import train_gloss_lstm

    encoder = load_encoder()
    words = ["puppy", "kitten", "sprint", "whisper"]
    glosses = [
        g.split() for g in ("a young dog", "a young cat", "run very fast", "speak very softly")
    ]
    lstm = GlossLstm(train_gloss_lstm(list(zip(words, glosses, strict=True)), encoder, epochs=40))

    def vectors(tokens):
        return np.array([encoder.embeddings[list(p)].mean(0) for p in encoder.subwords(tokens)])

    text, chunks = vectors(sum(glosses, [])), Chunks.between(np.arange(0, 13, 3))
    found = lstm(WordVectors(text, text), chunks[chunks.sizes == 3])
    assert (found @ units(vectors(words)).T).argmax(1).tolist() == [0, 1, 2, 3]


def test_a_scorer_is_retrained(run):
    outcome = run("train --init precise --retrain scorer --epochs 2 -j 1 -o mine", ALIGNED_FILE)
    assert outcome.status == 0 and "scorer 4 of 4" in outcome.err
    assert Model.load("mine").parts["scorer"] != Model.load("precise").parts["scorer"]
    assert (
        set(Aligner.load("mine").align(ALIGNED[0].source, ALIGNED[0].target).links)
        == ALIGNED[0].sure
    )


def test_a_model_without_a_pointer_gets_one(run):
    outcome = run("train --init classic --pointer --epochs 2 -j 1 -o mine", ALIGNED_FILE)
    assert outcome.status == 0 and "pointer 4 of 4" in outcome.err
    assert Model.load("mine").scoring == Model.load("classic").scoring
    outcome = run("decode --model mine --pointer --format pharaoh --pair", *PAIRS[0])
    assert "0-0" in outcome.out.split()
