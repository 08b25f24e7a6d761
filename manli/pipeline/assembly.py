"""A model's plugins and weights, built and ready for the stages to run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from manli.core.candidates import Candidates
from manli.core.columns import FeatureBlock
from manli.core.geometry import PhrasePair
from manli.core.joint import JointColumns
from manli.core.pair import Pair
from manli.core.program import Row
from manli.core.resources import Resources
from manli.core.weights import Weights
from manli.model import Scoring
from manli.pipeline import plugins

Proposer = Callable[[Pair], Any]
"""Gives rows of four token positions: source start and end, target start and end.

It may also have a method `gapped`, which gives pairs of source parts and target parts.
"""
Feature = Callable[[Candidates], Mapping[str, Any] | Iterable[FeatureBlock | JointColumns]]
"""Gives one value for each candidate under each of its names."""
Constraint = Callable[[Candidates], Iterable[Row]]


class Scorer(Protocol):
    def link_logits(self, pairs: Sequence[Pair]) -> Sequence[np.ndarray]:
        """What becomes each pair's `link_logits`. No text is empty."""


class Language(Protocol):
    """All that the stages ask of a language."""

    def compare_tokens(self, pairs: Sequence[Pair]) -> None:
        """Fill the tables over token pairs that the link scorer and the features share."""

    def belief(self, pair: Pair, link_scores: np.ndarray | None) -> np.ndarray:
        """How likely each link is, from 0 to 1. Long texts get phrases only round the likely."""

    def gapped_phrase_pairs(self, pair: Pair) -> Iterable[PhrasePair]: ...

    def gapped_features(self, candidates: Candidates) -> Iterable[FeatureBlock]: ...

    def respelled(self, pair: Pair) -> Sequence[PhrasePair]:
        """Matches of one date or number in two spellings."""


@dataclass(frozen=True)
class Pipeline:
    language: Language
    scorer: Scorer | None
    proposers: Sequence[Proposer]
    features: Sequence[Feature]
    constraints: Sequence[Constraint]
    max_phrase: int
    gaps: bool
    weights: Weights
    calibration: Mapping[str, float]
    possible_links: bool
    """Whether the model aims for possible links as well as sure ones."""

    @staticmethod
    def build(
        scoring: Scoring,
        resources: Resources,
        *,
        features: Sequence[Any] = (),
        proposers: Sequence[Any] = (),
        constraints: Sequence[Any] | None = None,
    ) -> "Pipeline":
        """`features` and `proposers` add to the scoring's own; `constraints` replace them."""

        def built(kind: str, own: Sequence[str], given: Sequence[Any]) -> list[Any]:
            wanted = {name: name for name in own}
            wanted |= zip(plugins.names_of(given), given, strict=True)
            return [plugins.build(kind, plugin, resources) for plugin in wanted.values()]

        own_constraints = scoring.constraints if constraints is None else ()
        return Pipeline(
            plugins.build("language", scoring.language, resources),
            plugins.build("scorer", scoring.scorer, resources) if scoring.scorer else None,
            built("proposer", scoring.proposers, proposers),
            built("feature", scoring.features, features),
            built("constraint", own_constraints, constraints or ()),
            scoring.max_phrase,
            scoring.gaps,
            Weights(scoring.weights),
            scoring.calibration,
            resources.links == "possible",
        )

    def link_scores(self, pair: Pair) -> np.ndarray | None:
        """The scorer's probabilities for the kind of link that the model aims for."""
        if pair.link_logits is None:
            return None
        return pair.link_probabilities[int(self.possible_links)]
