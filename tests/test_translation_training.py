"""The multilingual scorer in torch, and its files."""

import numpy as np
import pytest

from manli.core.pair import Pair
from manli.model import Model
from manli.neural.translation.encoder import multilingual_encoder
from manli.neural.translation.inference import TranslationScorer
from manli.neural.translation.pair_arrays import pair_arrays
from manli.text import Tokens

pytestmark = pytest.mark.torch
PAIRS = [
    Pair(Tokens.split("The old house was sold ."), Tokens.split("Das alte Haus wurde verkauft .")),
    Pair(Tokens.split("I like tea"), Tokens.split("我 很 喜欢 喝 茶")),
]


@pytest.fixture(scope="module")
def part():
    pytest.importorskip("torch")
    return Model.load("multilingual").parts["scorer"]


def chances(logits):
    return 1 / (1 + np.exp(-logits))


def test_a_padded_batch_in_torch_agrees_with_the_shipped_graphs(part):
    from manli.training.translation.export import restore
    from manli.training.translation.lessons import run_batch

    encoder = multilingual_encoder(None)
    arrays = [pair_arrays(pair, encoder.subwords) for pair in PAIRS]
    batch = run_batch(restore(part, encoder.arrays), arrays, encoder.embeddings)[0].detach().numpy()
    for own, shipped in zip(batch, TranslationScorer(part).link_logits(PAIRS), strict=True):
        _, rows, columns = shipped.shape
        assert np.abs(chances(own[:, :rows, :columns]) - chances(shipped)).max() < 0.1


def test_tuning_moves_the_scorer_towards_the_users_links(part):
    from manli.training.translation.tuning import tuned_for_translations

    links = np.eye(6, dtype=bool)
    links[0, 0] = False
    tuned = tuned_for_translations(part, None, [(PAIRS[0], links)], "sure", seed=0)
    before, after = (TranslationScorer(each).link_logits(PAIRS)[0][0] for each in (part, tuned))
    assert after[0, 0] < before[0, 0] - 1
    assert (after.diagonal()[1:] > 0).all()
