"""How the deep network is trained: first with pairs held out, then on those and on claims."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import torch
from corpora import split
from corpus_lessons import POSSIBLE, SURE, CorpusLessons
from epochs import Share, deal

from manli.core.resources import Part
from manli.evaluation import evaluate
from manli.neural.encoder import DEBERTA, load_encoder
from manli.neural.relations import RELATIONS
from manli.training.deep.export import export
from manli.training.deep.loss import deep_loss, relation_logits, run
from manli.training.deep.network import DeepNetwork, HeadOutputs
from manli.training.scorer.lessons import Lesson, batches
from manli.training.scorer.loop import Schedule, fast_arithmetic, train_network

FIRST_EPOCHS, FINAL_EPOCHS = 5, 3
_log = logging.getLogger("manli")


class DeepRecipe:
    def __init__(self, lessons: CorpusLessons) -> None:
        self.lessons, self.encoder = lessons, load_encoder(DEBERTA)

    def first(self, checkpoint: Path) -> DeepNetwork:
        """Never sees the held-out pairs, which the perceptron learns from."""
        data, seen = self.lessons, self.lessons.corpora.seen
        torch.manual_seed(0)
        network = DeepNetwork(self.encoder)
        mtref = self._with_verdicts(network, data.mtref[::4]) + split(data.mtref, 4)[0]
        shares = [
            # A premise and a hypothesis are not symmetric, so they are seldom swapped.
            Share(self._with_verdicts(network, seen(data.msr)), 1.3, 0.15),
            Share(self._with_verdicts(network, seen(data.edinburgh))),
            Share(mtref, 0.9, capitalised=0.25),
            Share(split(data.mtref_dev, 2)[0], capitalised=0.25),
            Share(data.wiki, 0.1, capitalised=0.5),
            *(Share(seen(genre), 0.6) for genre in data.ists.values()),
            Share(data.everyday(1200 * FIRST_EPOCHS, seed=0), 1 / FIRST_EPOCHS),
            Share(data.nli(200 * FIRST_EPOCHS, seed=0), 1 / FIRST_EPOCHS, 0),
            Share(data.rte("rte1_dev", "rte3_dev"), 1 / FIRST_EPOCHS, 0),
        ]
        return self._train(network, shares, FIRST_EPOCHS, Schedule(1e-4, 2e-3), checkpoint)

    def final(self, network: DeepNetwork, checkpoint: Path) -> DeepNetwork:
        """A quarter of MTRef dev stays unseen, to show what learning claims costs the links."""
        data, corpora, once = self.lessons, self.lessons.corpora, 1 / FINAL_EPOCHS
        shares = [
            Share(corpora.seen(data.msr), 0.4, 0.15),
            Share(corpora.held_out(data.msr), 1.3, 0.15),
            Share(corpora.seen(data.edinburgh), 0.5),
            Share(corpora.held_out(data.edinburgh), 1.0),
            Share(data.mtref, 0.5, capitalised=0.25),
            Share(data.mtref_dev[1::2], 0.5, capitalised=0.25),
            Share(data.mtref_dev[2::4], 1.0, capitalised=0.25),
            Share(data.wiki, 0.06, capitalised=0.5),
            *(Share(corpora.seen(genre), 0.2) for genre in data.ists.values()),
            *(Share(corpora.held_out(genre), 0.7) for genre in data.ists.values()),
            Share(data.everyday(2400, seed=1), once),
            Share(data.nli(1200, seed=1), once, 0),
            Share(data.rte("rte1_dev", "rte3_dev"), 1.5 * once, 0),
            Share(data.claims(), 1.6 * once, 0),
            Share(data.altered_claims(), once, 0),
        ]
        return self._train(network, shares, FINAL_EPOCHS, Schedule(5e-5, 7e-4, seed=1), checkpoint)

    def exported(self, network: DeepNetwork) -> Part:
        data = self.lessons
        return export(network, self.encoder, data.msr[::40] + data.mtref[::100])

    def _train(
        self,
        network: DeepNetwork,
        shares: list[Share],
        epochs: int,
        schedule: Schedule,
        checkpoint: Path,
    ) -> DeepNetwork:
        plan = deal(shares, self.encoder, epochs, schedule.seed, self.lessons.corpora.limit)
        for average, loss in train_network(
            network, plan, partial(deep_loss, encoder=self.encoder), schedule, checkpoint
        ):
            _log.info("loss %.4f; %s", loss, self.summary(average))
            torch.save(average.state_dict(), checkpoint.with_suffix(".average"))
        return average

    def _outputs(
        self, network: DeepNetwork, lessons: Sequence[Lesson], links: bool
    ) -> Iterator[tuple[list[Lesson], HeadOutputs, torch.Tensor]]:
        for batch in batches(lessons, self.encoder, random.Random(0)):
            with torch.no_grad(), fast_arithmetic():
                yield batch, *run(network.eval(), self.encoder, batch, links)

    def _with_verdicts(self, network: DeepNetwork, lessons: Sequence[Lesson]) -> list[Lesson]:
        """The pretrained verdicts as labels, so that learning links does not erase them."""
        return [
            replace(lesson, verdict=verdict.softmax(0).numpy())
            for batch, outputs, _ in self._outputs(network, lessons, links=False)
            for lesson, verdict in zip(batch, outputs.verdict, strict=True)
        ]

    def summary(self, network: DeepNetwork) -> str:
        """Logits cut at zero, on the pairs that the first stage holds out."""
        data, held_out, found = self.lessons, self.lessons.corpora.held_out, []
        for name, lessons, convention in (
            ("MSR", held_out(data.msr), SURE),
            ("Edinburgh++", held_out(data.edinburgh), SURE),
            ("MTRef", held_out(data.mtref_dev), POSSIBLE),
        ):
            gold, links = [], []
            for batch, outputs, _ in self._outputs(network, lessons, links=True):
                for lesson, logits in zip(batch, outputs.links.numpy(), strict=True):
                    gold.append(_links(lesson.links[convention] > 0.5))
                    links.append(
                        _links(logits[convention, : len(lesson.source), : len(lesson.target)] > 0)
                    )
            scores = evaluate(gold, links)
            found.append(f"{name} {scores.f1:.1f} ({scores.exact:.1f})")
        for genre, lessons in data.ists.items():
            right = []
            for batch, outputs, tables in self._outputs(network, held_out(lessons), links=True):
                chosen = relation_logits(network, outputs, tables, batch).argmax(1)
                names = (name for lesson in batch for _, _, name in lesson.relations)
                right += [RELATIONS[k] == name for k, name in zip(chosen, names, strict=True)]
            found.append(f"{genre} {100 * np.mean(right):.1f}")
        return ", ".join(found)


def _links(table: np.ndarray) -> list[tuple[int, int]]:
    return [(i, j) for i, j in np.argwhere(table).tolist()]
