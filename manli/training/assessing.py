"""What a set of weights does on examples: its scores, and the calibration of its confidences."""

import logging
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from manli.aligner import Aligner
from manli.alignment import Link
from manli.core.weights import Weights
from manli.decoders.problem import Problem
from manli.evaluation import Scores, evaluate
from manli.formats.records import Record
from manli.pipeline.confidence import INPUTS, confidence_inputs
from manli.training.examples import Example, decode

_log = logging.getLogger("manli")
_NOTICEABLE_F1 = 0.1
_LEAST_AGREEMENT = 85
"""The F1 between two models' links."""


def _decoded(
    examples: Sequence[Example], by_name: Mapping[str, float]
) -> Iterator[tuple[Example, Problem, np.ndarray]]:
    weights = Weights(by_name)
    for example in examples:
        problem = example.problem(weights)
        yield example, problem, decode(problem)


def _links(table: np.ndarray) -> list[Link]:
    return [(i, j) for i, j in np.argwhere(table).tolist()]


def _found(examples: Sequence[Example], weights: Mapping[str, float]) -> Iterator[list[Link]]:
    return (_links(example.table(chosen)) for example, _, chosen in _decoded(examples, weights))


def assess(examples: Sequence[Example], weights: Mapping[str, float]) -> Scores:
    return evaluate((_links(example.gold) for example in examples), _found(examples, weights))


def summary(scores: Scores) -> str:
    return f"dev F1 {scores.f1:.1f}, exact {scores.exact:.1f}"


def report_finished(
    aligner: Aligner, dev: Sequence[Record], *, jobs: int | None, scheduler: str | None
) -> None:
    """An epoch's scores lack the corrections, and what the aligner does about repeated text."""
    found = aligner.align_many(dev, jobs=jobs, scheduler=scheduler)
    gold = (record.links(aligner.model.links) for record in dev)
    _log.info("the finished model: %s", summary(evaluate(gold, (each.links for each in found))))


def warn_if_worse(
    examples: Sequence[Example], before: Mapping[str, float], after: Mapping[str, float], kind: str
) -> None:
    old, new = assess(examples, before).f1, assess(examples, after).f1
    if new < old - _NOTICEABLE_F1:
        _log.warning(
            "the new model is worse than the one that it began from: its F1 on the %s pairs is "
            "%.1f, and was %.1f; check the gold links, or lower --rate",
            *(kind, new, old),
        )


def warn_if_far(
    examples: Sequence[Example], before: Mapping[str, float], after: Mapping[str, float]
) -> None:
    """Wrong gold is learnt as readily as right gold. With no other pairs, only this shows it."""
    agreement = evaluate(_found(examples, before), _found(examples, after)).f1
    if agreement < _LEAST_AGREEMENT:
        _log.warning(
            "the new model agrees with the one that it began from at an F1 of only %.1f, and may "
            "be worse; check the gold links, and give --dev to compare the two",
            agreement,
        )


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
