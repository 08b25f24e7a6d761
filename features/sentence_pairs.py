"""Which sentence of one text goes with which of the other, as far as shared words tell."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from manli.core.pair import Pair
from manli.features.words import Words, pair_words
from manli.text import Span

_ENDS = frozenset(".!?")
_CLOSERS = _ENDS | frozenset("\"')")


class SentencePair(NamedTuple):
    source: Span
    target: Span
    overlap: float
    """The share of their content words that both have."""


def sentence_spans(pair: Pair) -> list[list[Span]]:
    """For each text. They end at full stops, since a parser may cut equal sentences unequally."""
    found = []
    for words in pair.once(pair_words):
        ends = [0]
        for token, form in enumerate(words.forms):
            if form in _CLOSERS and ends[-1] == token > 0:
                ends[-1] += 1
            elif form in _ENDS:
                ends.append(token + 1)
        if ends[-1] < len(words):
            ends.append(len(words))
        found.append(list(zip(ends, ends[1:], strict=False)))
    return found


def sentence_pairs(pair: Pair) -> list[SentencePair]:
    """The pairs in order that overlap most, and earliest, if neither has a better partner."""
    sources, targets = pair.once(sentence_spans)
    source, target = pair.once(pair_words)
    bags = [_content(target, span) for span in targets]
    overlaps = np.array(
        [
            [2 * (bag & other).total() / (bag.total() + other.total()) for other in bags]
            for bag in (_content(source, span) for span in sources)
        ]
    )
    # The best total for the sentences from each place on.
    best = np.zeros((len(sources) + 1, len(targets) + 1))
    for i in reversed(range(len(sources))):
        options = np.maximum(best[i + 1, :-1], best[i + 1, 1:] + overlaps[i])
        best[i, :-1] = np.maximum.accumulate(options[::-1])[::-1]
    found, i, j = [], 0, 0
    while i < len(sources) and j < len(targets):
        overlap = overlaps[i, j]
        if overlap and best[i + 1, j + 1] + overlap >= best[i, j] - 1e-9:
            if overlap >= min(overlaps[i].max(), overlaps[:, j].max()):
                found.append(SentencePair(sources[i], targets[j], float(overlap)))
            i, j = i + 1, j + 1
        elif best[i + 1, j] >= best[i, j + 1]:
            i += 1
        else:
            j += 1
    return found


def _content(words: Words, span: Span) -> Counter[str]:
    tokens = range(*span)
    return Counter([words.lemmas[k] for k in [k for k in tokens if words.content[k]] or tokens])
