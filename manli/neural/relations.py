"""What a target phrase is to the source phrase that it is linked with."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from manli.core.candidates import Pair
from manli.core.resources import Resources
from manli.features.tables import token_tables
from manli.features.words import pair_words
from manli.neural.scorer.network import Outputs, PairNetwork, deep_network
from manli.neural.scorer.windows import Window

RELATIONS = ("equivalent", "more_general", "more_specific", "opposite", "related")
HEAD_FILE = "relations.onnx"
HEAD_INPUTS = ("source", "target", "cells", "tables", "mask")
HEAD_OUTPUT = "logits"

PhraseTokens = tuple[Sequence[int], Sequence[int]]
"""The tokens of a source phrase and of a target phrase."""


class RelationClassifier:
    """The deep network reads the pair, and a small head then judges each pair of phrases."""

    def __init__(self, network: PairNetwork) -> None:
        self._network, self._head = network, network.graph(HEAD_FILE)

    @classmethod
    def from_resources(cls, resources: Resources) -> "RelationClassifier":
        return cls(resources.once(deep_network))

    def __reduce__(self) -> tuple[type, tuple[PairNetwork]]:
        return type(self), (self._network,)

    def __call__(self, pair: Pair, phrases: Sequence[PhraseTokens]) -> list[str]:
        found = ["equivalent"] * len(phrases)
        source, target = pair.once(pair_words)
        by_window: dict[Window, list[int]] = defaultdict(list)
        windows = self._network.windows(pair)
        for number, (rows, columns) in enumerate(phrases):
            if [source.forms[i] for i in rows] != [target.forms[j] for j in columns]:
                covered = [_covered(window, (rows, columns)) for window in windows]
                by_window[windows[covered.index(max(covered))]].append(number)
        for window, numbers in by_window.items():
            outputs = self._network.run(pair, window)
            for number in numbers:
                logits = self._logits(pair, window, outputs, phrases[number])
                found[number] = RELATIONS[logits.argmax()]
        return found

    def _logits(
        self, pair: Pair, window: Window, outputs: Outputs, phrases: PhraseTokens
    ) -> np.ndarray:
        rows, columns = _inside(window, phrases)
        box, (top, bottom), (left, _) = np.ix_(rows, columns), *window
        arrays = [
            outputs["words"][rows],
            outputs["words"][bottom - top + columns],
            outputs["cells"][box],
            pair.once(token_tables).transpose(1, 2, 0)[top:, left:][box],
            np.ones((len(rows), len(columns), 1), dtype=np.float32),
        ]
        feed = {name: array[None] for name, array in zip(HEAD_INPUTS, arrays, strict=True)}
        return self._head.run(feed)[HEAD_OUTPUT][0]


def _inside(window: Window, phrases: PhraseTokens) -> list[np.ndarray]:
    """The phrases' tokens that lie in the window, numbered from its corner."""
    return [
        np.array([token - start for token in tokens if start <= token < end], dtype=np.intp)
        for (start, end), tokens in zip(window, phrases, strict=True)
    ]


def _covered(window: Window, phrases: PhraseTokens) -> int:
    rows, columns = _inside(window, phrases)
    return len(rows) * len(columns)
