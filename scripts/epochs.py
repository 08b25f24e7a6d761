"""Lessons from several corpora, dealt into epochs and batches."""

import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass

from corpus_lessons import copied, joined, repeated

from manli.neural.encoder import Encoder
from manli.training.scorer.lessons import Lesson, batches

_LONG_PAIRS = 25
_log = logging.getLogger("manli")


@dataclass(frozen=True)
class Share:
    """A corpus's part in each epoch."""

    lessons: Sequence[Lesson]
    passes: float = 1.0
    swapped: float = 0.5
    capitalised: float = 0.0


def deal(
    shares: Sequence[Share], encoder: Encoder, epochs: int, seed: int, limit: int | None
) -> list[list[list[Lesson]]]:
    """Each epoch also gets some pairs joined, repeated and copied. A `limit` makes it a trial."""
    epochs, long_pairs = (1, 1) if limit else (epochs, _LONG_PAIRS)
    rng = random.Random(seed)
    plan: list[list[Lesson]] = [[] for _ in range(epochs)]
    for share in shares:
        count = round(len(share.lessons) * share.passes)
        rounds = range(int(share.passes * epochs) + 2)
        order = [each for _ in rounds for each in rng.sample(share.lessons, len(share.lessons))]
        for number, lesson in enumerate(order[: epochs * count]):
            lesson = lesson.swapped() if rng.random() < share.swapped else lesson
            lesson = lesson.capitalised() if rng.random() < share.capitalised else lesson
            plan[number // count].append(lesson)
    for epoch in plan:
        linked = [each for each in epoch if each.links is not None and (each.links > 0).any()]
        short = [each for each in linked if each.size < 36] or linked
        for _ in range(long_pairs):
            epoch.append(joined(rng.sample(linked, rng.randint(2, 3)), rng))
            epoch.append(repeated(rng.choice([copied(rng.choice(short)), rng.choice(short)]), rng))
            epoch.append(copied(rng.choice(linked)))
    _log.info("%d epochs of %d pairs", epochs, len(plan[0]))
    return [batches(epoch, encoder, rng) for epoch in plan]
