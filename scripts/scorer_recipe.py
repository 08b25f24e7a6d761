"""How the small link scorer is trained: with pairs held out, on all gold, then by the deep one."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from corpus_lessons import LOOSE, STRICT, SURE, CorpusLessons
from epochs import Share, deal
from pruning import prune
from unlabelled_pairs import completed, taught

from manli.core.resources import Part
from manli.neural.encoder import load_encoder
from manli.neural.scorer import LinkScorer
from manli.training.scorer.export import export, restore
from manli.training.scorer.lessons import Lesson
from manli.training.scorer.loop import Schedule, train_network
from manli.training.scorer.loss import small_loss
from manli.training.scorer.network import SmallNetwork

LAYERS = 4
NEURONS, HEADS = 640, 8
DISTILLING_EPOCHS = 5
_HIDDEN_SHARE = 0.08
_log = logging.getLogger("manli")


def _loosely(lessons: Sequence[Lesson]) -> list[Lesson]:
    """With their own possible links in the place of the broad models'."""
    return [replace(lesson, links=lesson.links[[SURE, LOOSE, LOOSE, STRICT]]) for lesson in lessons]


class ScorerRecipe:
    def __init__(self, lessons: CorpusLessons) -> None:
        self.lessons, self.encoder = lessons, load_encoder()

    def first(self, checkpoint: Path) -> Part:
        """Never sees the held-out pairs, which the perceptron learns from, nor any of Wiki."""
        data, seen = self.lessons, self.lessons.corpora.seen
        shares = [
            # A premise and a hypothesis are not symmetric, so they are seldom swapped.
            Share(_loosely(seen(data.msr)), 1.3, 0.15),
            Share(_loosely(seen(data.edinburgh))),
            Share(data.mtref),
        ]
        torch.manual_seed(0)
        network = SmallNetwork(self.encoder, LAYERS)
        return self._train(network, shares, 8, Schedule(2e-4, 2.5e-3), checkpoint, 0.0)

    def on_all_gold(self, first: Part, checkpoint: Path) -> Part:
        data, corpora = self.lessons, self.lessons.corpora
        shares = [
            Share(_loosely(corpora.seen(data.msr)), 0.9, 0.15),
            Share(_loosely(corpora.held_out(data.msr)), 1.6, 0.15),
            Share(_loosely(corpora.seen(data.edinburgh)), 0.8),
            Share(_loosely(corpora.held_out(data.edinburgh)), 1.5),
            Share(data.mtref, 0.5),
            Share(data.mtref_dev),
            Share(data.wiki, 0.5),
        ]
        schedule = Schedule(1.2e-4, 1.5e-3, seed=1)
        return self._train(restore(first, self.encoder), shares, 6, schedule, checkpoint)

    def distilled(self, start: Part, teacher: Part, checkpoint: Path) -> Part:
        """Goes on from `start`, with the deep network's labels beside the gold."""
        data, scorer = self.lessons, LinkScorer(teacher)
        pools = taught(data.corpora, scorer)
        _log.info("labelled %s", {name: len(pool) for name, pool in pools.items()})
        shares = [
            Share(pools["revisions"], 0.5),
            Share(pools["translations"], 1.0, capitalised=0.15),
            Share(pools["inferences"], 0.4, 0.3),
            Share(pools["rte"], 0.8, 0.1),
            Share(_loosely(data.msr), 0.8, 0.15),
            Share(completed(data.edinburgh, scorer), 0.8),
            Share(completed(data.mtref + data.mtref_dev, scorer), 0.7, capitalised=0.15),
            Share(data.wiki, 0.2, capitalised=0.5),
            Share(data.everyday(2400 * DISTILLING_EPOCHS, seed=2), 1 / DISTILLING_EPOCHS),
        ]
        network, schedule = restore(start, self.encoder), Schedule(2e-4, 1.5e-3, seed=2)
        samples = data.mtref[::12] + data.msr[::8] + pools["revisions"][::60]
        prune(network, self.encoder, samples, NEURONS, HEADS)
        return self._train(network, shares, DISTILLING_EPOCHS, schedule, checkpoint, 0.04)

    def _train(
        self,
        network: SmallNetwork,
        shares: list[Share],
        epochs: int,
        schedule: Schedule,
        checkpoint: Path,
        hidden_share: float = _HIDDEN_SHARE,
    ) -> Part:
        plan = deal(shares, self.encoder, epochs, schedule.seed, self.lessons.corpora.limit)
        loss_of = partial(small_loss, encoder=self.encoder, hidden_share=hidden_share)
        for average, loss in train_network(network, plan, loss_of, schedule, checkpoint):
            _log.info("loss %.4f", loss)
            torch.save(average.state_dict(), checkpoint.with_suffix(".average"))
        return export(average, self.encoder)
