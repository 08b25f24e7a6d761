"""The averaged structured perceptron, in parallel by iterative parameter mixing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from manli.parallel import Workers
from manli.training.examples import Example
from manli.training.settings import Settings


class Epoch(NamedTuple):
    weights: dict[str, float]
    """The average so far, or the latest weights before averaging starts."""
    mistakes: int


class _Corpus:
    """Examples, with the place of each of their features in one weight vector."""

    def __init__(self, examples: Sequence[Example], known: Mapping[str, float], only: str) -> None:
        self.examples = examples
        self.numbers = {name: number for number, name in enumerate(known)}
        shared: dict[tuple[str, ...], np.ndarray] = {}
        self.places = []
        for example in examples:
            keys = [tuple(block.names) for block in example.blocks]
            for names in keys:
                if names not in shared:
                    found = [self.numbers.setdefault(name, len(self.numbers)) for name in names]
                    shared[names] = np.array(found, dtype=np.intp)
            self.places.append([shared[names] for names in keys])
        self.trained = np.array([name.startswith(only) for name in self.numbers], dtype=bool)

    def step(self, number: int, weights: np.ndarray, rate: float, settings: Settings) -> bool:
        """Update the weights in place on one example, and say whether it was a mistake."""
        example = self.examples[number]
        blocks = list(zip(example.blocks, self.places[number], strict=True))
        costs, scores = example.costs(settings), np.zeros(len(example.candidates))
        for block, places in blocks:
            block.add_scores(weights.take(places), scores)
        aim = example.decode(scores - costs) if settings.vague else example.oracle
        predicted, oracle = set(example.decode(scores + costs).tolist()), set(aim.tolist())
        if predicted == oracle:
            return False
        missed, wrong = np.array(sorted(oracle - predicted)), np.array(sorted(predicted - oracle))
        for block, places in blocks:
            if (trained := self.trained[places]).any():
                change = block.total(missed) - block.total(wrong)
                np.add.at(weights, places, rate * change * trained)
        return True


@dataclass(frozen=True)
class _Shard:
    order: np.ndarray
    weights: np.ndarray
    rate: float
    settings: Settings


def _learn_shard(corpus: _Corpus, shard: _Shard) -> tuple[np.ndarray, np.ndarray, int]:
    """The last weights, the sum of the weights after each example, and the mistakes."""
    weights, total, mistakes = shard.weights.copy(), np.zeros_like(shard.weights), 0
    for number in shard.order.tolist():
        mistakes += corpus.step(number, weights, shard.rate, shard.settings)
        total += weights
    return weights, total, mistakes


def perceptron(
    examples: Sequence[Example],
    start: Mapping[str, float],
    settings: Settings,
    *,
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> Iterator[Epoch]:
    """The weights depend on the settings, and not on the jobs or the scheduler."""
    corpus = _Corpus(examples, start, settings.only)
    weights = np.array([start.get(name, 0.0) for name in corpus.numbers])
    total, steps = np.zeros_like(weights), 0
    random = np.random.default_rng(settings.seed)
    with Workers(corpus, jobs=jobs, scheduler=scheduler) as workers:
        for epoch in range(settings.epochs):
            orders = np.array_split(
                random.permutation(len(examples)), min(settings.shards, len(examples))
            )
            rate = settings.rate * settings.decay**epoch
            shards = [_Shard(order, weights, rate, settings) for order in orders]
            lasts, totals, mistakes = zip(*workers.map(_learn_shard, shards), strict=True)
            weights = np.mean(lasts, axis=0)
            if epoch >= settings.epochs // 5:
                total, steps = total + np.sum(totals, axis=0), steps + len(examples)
            average = total / steps if steps else weights
            yield Epoch(dict(zip(corpus.numbers, average.tolist(), strict=True)), sum(mistakes))
