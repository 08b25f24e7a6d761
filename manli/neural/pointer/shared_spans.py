"""From the marker's probabilities to the span pairs that are expected to score best."""

import numpy as np

from manli.core.geometry import PhrasePair
from manli.neural.pointer.marker import Marks
from manli.text import parts_of

RECALL_WEIGHT = 0.9
"""What a point of recall is worth in points of precision, chosen for F1 on held-out topics."""

_THRESHOLDS = np.linspace(0.1, 0.9, 17)
_PART_COST = 0.7
"""In words. It keeps one doubtful word from cutting a span in two."""


def best_runs(chances: np.ndarray) -> np.ndarray:
    """(sizes, words) of booleans: for each size, the contiguous words with the most probability."""
    prefix, words = np.concatenate([[0], chances.cumsum()]), np.arange(len(chances))
    sizes = words + 1
    starts = np.array([(prefix[size:] - prefix[:-size]).argmax() for size in sizes])
    return (starts[:, None] <= words) & (words < (starts + sizes)[:, None])


def best_parts(chances: np.ndarray) -> np.ndarray:
    """(thresholds, words) of booleans: the words that gain most over a threshold, by Viterbi."""
    inside, outside = np.full(len(_THRESHOLDS), -np.inf), np.zeros(len(_THRESHOLDS))
    came_from_inside = []
    for chance in chances:
        came_from_inside.append((inside > outside - _PART_COST, inside > outside))
        inside, outside = (
            np.maximum(inside, outside - _PART_COST) + chance - _THRESHOLDS,
            np.maximum(inside, outside),
        )
    chosen, is_inside = np.zeros((len(_THRESHOLDS), len(chances)), dtype=bool), inside > outside
    for word in reversed(range(len(chances))):
        chosen[:, word] = is_inside
        is_inside = np.where(is_inside, *came_from_inside[word])
    return chosen


def best_span_pair(marks: Marks, *, gaps: bool, recall_weight: float = RECALL_WEIGHT) -> PhrasePair:
    """The one with the most expected precision plus weighted recall, over the links it makes."""
    options, precisions, recalls = [], [], []
    for chances in (marks.source, marks.target):
        sets = best_runs(chances)
        if gaps:
            sets = np.concatenate([sets, best_parts(chances)])
        options.append(sets)
        precisions.append(sets @ chances / np.maximum(sets.sum(1), 1))
        recalls.append(sets @ chances / (chances.sum() + 1e-9))
    merits = np.outer(*precisions) + recall_weight * np.outer(*recalls)
    best = np.unravel_index(merits.argmax(), merits.shape)
    source, target = (
        parts_of((np.flatnonzero(sets[row]) + start).tolist())
        for sets, row, (start, _) in zip(options, best, marks.window, strict=True)
    )
    return source, target
