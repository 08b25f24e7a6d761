"""Corrections that a model remembers: links between given words, with a weight for each.

The other features describe kinds of words, and a few pairs cannot move their weights far without
harm. A correction counts only where its words recur, so it can be as strong as it needs to be.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from manli.core.candidates import Candidates
from manli.core.pair import Pair
from manli.core.resources import Part, Resources
from manli.errors import ModelError
from manli.features.words import Words, pair_words

PLUGIN = "corrections"
"""The name of the feature, and of the model's part that lists them."""
_FILE = "corrections.json"


class Wording(NamedTuple):
    """A run of words, which occurs wherever a text has them as its forms or as its lemmas."""

    words: tuple[str, ...]
    linked: tuple[int, ...]
    """The places among them that the links start or end at."""

    def __str__(self) -> str:
        return " ".join(f"[{w}]" if k in self.linked else w for k, w in enumerate(self.words))


class Correction(NamedTuple):
    source: Wording
    target: Wording

    @property
    def name(self) -> str:
        return f"correction: {self.source} with {self.target}"


@dataclass(frozen=True)
class CorrectedLinks:
    """A block of features. Each counts the links of one correction that a candidate makes."""

    names: Sequence[str]
    owners: np.ndarray
    """For each of `cells`, its place in `names`."""
    cells: np.ndarray
    """Places in the flat table of token pairs."""
    candidates: Candidates

    def table(self, weights: np.ndarray) -> np.ndarray:
        n, m = self.candidates.pair.shape
        return np.bincount(self.cells, weights[self.owners], n * m).reshape(n, m)

    def add_scores(self, weights: np.ndarray, scores: np.ndarray) -> None:
        scores += self.candidates.link_sums(self.table(weights))

    def total(self, chosen: np.ndarray) -> np.ndarray:
        made = self.candidates.link_table(chosen).take(self.cells)
        return np.bincount(self.owners, made, len(self.names))


class Corrections:
    """The feature. It finds a pair's corrections by look-up, however many there are."""

    def __init__(self, corrections: Iterable[Correction] = ()) -> None:
        self._by_source: dict[tuple[str, ...], dict[Correction, None]] = {}
        self._lengths: set[int] = set()
        for correction in corrections:
            self.add(correction)

    @classmethod
    def from_resources(cls, resources: Resources) -> "Corrections":
        if PLUGIN not in resources.parts:
            return cls()
        try:
            return cls(
                Correction(*(Wording(tuple(words), tuple(linked)) for words, linked in sides))
                for sides in json.loads(resources.parts[PLUGIN][_FILE])
            )
        except (KeyError, ValueError, TypeError) as error:
            raise ModelError(f"the model's {_FILE} is damaged: {error}") from error

    def as_part(self) -> Part:
        return {_FILE: ("[" + ",\n".join(map(json.dumps, self)) + "]\n").encode()}

    def add(self, correction: Correction) -> None:
        self._by_source.setdefault(correction.source.words, {})[correction] = None
        self._lengths |= {len(side.words) for side in correction}

    def __iter__(self) -> Iterator[Correction]:
        return (correction for some in self._by_source.values() for correction in some)

    def __call__(self, candidates: Candidates) -> list[CorrectedLinks]:
        places: dict[str, int] = {}
        found = [
            (places.setdefault(correction.name, len(places)), cell)
            for correction, cell in self._links_in(candidates.pair)
        ]
        if not found:
            return []
        owners, cells = np.array(found).T
        return [CorrectedLinks(list(places), owners, cells, candidates)]

    def _links_in(self, pair: Pair) -> Iterator[tuple[Correction, int]]:
        in_source, in_target = map(self._runs, pair.once(pair_words))
        for words, source_starts in in_source.items():
            for correction in self._by_source.get(words, ()):
                source, target = correction
                columns = [a + k for a in in_target.get(target.words, ()) for k in target.linked]
                for row in (a + k for a in source_starts for k in source.linked):
                    for column in columns:
                        yield correction, row * pair.shape[1] + column

    def _runs(self, text: Words) -> dict[tuple[str, ...], list[int]]:
        """Where each run of words starts."""
        starts: dict[tuple[str, ...], list[int]] = {}
        for length in sorted(self._lengths):
            for start in range(len(text) - length + 1):
                part = slice(start, start + length)
                for run in dict.fromkeys((tuple(text.forms[part]), tuple(text.lemmas[part]))):
                    starts.setdefault(run, []).append(start)
        return starts
