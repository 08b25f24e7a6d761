"""The logistic models that turn signals into probabilities. scripts/fit_check.py fits them."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

CALIBRATION_FILE = Path(__file__).parent / "calibration.json"

Coefficients = Mapping[str, float]
"""A weight for each signal, and ``bias``."""


@dataclass(frozen=True)
class Calibration:
    short_source: Coefficients
    """For a claim whose source the network has read whole."""
    long_source: Coefficients
    """For a claim whose evidence was retrieved, and may lack something that the source has."""
    rules_alone: Coefficients
    words: Coefficients
    """For whether a word is at fault, given that its claim is."""
    word_threshold: float
    reliable_clash: float
    """The most support that a claim with a reliable clash can have."""


def text_support(supports: Sequence[float]) -> float:
    """The worst claim's, lowered by each other claim that is more likely wrong than right.

    Mild doubts about the claims of one text go together, so their product would be far too low.
    """
    worst, *others = sorted(supports) or [1.0]
    return worst * math.prod(min(2 * support, 1) for support in others)


@cache
def shipped_calibration() -> Calibration:
    return Calibration(**json.loads(CALIBRATION_FILE.read_text(encoding="utf-8")))


def probability(coefficients: Coefficients, signals: Mapping[str, Any]) -> Any:
    """The signals may be numbers or arrays."""
    terms = (weight * signals[name] for name, weight in coefficients.items() if name != "bias")
    return 0.5 + 0.5 * np.tanh((coefficients["bias"] + sum(terms)) / 2)
