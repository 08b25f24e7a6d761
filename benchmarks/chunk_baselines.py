"""Ouyang and McKeown's baseline: each chunk takes the chunk with the closest embedding."""

import numpy as np

from manli.core.pair import Pair
from manli.neural.pointer.chunks import Chunks
from manli.neural.pointer.embeddings import pooled
from manli.neural.sentences import SentenceEncoder
from manli.text import Text


def greedy(pair: Pair, sentences: SentenceEncoder) -> np.ndarray:
    """Each source chunk's closest target chunk. Every chunk is in some chunking, so all count."""
    source, target = Chunks.of(pair.source), Chunks.of(pair.target)
    left, right = pooled(sentences(pair.source), source), pooled(sentences(pair.target), target)
    types = np.array(chunk_types(pair.source, source)), np.array(chunk_types(pair.target, target))
    costs = 1 - left @ right.T + 0.25 * (types[0][:, None] != types[1])
    kept = costs.min(axis=1) < 0.6
    return source[kept].members().T @ target[costs.argmin(axis=1)[kept]].members() > 0


def chunk_types(text: Text, chunks: Chunks) -> list[str]:
    """The label of the smallest bracket round each chunk, or else its head's word class."""
    spans = zip(chunks.starts.tolist(), chunks.ends.tolist(), strict=True)
    if text.brackets:
        by_size = sorted(text.brackets, key=lambda bracket: bracket[1] - bracket[0])
        return [
            next((label for a, b, label in by_size if a <= start and end <= b), "")
            for start, end in spans
        ]
    depths = np.array([len(text.ancestors(token)) for token in range(len(text))])
    # Punctuation hangs high in the tree, but heads no phrase.
    depths += len(text) * np.array([name == "PUNCT" for name in text.classes], dtype=int)
    return [text.classes[start + int(depths[start:end].argmin())] for start, end in spans]
