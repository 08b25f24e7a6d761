"""Deciding whether a premise entails a hypothesis, and showing why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from manli.checking import Checker, Claim, Conflict, Evidence, Quote, Support, find_evidence

if TYPE_CHECKING:
    from manli.rte.estimators import AlignmentFeatures, EntailmentClassifier

__all__ = [
    "AlignmentFeatures",
    "Checker",
    "Claim",
    "Conflict",
    "EntailmentClassifier",
    "Evidence",
    "Quote",
    "Support",
    "find_evidence",
]


def __getattr__(name: str) -> Any:
    # scikit-learn is slow to import, and the evidence does without it.
    if name not in __all__:
        raise AttributeError(f"module 'manli.rte' has no attribute {name!r}")
    return getattr(import_module("manli.rte.estimators"), name)
