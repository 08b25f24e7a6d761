"""Chunks: the smallest phrases of a text, and every run of adjacent ones."""

from dataclasses import dataclass

import numpy as np

from manli.text import ROOT, Text

LONGEST_CHUNK = 64
"""In tokens. It keeps the number of chunks linear in the length of a text."""

_PREMODIFIERS = frozenset({"amod", "compound", "det", "nmod", "nummod", "predet", "quantmod"})
# A longer arc is more often a parser's error than a simple phrase.
_LONGEST_PHRASE_ARC = 4


@dataclass(frozen=True)
class Chunks:
    """Chunk k runs from boundary ``first[k]`` to boundary ``last[k]``.

    `boundaries` are the token offsets between the smallest chunks, with both ends of the text.
    """

    boundaries: np.ndarray
    first: np.ndarray
    last: np.ndarray

    @staticmethod
    def between(boundaries: np.ndarray) -> "Chunks":
        """Every run of up to LONGEST_CHUNK tokens, ordered by start and then by end."""
        starts = np.arange(len(boundaries) - 1)
        reach = np.searchsorted(boundaries, boundaries[:-1] + LONGEST_CHUNK, "right") - 1
        counts = np.maximum(reach - starts, 1)
        first = np.repeat(starts, counts)
        steps = np.arange(len(first)) - np.repeat(counts.cumsum() - counts, counts)
        return Chunks(boundaries, first, first + steps + 1)

    @staticmethod
    def of(text: Text) -> "Chunks":
        return Chunks.between(boundaries(text))

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, chosen: np.ndarray) -> "Chunks":
        return Chunks(self.boundaries, self.first[chosen], self.last[chosen])

    @property
    def starts(self) -> np.ndarray:
        return self.boundaries[self.first]

    @property
    def ends(self) -> np.ndarray:
        return self.boundaries[self.last]

    @property
    def sizes(self) -> np.ndarray:
        return self.ends - self.starts

    def members(self) -> np.ndarray:
        """(chunks, tokens): 1 where the chunk holds the token."""
        tokens = np.arange(self.boundaries[-1])
        return ((self.starts[:, None] <= tokens) & (tokens < self.ends[:, None])).astype(np.float32)

    def sums(self, values: np.ndarray) -> np.ndarray:
        """Sum the rows of a (tokens, ...) array over each chunk."""
        prefix = np.zeros((len(values) + 1, *values.shape[1:]), dtype=np.float32)
        np.cumsum(values, axis=0, out=prefix[1:])
        return prefix[self.ends] - prefix[self.starts]


def boundaries(text: Text) -> np.ndarray:
    """Cut a text into its lowest phrases, and the single words that stand between those."""
    is_cut = np.ones(len(text) + 1, dtype=bool)
    for start, end in _lowest_brackets(text) if text.brackets else _simple_phrases(text):
        is_cut[start + 1 : end] = False
    return np.flatnonzero(is_cut)


def _lowest_brackets(text: Text) -> list[tuple[int, int]]:
    # Brackets nest, so in this order a bracket's first child comes right after it.
    spans = sorted({bracket[:2] for bracket in text.brackets}, key=lambda s: (s[0], -s[1]))
    following = [start for start, _ in spans[1:]] + [len(text)]
    return [span for span, start in zip(spans, following, strict=True) if start >= span[1]]


def _simple_phrases(text: Text) -> list[tuple[int, int]]:
    """Each word with the modifiers before it: "no dinner", "very rarely"."""
    found = []
    for token, (head, relation) in enumerate(zip(text.heads, text.relations, strict=True)):
        if text.tags[token] == "POS" and head == token - 1 != ROOT:
            found.append((head, token + 1))
        elif 0 < head - token <= _LONGEST_PHRASE_ARC and (
            relation in _PREMODIFIERS
            or text.tags[token] == "PRP$"
            or (relation == "advmod" and text.classes[head] in ("ADJ", "ADV"))
        ):
            found.append((token, head + 1))
    return found
