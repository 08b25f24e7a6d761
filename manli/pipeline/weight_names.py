"""Catching a misspelt name among the weights that a caller adds."""

import logging
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

import numpy as np

from manli._util import arguments
from manli.core.pair import Pair
from manli.errors import UsageError
from manli.pipeline import plugins, stages
from manli.pipeline.assembly import Pipeline
from manli.text import ROOT, Text, Tokens

_LARGEST = 1e12


def checked_weights(weights: Any) -> dict[str, float]:
    takes = "a dict from feature names to numbers"
    return {
        arguments.instance("a key of weights", name, str, "a feature's name"): arguments.number(
            f"weights[{name!r}]", value, -_LARGEST, _LARGEST
        )
        for name, value in arguments.instance("weights", weights, Mapping, takes).items()  # type: ignore[type-abstract]
    }


class WeightNames:
    """Our features have fixed names. A plugin's are seen only as it runs, and may vary by pair."""

    def __init__(
        self, given: Collection[str], trained: Collection[str], pipeline: Pipeline
    ) -> None:
        self._known = set(trained)
        if not self._known.issuperset(given):
            self._known |= _built_in_names(pipeline)
        self._unseen = [name for name in given if name not in self._known]
        if self._unseen and all(map(plugins.is_built_in_feature, pipeline.features)):
            raise UsageError(self._complaint(self._unseen[0]))

    def check_once(self, description: stages.Description) -> None:
        if not self._unseen or not all(description.candidates.pair.shape):
            return
        unseen, self._unseen = self._unseen, []
        self._known |= _names([*description.blocks, *description.joint_blocks])
        if missing := [name for name in unseen if name not in self._known]:
            logging.getLogger("manli").warning(
                "for the first pair, %s", self._complaint(missing[0])
            )

    def _complaint(self, name: str) -> str:
        close = get_close_matches(name, sorted(self._known), n=1)
        hint = f"did you mean {close[0]!r}?" if close else "explain=True shows the features' names"
        return f"weights names {name!r}, which no feature gives; {hint}"


def _names(blocks: Iterable[Any]) -> set[str]:
    return {name for block in blocks for name in block.names}


def _built_in_names(pipeline: Pipeline) -> set[str]:
    """Found by running the features on a pair that has a candidate of every kind."""
    words = Tokens.split("turn it down")
    parse = ("VB", "PRP", "RP"), ("VERB", "PRON", "ADP"), (ROOT, 0, 0), ("ROOT", "dobj", "prt")
    text = Text(words.string, words.tokens, words.offsets, words.tokens, *parse)
    pair = Pair(text, text)
    pair.link_logits = np.zeros((2, *pair.shape), np.float32)
    own = list(filter(plugins.is_built_in_feature, pipeline.features))
    probe = replace(pipeline, features=own, proposers=(), gaps=True)
    blocks, joint_blocks = stages.compute_features(
        probe, stages.propose(probe, pair, [(((0, 1), (2, 3)), ((0, 1),))])
    )
    return _names([*blocks, *joint_blocks])
