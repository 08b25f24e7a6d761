"""Going on from a model's multilingual scorer with a user's pairs."""

import random
from collections.abc import Sequence
from functools import partial

import numpy as np

from manli.alignment import LinkKind
from manli.core.pair import Pair
from manli.core.resources import Part
from manli.neural.translation.encoder import multilingual_encoder
from manli.neural.translation.pair_arrays import pair_arrays
from manli.training.scorer.loop import Schedule, train_network
from manli.training.translation.export import export, restore
from manli.training.translation.lessons import TranslationLesson, batches, translation_loss

_EPOCHS = 4


def tuned_for_translations(
    part: Part,
    folder: str | None,
    pairs: Sequence[tuple[Pair, np.ndarray]],
    links: LinkKind,
    seed: int,
) -> Part:
    """Each pair comes with a table of its links, which are of the kind `links`."""
    encoder, rng = multilingual_encoder(folder), random.Random(seed)
    lessons = [
        TranslationLesson(pair_arrays(pair, encoder.subwords), table, int(links == "possible"))
        for pair, table in pairs
    ]
    plan = [batches(lessons, rng) for _ in range(_EPOCHS)]
    loss = partial(translation_loss, embeddings=encoder.embeddings)
    schedule = Schedule(encoder_rate=5e-5, head_rate=5e-4, seed=seed)
    *_, (network, _) = train_network(restore(part, encoder.arrays), plan, loss, schedule)
    return export(network, encoder.arrays)
