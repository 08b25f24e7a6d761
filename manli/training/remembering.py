"""Making a model give the training pairs that its ordinary weights still get wrong.

Each wrong or missing link becomes a correction, whose weight rises by passive-aggressive steps
(Crammer et al. 2006): just far enough for the gold to win. So no rate has to suit the model.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from manli.core.resources import Resources
from manli.core.weights import Weights
from manli.features.corrections import PLUGIN, CorrectedLinks, Correction, Corrections, Wording
from manli.features.words import Words, pair_words
from manli.model import Model, Scoring
from manli.pipeline.order import weigh_in_order
from manli.training.examples import Example, decode

_ROUNDS = 40
_ROUNDS_FOR_PHRASES = 6
"""After these, a link that is still wrong must depend on its context."""
_CONTEXT_TOKENS = 2
"""On either side of a link's two ends."""
_MARGIN = 1.0
"""For each link, so that the gold still wins if the pair comes with other spacing."""


class Remembered(NamedTuple):
    corrections: Corrections
    added: dict[str, float]
    """What to add to each one's weight. The model may have some of them already."""

    def added_to(self, model: Model, scoring: Scoring) -> tuple[Model, Scoring, Corrections]:
        """The model with its corrections, the scoring with their weights, and all of them."""
        earlier = Corrections.from_resources(Resources(model.parts))
        every = Corrections([*earlier, *self.corrections])
        weights = dict(scoring.weights)
        for name, more in self.added.items():
            weights[name] = round(weights.get(name, 0.0) + more, 5)
        features = tuple(dict.fromkeys((*scoring.features, PLUGIN)))
        model = replace(model, parts={**model.parts, PLUGIN: every.as_part()})
        return model, replace(scoring, features=features, weights=weights), every


def learn_corrections(examples: Sequence[Example], weights: Mapping[str, float]) -> Remembered:
    learner = _Learner(Weights(weights))
    for number in range(_ROUNDS):
        by_phrase = number < _ROUNDS_FOR_PHRASES
        if not sum(learner.step(*each, by_phrase=by_phrase) for each in enumerate(examples)):
            break
    return Remembered(learner.corrections, dict(learner.added))


def with_corrections(example: Example, corrections: Corrections) -> Example:
    """With these corrections in the place of those that it had."""
    blocks = [b for b in example.description.blocks if not isinstance(b, CorrectedLinks)]
    blocks += corrections(example.candidates)
    return replace(example, description=replace(example.description, blocks=blocks))


class _Learner:
    def __init__(self, weights: Weights) -> None:
        self.corrections = Corrections()
        self.added: dict[str, float] = defaultdict(float)
        self._weights = weights
        self._once_wrong: set[int] = set()
        # For each example that came out right, the corrections' scores that it had then.
        self._right_with: dict[int, np.ndarray] = {}

    def step(self, number: int, example: Example, *, by_phrase: bool) -> bool:
        """Learn from one example, and say whether there was anything to learn."""
        candidates, aim = example.candidates, example.table(example.oracle)
        extra = np.zeros(aim.shape)
        for block in self.corrections(candidates):
            extra += block.table(np.array([self.added[name] for name in block.names]))
        if not aim.size or np.array_equal(extra, self._right_with.get(number, ())):
            return False
        rival, lead = self._rival(example, extra, number in self._once_wrong)
        if (rival == aim).all():
            self._right_with[number] = extra
            return False
        self._once_wrong.add(number)
        faults = np.argwhere(rival != aim).tolist()
        texts = candidates.pair.once(pair_words)
        steps, size = {}, lead / len(faults) + _MARGIN / 2
        for i, j in faults:
            general = _of_phrases(texts, aim, i, j) if by_phrase else None
            steps[general or _in_context(texts, i, j)] = size if aim[i, j] else -size
        for correction, step in steps.items():
            self.corrections.add(correction)
            self.added[correction.name] += step
        return True

    def _rival(self, example: Example, extra: np.ndarray, strict: bool) -> tuple[np.ndarray, float]:
        """The best alignment's links, and its lead over the gold, with the margin if strict."""
        if strict:
            extra = extra + np.where(example.table(example.oracle), -_MARGIN, _MARGIN)
        # As the aligner weighs it, but for sentences that recur, which it would align apart.
        problem, _ = weigh_in_order(example.description, self._weights, lambda pair: ())
        problem = replace(problem, scores=problem.scores + example.candidates.link_sums(extra))
        best, gold = (problem.decoding(c, optimal=False) for c in (decode(problem), example.oracle))
        return example.table(best.chosen), best.score - gold.score


def _of_phrases(texts: tuple[Words, Words], aim: np.ndarray, i: int, j: int) -> Correction | None:
    """A correction for any context: that two phrases belong together, or two words do not.

    None for equal words and for function words, whose links only the context can decide.
    """
    sides = [aim[:, j].nonzero()[0].tolist(), aim[i].nonzero()[0].tolist()]
    if not aim[i, j]:
        sides = [[i], [j]]
    wordings, contents = [], []
    for text, tokens in zip(texts, sides, strict=True):
        start, end = tokens[0], tokens[-1] + 1
        wordings.append(Wording(tuple(text.lemmas[start:end]), tuple(k - start for k in tokens)))
        contents.append({text.lemmas[k] for k in tokens if text.content[k]})
    return Correction(*wordings) if all(contents) and contents[0] != contents[1] else None


def _in_context(texts: tuple[Words, Words], i: int, j: int) -> Correction:
    def around(text: Words, token: int) -> Wording:
        start = max(token - _CONTEXT_TOKENS, 0)
        return Wording(tuple(text.forms[start : token + _CONTEXT_TOKENS + 1]), (token - start,))

    return Correction(around(texts[0], i), around(texts[1], j))
