"""Gapped phrases."""

from collections.abc import Iterator

from manli.core.candidates import Candidates
from manli.core.columns import FeatureBlock
from manli.core.geometry import PhrasePair
from manli.core.pair import Pair


def gapped_phrase_pairs(pair: Pair) -> list[PhrasePair]:
    return []


def gapped_features(candidates: Candidates) -> Iterator[FeatureBlock]:
    yield from ()
