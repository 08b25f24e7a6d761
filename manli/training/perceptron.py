"""The averaged structured perceptron, in parallel by iterative parameter mixing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from manli.core.weights import Weights
from manli.parallel import Workers
from manli.training.examples import Example, decode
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
        self.places: dict[tuple[str, ...], np.ndarray] = {}
        for example in examples:
            for blocks in (example.description.blocks, example.description.joint_blocks):
                for names in (tuple(block.names) for block in blocks):
                    if names not in self.places:
                        found = [self.numbers.setdefault(name, len(self.numbers)) for name in names]
                        self.places[names] = np.array(found, dtype=np.intp)
        self.trained = np.array([name.startswith(only) for name in self.numbers], dtype=bool)

    def step(self, number: int, weights: np.ndarray, rate: float, settings: Settings) -> bool:
        """Update the weights in place on one example, and say whether it was a mistake."""
        example = self.examples[number]
        problem, costs = example.problem(_Current(weights, self.places)), example.costs(settings)
        predicted = decode(replace(problem, scores=problem.scores + costs))
        aim = example.oracle
        if settings.vague:
            aim = decode(replace(problem, scores=problem.scores - costs))
        if np.array_equal(predicted, aim):
            return False
        for names, change in self._differences(example, aim, predicted):
            places = self.places[tuple(names)]
            np.add.at(weights, places, rate * change * self.trained[places])
        return True

    def _differences(
        self, example: Example, aim: np.ndarray, predicted: np.ndarray
    ) -> Iterator[tuple[Sequence[str], np.ndarray]]:
        """Φ(aim) - Φ(predicted), block by block."""
        missed, wrong = np.setdiff1d(aim, predicted, True), np.setdiff1d(predicted, aim, True)
        for block in example.description.blocks:
            if self.trained[self.places[tuple(block.names)]].any():
                yield block.names, block.total(missed) - block.total(wrong)
        for joint in example.description.joint_blocks:
            yield (
                joint.names,
                joint.total(example.table(aim)) - joint.total(example.table(predicted)),
            )


class _Current(Weights):
    """The weight vector as it is being trained."""

    def __init__(self, weights: np.ndarray, places: Mapping[tuple[str, ...], np.ndarray]) -> None:
        self._weights, self._places = weights, places

    def vector(self, names: Sequence[str]) -> np.ndarray:
        return self._weights.take(self._places[tuple(names)])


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
