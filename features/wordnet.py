"""WordNet relations between lemmas, from the table that scripts/build_wordnet.py compiles."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

import manli

Key = TypeVar("Key")

VERSION = "3.0"
_HYPERNYM_STEPS = 3
_LONGEST_ENTRY = 4
# Sharing an ancestor as general as "person" or "act" says nothing.
_LEAST_SPECIFIC = 0.35


class Relations(NamedTuple):
    """How a lemma relates to another, each from 0 to 1. Rare senses count for less."""

    synonym: float = 0.0
    hypernym: float = 0.0
    """The second lemma is the more general."""
    hyponym: float = 0.0
    antonym: float = 0.0
    derivation: float = 0.0
    kin: float = 0.0
    """Similar adjectives, verb groups, attributes, entailments, causes and memberships."""
    similarity: float = 0.0


UNRELATED = Relations()


class Entry(NamedTuple):
    """The synsets around one lemma, each with a weight."""

    senses: dict[int, float]
    ancestors: dict[int, float]
    antonyms: dict[int, float]
    derivations: dict[int, float]
    kin: dict[int, float]
    near: dict[int, float]
    """All of these but the antonyms."""

    def relations(self, other: "Entry") -> Relations:
        synonym = derivation = kin = similarity = 0.0
        # `near` holds the synsets of four of the relations.
        near, other_near = self.near, other.near
        if shared := near.keys() & other_near.keys():
            similarity = max([near[synset] * other_near[synset] for synset in shared])
        for one, two in ((self, other), (other, self)):
            for synset in shared.intersection(one.senses):
                weight = one.senses[synset]
                synonym = max(synonym, weight * two.senses.get(synset, 0))
                derivation = max(derivation, weight * two.derivations.get(synset, 0))
                kin = max(kin, weight * two.kin.get(synset, 0))
        return Relations(
            synonym,
            _overlap(self.ancestors, other.senses),
            _overlap(self.senses, other.ancestors),
            max(_overlap(self.antonyms, other.senses), _overlap(other.antonyms, self.senses)),
            derivation,
            kin,
            similarity,
        )


def _overlap(first: dict[int, float], second: dict[int, float]) -> float:
    if not first or first.keys().isdisjoint(second.keys()):
        return 0.0
    return max([first[synset] * second[synset] for synset in first.keys() & second.keys()])


def touching(first: Mapping[Key, Entry], second: Mapping[Key, Entry]) -> Iterator[tuple[Key, Key]]:
    """The pairs of entries that are near one synset, or are antonyms."""
    if not first or not second:
        return
    reached: set[int] = set().union(*[entry.near for entry in second.values()])
    for key, entry in first.items():
        near, antonyms = reached.intersection(entry.near), reached.intersection(entry.antonyms)
        if near or antonyms:
            for other_key, other in second.items():
                if not other.near.keys().isdisjoint(near) or (
                    antonyms and not other.senses.keys().isdisjoint(antonyms)
                ):
                    yield key, other_key


class _Ragged:
    """Rows of integers. Memory views give Python numbers much faster than arrays do."""

    def __init__(self, values: np.ndarray, counts: np.ndarray) -> None:
        self._values = values.data
        self._starts = np.concatenate([[0], np.cumsum(counts, dtype=np.int64)]).data

    def __getitem__(self, row: int) -> Sequence[int]:
        return self._values[self._starts[row] : self._starts[row + 1]]


class WordNet:
    def __init__(self, path: Path) -> None:
        with np.load(path) as table:
            self._words = table["words"].tobytes().decode().split("\n")
            self._specificity = (table["specificity"] / 255).data
            self._ranks = _Ragged(table["ranks"], table["senses_counts"])
            self._senses, self._hypernyms, self._antonyms, self._derivations, self._kin = (
                _Ragged(table[name], table[f"{name}_counts"])
                for name in ("senses", "hypernyms", "antonyms", "derivations", "kin")
            )
        self.entry = lru_cache(maxsize=8192)(self._entry)
        self._next_words = lru_cache(maxsize=8192)(self._continuations)

    def relations(self, first: str, second: str) -> Relations:
        """Relate two lower-case lemmas. The words of a multi-word entry are separated by spaces."""
        one, other = self.entry(first), self.entry(second)
        return one.relations(other) if one and other else UNRELATED

    def multiword_entries(self, *spellings: Sequence[str]) -> dict[tuple[int, int], Entry]:
        """The token ranges that are entries, in any spelling of the text (words or lemmas)."""
        found = {}
        for words in spellings:
            for start, (first, second) in enumerate(pairwise(words)):
                if second in self._next_words(first):
                    for end, entry in self.completions(first, words, start + 1):
                        found[start, end] = entry
        return found

    def completions(
        self, phrase: str, words: Sequence[str], start: int
    ) -> Iterator[tuple[int, Entry]]:
        """The entries that a word makes with the words from `start` on, and where each ends."""
        for end in range(start, min(start + _LONGEST_ENTRY - 1, len(words))):
            if words[end] not in self._next_words(phrase):
                return
            if entry := self.entry(phrase := f"{phrase} {words[end]}"):
                yield end + 1, entry

    def _row(self, lemma: str) -> int | None:
        row = bisect_left(self._words, lemma)
        return row if row < len(self._words) and self._words[row] == lemma else None

    def _continuations(self, phrase: str) -> Collection[str]:
        """The words that follow a phrase in longer entries. In their order, "!" follows " "."""
        first, last = (bisect_left(self._words, phrase + mark) for mark in " !")
        rests = (word[len(phrase) + 1 :] for word in self._words[first:last])
        return {rest.partition(" ")[0] for rest in rests} or ()

    def _entry(self, lemma: str) -> Entry | None:
        if (row := self._row(lemma)) is None:
            return None
        senses = {
            synset: 1 / (1 + 0.1 * rank)
            for synset, rank in zip(self._senses[row], self._ranks[row], strict=True)
        }
        ancestors: dict[int, float] = {}
        level = senses
        for _ in range(_HYPERNYM_STEPS):
            level = _follow(level, self._hypernyms, 0.7)
            ancestors = level | ancestors
        derivations, kin = _follow(senses, self._derivations, 0.9), _follow(senses, self._kin, 0.8)
        specificity = self._specificity
        near = {
            s: w * specificity[s] for s, w in ancestors.items() if specificity[s] > _LEAST_SPECIFIC
        }
        near |= kin | derivations | senses
        return Entry(senses, ancestors, _follow(senses, self._antonyms, 1), derivations, kin, near)


def _follow(synsets: dict[int, float], relation: _Ragged, decay: float) -> dict[int, float]:
    reached: dict[int, float] = {}
    for synset, weight in synsets.items():
        for other in relation[synset]:
            if other not in reached:
                reached[other] = weight * decay
    return reached


@cache
def wordnet() -> WordNet:
    return WordNet(Path(manli.__file__).parent / "data" / "wordnet.npz")
