"""From a judge's raw scores to probabilities. scripts/calibrate_judges.py fits the numbers."""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from manli.judges.protocol import Judgement, Standards, WordScore
from manli.text import Span

DATA = Path(__file__).parent / "data"

_SUREST = 8.0


class Scores(NamedTuple):
    """Logits, as a judge has them before it is calibrated."""

    verdicts: np.ndarray
    faults: np.ndarray
    """That the evidence does not back each of `spans`."""
    spans: Sequence[Span]

    def signals(self) -> list[float]:
        """Each is higher for a claim that is better backed."""
        entailed = self.verdicts[0] - np.logaddexp(self.verdicts[1], self.verdicts[2])
        faults = self.faults if len(self.faults) else np.array([-_SUREST])
        return np.clip([entailed, -faults.max(), -faults.mean()], -_SUREST, _SUREST).tolist()


@dataclass(frozen=True)
class Calibration:
    weights: Sequence[float]
    """Of `Scores.signals`. None is negative."""
    bias: float
    standards: Standards

    def judgement(self, scores: Scores) -> Judgement:
        support = sigmoid(self.bias + float(np.dot(self.weights, scores.signals())))
        denial = sigmoid(float(scores.verdicts[2] - scores.verdicts[1]))
        words = (
            WordScore(*span, sigmoid(float(fault)))
            for span, fault in zip(scores.spans, scores.faults, strict=True)
        )
        return Judgement(support, (1 - support) * (1 - denial), (1 - support) * denial, [*words])


@cache
def calibration_of(name: str) -> Calibration:
    saved = json.loads((DATA / f"{name}.json").read_text(encoding="utf-8"))
    return Calibration(saved["weights"], saved["bias"], Standards(**saved["standards"]))


def sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


def logit(probability: float) -> float:
    held = min(max(probability, 1e-9), 1 - 1e-9)
    return math.log(held / (1 - held))
