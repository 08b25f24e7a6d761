"""Training both kinds of pointer, and their agreement with what runs without torch."""

from dataclasses import replace

import numpy as np
import pytest
from samples import ALIGNED_FILE, PAIRS, ROOT

from manli.core.pair import Pair
from manli.core.resources import Resources
from manli.model import Model
from manli.neural.encoder import DEBERTA, load_encoder
from manli.neural.pointer.chunks import Chunks
from manli.neural.pointer.embeddings import WordVectors, pooled, units
from manli.neural.pointer.inference import PairReader, pointer_weights
from manli.neural.pointer.marker import Marker
from manli.neural.pointer.network import PointerNetwork

pytestmark = pytest.mark.torch
torch = pytest.importorskip("torch")


@pytest.fixture
def pairs(classic):
    return [Pair(*classic.parser.parse_many(pair)) for pair in PAIRS]


def marks_of(part, pair):
    pair.link_logits = np.zeros((2, *pair.shape))
    (marks,) = Marker(Resources({"pointer": part}))(pair)
    return marks


def test_the_chunk_pointer_agrees_with_the_torch_one(pairs):
    from manli.training.pointer.loop import TrainablePointer

    parts = Model.load("broad").parts
    weights, reader = pointer_weights(parts["pointer"]), PairReader(Resources(parts))
    for inputs in map(reader, pairs[:3]):
        theirs = TrainablePointer(weights, pooled, 0)(inputs).pairs.detach().numpy()
        assert PointerNetwork(weights, pooled)(inputs).pairs == pytest.approx(theirs, abs=2e-3)


def test_a_model_without_a_pointer_gets_one(run):
    classic = Model.load("classic")
    replace(classic, pointer_scoring=None, parts={}).save("plain")
    outcome = run("train --init plain --pointer --epochs 2 -j 1 -o mine", ALIGNED_FILE)
    assert outcome.status == 0 and "pointer 4 of 4" in outcome.err
    assert Model.load("mine").scoring == classic.scoring
    outcome = run("decode --model mine --pointer --format pharaoh --pair", *PAIRS[0])
    assert "0-0" in outcome.out.split()


def test_the_marker_agrees_with_the_torch_one_in_a_padded_batch(pairs):
    from manli.training.pointer.marker import SpanLesson, restore_marker
    from manli.training.scorer.tensors import padded_inputs

    part, encoder = Model.load("spans").parts["pointer"], load_encoder(DEBERTA)
    batch = padded_inputs(encoder, [SpanLesson(pair.source, pair.target) for pair in pairs[1:4]])
    with torch.no_grad():
        logits = restore_marker(part, encoder).eval()(*batch)
    for pair, related, source, target in zip(pairs[1:4], *map(torch.sigmoid, logits), strict=True):
        marks = marks_of(part, pair)
        assert marks.related == pytest.approx(float(related), abs=0.1)
        assert marks.source == pytest.approx(source[: pair.shape[0]].numpy(), abs=0.1)
        assert marks.target == pytest.approx(target[: pair.shape[1]].numpy(), abs=0.1)


def test_the_marker_learns_a_users_spans(pairs):
    from manli.training.pointer.marker import span_lessons, tuned_marker

    part, encoder, pair = Model.load("spans").parts["pointer"], load_encoder(DEBERTA), pairs[0]
    names_alone = span_lessons(pair, [(0, 0)], encoder)
    before = marks_of(part, pair)
    after = marks_of(tuned_marker(part, encoder, names_alone * 100, seed=0), pair)
    assert after.source[1] < before.source[1] - 0.2 and after.source[0] > 0.5


def test_the_gloss_lstm_learns_its_definitions(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from gloss_lstm import GlossLstm, train_gloss_lstm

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
