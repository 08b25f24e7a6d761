"""Each edit's confidence: a logistic function of its gain, its rivals and its link scores."""

from collections.abc import Mapping

import numpy as np

from manli.decoders.problem import Problem

INPUTS = ("bias", "gain", "gain (compressed)", "rival", "size", "equal", "link score")


def is_equal(problem: Problem, box: list[int]) -> bool:
    """Whether a box is an EQ edit: the same lemmas, or the same words however they were tagged."""
    source, target = problem.candidates.pair.source, problem.candidates.pair.target
    top, bottom, left, right = box
    if source.lemmas[top:bottom] == target.lemmas[left:right]:
        return True
    return bottom - top == right - left and all(
        source.lemmas[i] == target.lemmas[j]
        or source.tokens[i].casefold() == target.tokens[j].casefold()
        for i, j in zip(range(top, bottom), range(left, right), strict=True)
    )


def confidence_inputs(
    problem: Problem, boxes: np.ndarray, link_scores: np.ndarray | None
) -> np.ndarray:
    """(boxes, INPUTS) for the boxes of one alignment."""
    candidates = problem.candidates
    spans = candidates.boxes_of(boxes).tolist()
    others = problem.gains.take(candidates.singles).reshape(candidates.pair.shape)
    for top, bottom, left, right in spans:
        others[top:bottom, left:right] = 0
    source_rivals = others.max(axis=1, initial=0).tolist()
    target_rivals = others.max(axis=0, initial=0).tolist()
    inputs = []
    for box, gain in zip(spans, problem.gains[boxes].tolist(), strict=True):
        top, bottom, left, right = box
        area = (bottom - top) * (right - left)
        rival = max(*source_rivals[top:bottom], *target_rivals[left:right])
        gain *= 2 / (bottom - top + right - left)
        chance = 0.5 if link_scores is None else link_scores[top:bottom, left:right].sum() / area
        rival /= abs(gain) + rival + 1e-9
        inputs.append((1, gain, gain, rival, area, is_equal(problem, box), chance))
    table = np.array(inputs, dtype=float).reshape(-1, len(INPUTS))
    table[:, 2], table[:, 4] = np.arcsinh(table[:, 2]), np.log(table[:, 4])
    table[:, 6] = np.log((table[:, 6] + 1e-3) / (1 - table[:, 6] + 1e-3))
    return table


def confidences(inputs: np.ndarray, calibration: Mapping[str, float]) -> np.ndarray:
    logits = (inputs * [calibration.get(name, 0.0) for name in INPUTS]).sum(axis=1)
    return 0.5 + 0.5 * np.tanh(logits / 2)
