"""How the shipped link scorer is trained: first with pairs held out, then on everything."""

import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from corpora import Corpora

from manli.alignment import LinkKind
from manli.core.resources import Part
from manli.evaluation import evaluate
from manli.formats.records import Record
from manli.neural.encoder.minilm import ENCODER, Encoder, load_encoder
from manli.text import ROOT, Text, Tokens
from manli.training.scorer.examples import Example, examples_of, link_labels
from manli.training.scorer.export import export, restore
from manli.training.scorer.loop import Schedule, descend, predict
from manli.training.scorer.network import Network

LAYERS = 4
FIRST_EPOCHS = 8
FINAL_EPOCHS = 6
_JOINED_PER_EPOCH = 60
_COPIES_PER_EPOCH = 30
_log = logging.getLogger("manli")


@dataclass
class Labelled:
    encoder: Encoder
    source: Text
    target: Text
    labels: np.ndarray

    @cached_property
    def forwards(self) -> list[Example]:
        return examples_of(self.encoder, self.source, self.target, self.labels)

    @cached_property
    def backwards(self) -> list[Example]:
        return examples_of(self.encoder, self.target, self.source, self.labels.transpose(0, 2, 1))


@dataclass(frozen=True)
class Share:
    """A corpus's part in each epoch."""

    pairs: Sequence[Labelled]
    passes: float = 1.0
    swapped: float = 0.5


class Recipe:
    def __init__(self, corpora: Corpora) -> None:
        self.corpora, self.encoder = corpora, load_encoder()

    def first(self, checkpoint: Path) -> Part:
        """Never sees the held-out pairs, which the perceptron learns from, nor any of Wiki."""
        data = self.corpora
        shares = [
            # A premise and a hypothesis are not symmetric, so they are seldom swapped.
            Share(self._msr(data.seen(data.msr)), 1.3, 0.15),
            Share(self._labelled(data.seen(data.edinburgh), "sure", "possible")),
            Share(self._labelled(data.mtref, "possible")),
        ]
        torch.manual_seed(0)
        network = Network(self.encoder, LAYERS)
        return self._train(network, shares, FIRST_EPOCHS, Schedule(2e-4, 2.5e-3), checkpoint)

    def final(self, first: Part, checkpoint: Path) -> Part:
        data = self.corpora
        shares = [
            Share(self._msr(data.seen(data.msr)), 0.9, 0.15),
            Share(self._msr(data.held_out(data.msr)), 1.6, 0.15),
            Share(self._labelled(data.seen(data.edinburgh), "sure", "possible"), 0.8),
            Share(self._labelled(data.held_out(data.edinburgh), "sure", "possible"), 1.5),
            Share(self._labelled(data.mtref, "possible"), 0.5),
            # Its sure links are wider than Edinburgh++'s, on sentences from the same source.
            Share(self._labelled(data.mtref_dev, "possible")),
            Share(self._labelled(data.wiki, "sure"), 0.25),
        ]
        network = restore(first, self.encoder)
        return self._train(
            network,
            shares,
            FINAL_EPOCHS,
            Schedule(1.2e-4, 1.5e-3, hidden_share=0.08, seed=1),
            checkpoint,
        )

    def _labelled(self, records: Sequence[Record], *kinds: LinkKind) -> list[Labelled]:
        return [self._merged([record], kinds) for record in records]

    def _msr(self, records: Sequence[Record]) -> list[Labelled]:
        """Each annotator's links count, which says more than their majority does."""
        by_id = {
            versions[0].id: versions for versions in zip(*self.corpora.msr_annotators, strict=True)
        }
        return [self._merged(by_id[record.id], ("sure", "possible")) for record in records]

    def _merged(self, versions: Sequence[Record], kinds: Sequence[LinkKind]) -> Labelled:
        source, target = versions[0].source, versions[0].target
        sure, possible = (
            [record.links(kind) for record in versions if kind in kinds]
            for kind in ("sure", "possible")
        )
        labels = link_labels((len(source), len(target)), sure, possible)
        return Labelled(self.encoder, source, target, labels)

    def _train(
        self,
        network: Network,
        shares: list[Share],
        epochs: int,
        schedule: Schedule,
        checkpoint: Path,
    ) -> Part:
        plan = _epochs(shares, epochs, random.Random(schedule.seed))
        _log.info("%d epochs of %d examples", epochs, len(plan[0]))
        for average, loss in descend(network, self.encoder, plan, schedule, checkpoint):
            _log.info("loss %.4f; %s", loss, self._summary(average))
            part = export(average, self.encoder, ENCODER)
        return part

    def _summary(self, network: Network) -> str:
        """Logits cut at zero, on the pairs that the first stage holds out."""
        data, found = self.corpora, []
        for name, records, kind in (
            ("MSR", data.held_out(data.msr), "sure"),
            ("Edinburgh++", data.held_out(data.edinburgh), "sure"),
            ("MTRef", data.mtref_dev[::4], "possible"),
        ):
            examples = [pair.forwards[0] for pair in self._labelled(records, kind)]
            grids = predict(network, self.encoder, examples)
            links = (np.argwhere(grid[int(kind == "possible")] > 0).tolist() for grid in grids)
            scores = evaluate((r.links(kind) for r in records), (map(tuple, s) for s in links))
            found.append(f"{name} {scores.f1:.1f} ({scores.exact:.1f})")
        return ", ".join(found)


def _epochs(shares: list[Share], epochs: int, rng: random.Random) -> list[list[Example]]:
    plan: list[list[Example]] = [[] for _ in range(epochs)]
    for share in shares:
        count = round(len(share.pairs) * share.passes)
        rounds = range(int(share.passes * epochs) + 2)
        order = [pair for _ in rounds for pair in rng.sample(share.pairs, len(share.pairs))]
        for number, epoch in enumerate(plan):
            for pair in order[number * count : (number + 1) * count]:
                epoch += pair.backwards if rng.random() < share.swapped else pair.forwards
    for epoch in plan:
        for _ in range(_JOINED_PER_EPOCH):
            epoch += _joined(rng.sample(rng.choice(shares).pairs, rng.randint(2, 4)), rng).forwards
        for _ in range(_COPIES_PER_EPOCH):
            epoch += _copy(rng.sample(rng.choice(shares).pairs, rng.randint(1, 2))).forwards
    return plan


def _joined(pairs: list[Labelled], rng: random.Random) -> Labelled:
    """Several sources against some of their targets, since users align paragraphs too."""
    kept = sorted(rng.sample(range(len(pairs)), rng.randint(1, 2)))
    tops = np.cumsum([0, *(len(pair.source) for pair in pairs)])
    columns = []
    for k in kept:
        labels = np.zeros((2, tops[-1], len(pairs[k].target)), dtype=np.float32)
        labels[:, tops[k] : tops[k + 1]] = pairs[k].labels
        labels[np.isnan(pairs[k].labels[:, 0, 0])] = np.nan
        columns.append(labels)
    source, target = _join([p.source for p in pairs]), _join([pairs[k].target for k in kept])
    return Labelled(pairs[0].encoder, source, target, np.concatenate(columns, axis=2))


def _copy(pairs: list[Labelled]) -> Labelled:
    text = _join([pair.source for pair in pairs])
    return Labelled(pairs[0].encoder, text, text, np.array([np.eye(len(text))] * 2, np.float32))


def _join(texts: list[Text]) -> Text:
    def chained(name: str) -> tuple[str, ...]:
        return tuple(value for text in texts for value in getattr(text, name))

    heads: list[int] = []
    for text in texts:
        heads += [head if head == ROOT else head + len(heads) for head in text.heads]
    tokens = Tokens.join(chained("tokens"))
    parse = map(chained, ("lemmas", "tags", "classes"))
    return Text(
        tokens.string, tokens.tokens, tokens.offsets, *parse, tuple(heads), chained("relations")
    )
