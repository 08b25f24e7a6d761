"""What a set of weights does on examples: its scores, and the calibration of its confidences."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from manli.alignment import Link
from manli.core.weights import Weights
from manli.decoders.problem import Problem
from manli.evaluation import Scores, evaluate
from manli.pipeline.confidence import INPUTS, confidence_inputs
from manli.training.examples import Example, decode


def _decoded(
    examples: Sequence[Example], by_name: Mapping[str, float]
) -> Iterator[tuple[Example, Problem, np.ndarray]]:
    weights = Weights(by_name)
    for example in examples:
        problem = example.problem(weights)
        yield example, problem, decode(problem)


def _links(table: np.ndarray) -> list[Link]:
    return [(i, j) for i, j in np.argwhere(table).tolist()]


def assess(examples: Sequence[Example], weights: Mapping[str, float]) -> Scores:
    found = (_links(example.table(chosen)) for example, _, chosen in _decoded(examples, weights))
    return evaluate((_links(example.gold) for example in examples), found)


def calibrate(examples: Sequence[Example], weights: Mapping[str, float]) -> dict[str, float]:
    """Fit the share of an edit's links that are right. Empty if no edit was predicted."""
    from sklearn.linear_model import LogisticRegression

    tables, shares = [], []
    for example, problem, chosen in _decoded(examples, weights):
        matches = example.candidates.matches_in(chosen)
        link_scores, blocks = example.description.link_scores, example.description.blocks
        tables.append(confidence_inputs(problem, matches, link_scores, blocks)[:, 1:])
        links, owners = example.candidates.links_of(matches)
        shares += (np.bincount(owners, example.gold.take(links)) / np.bincount(owners)).tolist()
    if not shares:
        return {}
    inputs = np.concatenate(tables)
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
    # Each edit counts as right and as wrong in its shares, and never wholly as one.
    right = (np.array(shares) * len(shares) + 1) / (len(shares) + 2)
    regression = LogisticRegression(max_iter=1000).fit(
        np.tile((inputs - mean) / spread, (2, 1)),
        np.repeat([1, 0], len(inputs)),
        sample_weight=np.concatenate([right, 1 - right]),
    )
    slopes = regression.coef_[0] / spread
    bias = regression.intercept_[0] - slopes @ mean
    return {
        name: round(float(value), 6) for name, value in zip(INPUTS, (bias, *slopes), strict=True)
    }
