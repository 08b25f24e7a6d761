"""Going on from a model's scorer, of either size, with a user's pairs."""

import random
from collections.abc import Sequence
from functools import partial

from manli.core.resources import Part
from manli.neural.encoder import DEBERTA, Encoder
from manli.training.deep import export as deep_files
from manli.training.deep.loss import deep_loss
from manli.training.scorer import export as small_files
from manli.training.scorer.lessons import Lesson, batches
from manli.training.scorer.loop import Schedule, train_network
from manli.training.scorer.loss import small_loss

_EPOCHS = 4


def fine_tuned(part: Part, encoder: Encoder, lessons: Sequence[Lesson], seed: int) -> Part:
    rng = random.Random(seed)
    windows = [window for lesson in lessons for window in lesson.in_windows(encoder)]
    plan = [batches(windows, encoder, rng) for _ in range(_EPOCHS)]
    schedule = Schedule(encoder_rate=5e-5, head_rate=5e-4, seed=seed)
    if encoder.fingerprint == DEBERTA.fingerprint:
        start = deep_files.restore(part, encoder)
        *_, (deep, _) = train_network(start, plan, partial(deep_loss, encoder=encoder), schedule)
        return deep_files.export(deep, encoder, windows)
    begun = small_files.restore(part, encoder)
    *_, (small, _) = train_network(begun, plan, partial(small_loss, encoder=encoder), schedule)
    return small_files.export(small, encoder)
