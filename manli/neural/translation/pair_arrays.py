"""The arrays that the multilingual network reads, the same for training and for inference."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from manli.core.pair import Pair
from manli.features.spelling import spelling_tables
from manli.neural.translation.subwords import END, START, Cut, Subwords
from manli.parsing.scripts import SENTENCE_ENDS
from manli.text import Span, Tokens

PASSAGE = 126
"""The most subwords that the encoder reads together. It learnt from single sentences."""


class PairArrays(NamedTuple):
    """A pair as one sequence of passages, the source's first, each between ``<s>`` and ``</s>``."""

    subwords: np.ndarray
    """(subwords,) ids, which the network gets as their pretrained embeddings."""
    places: np.ndarray
    """(subwords,) positions, from 0 in each passage. Attention stays within a passage."""
    source_pooling: np.ndarray
    """(source words, the source's subwords): each row sums to 1 over the word's subwords."""
    target_pooling: np.ndarray
    tables: np.ndarray
    """(SPELLING_NAMES and then the distance from the diagonal, source words, target words)."""


def pair_arrays(pair: Pair, subwords: Subwords) -> PairArrays:
    """Neither text is empty."""
    ids, places, pooling = zip(
        *(_side(t, subwords) for t in (pair.source, pair.target)), strict=True
    )
    return PairArrays(
        np.array(ids[0] + ids[1]),
        np.array(places[0] + places[1]),
        pooling[0],
        pooling[1],
        pair_tables(pair),
    )


def pair_tables(pair: Pair) -> np.ndarray:
    down, across = ((np.arange(size) + 0.5) / size for size in pair.shape)
    tables = [pair.once(spelling_tables), abs(down[:, None] - across)[None]]
    return np.concatenate(tables, dtype=np.float32)


def _side(text: Tokens, subwords: Subwords) -> tuple[list[int], list[int], np.ndarray]:
    cut = subwords.cut(text.tokens)
    spans = np.array(cut.spans)
    ids: list[int] = []
    places: list[int] = []
    for first, last in _passages(text, cut):
        start, end = cut.spans[first][0], cut.spans[last - 1][1]
        spans[first:last] += len(ids) + 1 - start
        ids += [START, *cut.ids[start:end], END]
        places += range(end - start + 2)
    starts, ends, steps = spans[:, :1], spans[:, 1:], np.arange(len(ids))
    return ids, places, ((starts <= steps) & (steps < ends)) / (ends - starts).astype(np.float32)


def _passages(text: Tokens, cut: Cut) -> Iterator[Span]:
    """Ranges of words. A long text is cut at each sentence's end, and where one is too long."""
    first = 0
    if len(cut.ids) > PASSAGE:
        for word in range(1, len(text)):
            is_full = cut.spans[word][1] - cut.spans[first][0] > PASSAGE
            # After a few words, a full stop more often ends an abbreviation.
            if is_full or (text.tokens[word - 1] in SENTENCE_ENDS and word - first > 3):
                yield first, word
                first = word
    yield first, len(text)
