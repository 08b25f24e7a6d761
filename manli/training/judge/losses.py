"""How far a judge is from the labels, and its cuts from what its claims attend to."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from manli.training.judge.batches import LABELS, Lesson, below, on_device, padded
from manli.training.judge.network import Outputs

_WORDS, _NEEDS = 2.0, 0.3
_SOME_WORD = 0.1
"""Where nobody marked the words of a wrong claim, at least one must be at fault."""


def losses_of(lessons: Sequence[Lesson], outputs: Outputs) -> Tensor:
    """Those of the verdicts, of the words and of the cuts, summed over the lessons."""
    device = outputs.faults.device
    allowed = np.array([[k in LABELS[lesson.label] for k in range(3)] for lesson in lessons])
    chances = outputs.verdicts.log_softmax(1).masked_fill(~on_device(allowed, device), -torch.inf)
    of_verdicts = -chances.logsumexp(1).sum()
    return torch.stack([of_verdicts, _of_words(lessons, outputs.faults), _of_cuts(outputs)])


def _of_words(lessons: Sequence[Lesson], faults: Tensor) -> Tensor:
    device, sizes = faults.device, np.array([len(lesson.subwords.offsets) for lesson in lessons])
    is_word, marks = below(sizes, faults.shape[1], device), padded([*map(_marks, lessons)], device)
    is_marked = np.array([lesson.unsupported is not None for lesson in lessons])
    is_wrong = np.array([lesson.label != "entailment" for lesson in lessons])
    each = functional.binary_cross_entropy_with_logits(faults, marks, reduction="none")
    of_marked = _mean(each, is_word) * on_device(is_marked, device)
    worst = faults.masked_fill(~is_word, -1e3).amax(1)
    of_some = functional.softplus(-worst) * on_device(is_wrong & ~is_marked, device)
    return (_WORDS * of_marked + _SOME_WORD * of_some).sum()


def _of_cuts(outputs: Outputs) -> Tensor:
    total = outputs.verdicts.new_zeros(())
    if outputs.heeded is not None:
        for cut in outputs.cuts:
            # Only the order within a pair counts, so the mean error is free.
            errors = cut.needs - (outputs.heeded + 1e-3).log()
            errors = errors - _mean(errors, cut.is_evidence)[:, None]
            total = total + _mean(errors.square(), cut.is_evidence).sum()
    return _NEEDS * total


def _marks(lesson: Lesson) -> np.ndarray:
    # A subword's characters start with the space before it.
    spans, offsets = lesson.unsupported or (), lesson.subwords.offsets
    marks = [any(a < end and start + 1 < b for a, b in spans) for start, end in offsets]
    return np.array(marks, np.float32)


def _mean(values: Tensor, counted: Tensor) -> Tensor:
    return (values * counted).sum(1) / counted.sum(1).clamp(min=1)
