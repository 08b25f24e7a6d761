"""The marker: a copy of the deep network that marks the words which two texts both say."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from manli.core.pair import Pair
from manli.core.resources import Part, Resources
from manli.features.words import pair_words
from manli.neural.pointer.feeds import sigmoid
from manli.neural.pointer.inference import PART
from manli.neural.scorer.network import NETWORK_FILE, PairNetwork
from manli.neural.scorer.windows import WINDOW, Window
from manli.neural.sentences import SentenceEncoder
from manli.text import ROOT, Span, Text

OUTPUTS = ("related", "source_marks", "target_marks")

_LEAST_RELATED = 0.02
"""Low, because clear look-alikes fall below it and many loose paraphrases not far above."""
_DOUBTFUL, _LEAST_LIKENESS = 0.3, 0.15
"""To the marker, sentences of different stories look like loose paraphrases."""
_PASSAGE = WINDOW // 2
"""In subwords. The marker learned from single sentences, so it reads a longer text by sentence."""


@dataclass(frozen=True)
class Marks:
    """The marker's probabilities for one passage of each text."""

    window: Window
    related: float
    """That the two passages have a span in common. The words' marks suppose that they do."""
    source: np.ndarray
    """For each word of the passage, that it lies in that span."""
    target: np.ndarray

    @property
    def declines(self) -> bool:
        return self.related < _LEAST_RELATED


def is_marker(part: Part) -> bool:
    return NETWORK_FILE in part


class Marker:
    def __init__(self, resources: Resources) -> None:
        self._network = PairNetwork(resources.parts[PART], resources.encoder, resources.gpu)
        self._sentences = SentenceEncoder(resources.encoder, resources.gpu)

    def __call__(self, pair: Pair) -> list[Marks]:
        """Neither text may be empty."""
        found = []
        for window in self._windows(pair):
            logits = self._network.run(pair, window, OUTPUTS)
            related, source, target = (sigmoid(logits[name].astype(float)) for name in OUTPUTS)
            if _LEAST_RELATED <= related < _DOUBTFUL and self._are_strangers(pair, window):
                related = np.zeros(())
            found.append(Marks(window, float(related), source, target))
        return found

    def _are_strangers(self, pair: Pair, window: Window) -> bool:
        """Whether two passages have no linked content words, and are about different things."""
        content = np.outer(*(words.content for words in pair.once(pair_words)))
        if (content * pair.link_probabilities[1])[slice(*window[0]), slice(*window[1])].max() > 0.5:
            return False
        one, other = (
            self._sentences(text.excerpt(span)).in_context.mean(axis=0)
            for text, span in zip((pair.source, pair.target), window, strict=True)
        )
        return bool(one @ other < _LEAST_LIKENESS * np.linalg.norm(one) * np.linalg.norm(other))

    def _windows(self, pair: Pair) -> list[Window]:
        """Each passage with the passage of the other text to which it has the most links."""
        rows, columns = (
            passages(text, list(map(len, self._network.encoder.subwords(text.tokens))))
            for text in (pair.source, pair.target)
        )
        links = pair.link_probabilities[1]
        for axis, spans in enumerate((rows, columns)):
            links = np.add.reduceat(links, [start for start, _ in spans], axis)
        best = {
            *enumerate(links.argmax(1)),
            *zip(links.argmax(0), range(len(columns)), strict=True),
        }
        return [(rows[i], columns[j]) for i, j in sorted(best)]


def passages(text: Text, subwords: list[int]) -> list[Span]:
    """The whole of a short text, and else its sentences, cut again where they are too long."""
    if sum(subwords) <= _PASSAGE:
        return [(0, len(text))]
    sentences = {text.subtrees[token][0] for token, head in enumerate(text.heads) if head == ROOT}
    starts, size = [], 0
    for token, pieces in enumerate(subwords):
        size += pieces
        if token in sentences or size > _PASSAGE:
            starts.append(token)
            size = pieces
    return list(pairwise([*starts, len(text)]))
