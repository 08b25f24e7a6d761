"""What the pointer reads of a pair. Tokens are numbered through the source and then the target."""

from dataclasses import dataclass

import numpy as np

from manli.core.pair import Pair
from manli.features.tables import TABLE_NAMES, token_tables
from manli.features.words import Words, pair_words
from manli.neural.pointer.chunks import Chunks
from manli.neural.pointer.embeddings import WordVectors, pooled, units
from manli.neural.scorer.window_arrays import traits_of

# Words at which a clause tends to start or stop. Trained pointers depend on their order.
_CUES = (
    (",",), (".", "!", "?"), ('"', "'"), (":", ";", "--"), ("-",), ("(",), (")",), ("that",),
    ("and",), ("but", "while", "though", "although"), ("who", "which", "where"),
    ("say", "tell", "report", "accord", "write", "note", "add", "per"),
)  # fmt: skip
_CUE_NUMBERS = {word: number for number, words in enumerate(_CUES) for word in words}
_NEAR = 4
_SPREAD = 5
"""Brings cosines, which vary little, to the scale of the other inputs."""


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


@dataclass(frozen=True)
class PointerInputs:
    shape: tuple[int, int]
    tokens: np.ndarray
    """(tokens, facts)."""
    overall: np.ndarray
    """(facts,): how alike the two texts are as wholes."""
    contexts: np.ndarray
    """(2, tokens, kinds): the starts and ends of the ranges that each token looks at."""
    links: np.ndarray
    """(2, source tokens, target tokens): the scorer's probabilities."""
    words: tuple[WordVectors, WordVectors]
    chunks: tuple[Chunks, Chunks]
    chunk_facts: np.ndarray
    """(source chunks + target chunks, facts)."""
    chunk_ranges: np.ndarray
    """(2, chunks, kinds): each chunk, its first and last token, and the token on either side."""

    @staticmethod
    def of(
        pair: Pair, logits: np.ndarray, words: tuple[WordVectors, WordVectors]
    ) -> "PointerInputs":
        """`logits` are the link scorer's. Neither text may be empty."""
        sides, n = pair.once(pair_words), pair.shape[0]
        links = sigmoid(logits)
        tables = _likeness(pair, [*links[::-1], logits[1] / 6], words)
        gists = [units(side.in_context.sum(0)) for side in words]
        contexts = [_contexts(side) for side in sides]
        own = [
            _token_facts(sides[0], tables, contexts[0]),
            _token_facts(sides[1], tables.transpose(0, 2, 1), contexts[1]),
        ]
        wholes = [_text_facts(side, facts) for side, facts in zip(sides, own, strict=True)]
        gist = _SPREAD * float(gists[0] @ gists[1]) - 2
        tokens = [
            np.hstack(
                [
                    facts,
                    _SPREAD * _topicality(words[k], contexts[k], gists[1 - k]),
                    np.tile([k, gist, *wholes[k], *wholes[1 - k]], (len(facts), 1)),
                ]
            )
            for k, facts in enumerate(own)
        ]
        chunks = Chunks.of(pair.source), Chunks.of(pair.target)
        return PointerInputs(
            pair.shape,
            np.concatenate(tokens).astype(np.float32),
            np.array([3 * gist, *np.sum(wholes, axis=0), *np.min(wholes, axis=0)]),
            np.concatenate([contexts[0], contexts[1] + n], axis=1),
            links,
            words,
            chunks,
            np.concatenate(
                [_chunk_facts(sides[k], chunks[k], words[k], gists[1 - k]) for k in (0, 1)]
            ).astype(np.float32),
            np.concatenate([_chunk_ranges(chunks[0]), _chunk_ranges(chunks[1]) + n], axis=1),
        )


def _likeness(pair: Pair, links: list[np.ndarray], words: tuple[WordVectors, ...]) -> np.ndarray:
    cosines = [
        units(source.astype(float)) @ units(target.astype(float)).T
        for source, target in zip(*words, strict=True)
    ]
    match = pair.once(token_tables)[TABLE_NAMES.index("match")]
    return np.array([*links, match, *cosines])


def _contexts(words: Words) -> np.ndarray:
    n = len(words)
    here, subtrees = np.arange(n), np.array(words.text.subtrees)
    heads = np.where(words.heads < n, words.heads, here)
    ranges = [
        (here - 1, here),
        (here + 1, here + 2),
        (here - _NEAR, here),
        (here + 1, here + 1 + _NEAR),
        (here - 8 * _NEAR, here),
        (here + 1, here + 1 + 8 * _NEAR),
        (words.heads, words.heads + 1),
        subtrees.T,
        subtrees[heads].T,
    ]
    return np.array(ranges).transpose(1, 2, 0).clip(0, n)


def _token_facts(words: Words, tables: np.ndarray, contexts: np.ndarray) -> np.ndarray:
    """The first column says how surely the token is a content word with a partner."""
    n, best = len(words), tables.max(axis=2)
    matched = best[0] * words.content
    prefix = np.concatenate([[0], matched.cumsum()])
    around = prefix[contexts[1]] - prefix[contexts[0]]
    cues = np.zeros((n, len(_CUES) + 1))
    cues[np.arange(n), [_CUE_NUMBERS.get(lemma, -1) for lemma in words.lemmas]] = 1
    columns = [matched, *best, best[-1] * words.content, np.log1p(tables[0].sum(1)), words.content]
    columns += [np.linspace(0, 1, n), np.arange(n) == 0, np.arange(n) == n - 1]
    sizes = contexts[1] - contexts[0]
    shares = [np.tanh(around), around / (prefix[-1] + 0.1), around / (sizes + 0.5)]
    return np.hstack([np.array(columns).T, *shares, cues[:, :-1], traits_of(words.text)])


def _topicality(words: WordVectors, ranges: np.ndarray, gist: np.ndarray) -> np.ndarray:
    """How much closer than the whole text each token, with each of its ranges, is to the gist."""
    vectors = words.in_context
    prefix = np.concatenate([vectors[:1] * 0, vectors.cumsum(0)])
    pools = [
        vectors,
        *(prefix[ends] - prefix[starts] + vectors for starts, ends in ranges.transpose(2, 0, 1)),
    ]
    return np.array([units(pool) @ gist for pool in pools]).T - units(prefix[-1]) @ gist


def _text_facts(words: Words, facts: np.ndarray) -> list[float]:
    matched, content = facts[:, 0], words.content.sum() + 0.5
    names = (matched * words.name).sum()
    return [
        np.log(len(words)) - 3,
        np.log1p(matched.sum()),
        matched.sum() / content,
        np.tanh(names),
    ]


def _chunk_facts(
    words: Words, chunks: Chunks, vectors: WordVectors, gist: np.ndarray
) -> np.ndarray:
    """Size, closeness to the other text's gist, and the arcs that each chunk's edges cut."""
    n, sizes = len(words), chunks.sizes
    tokens = np.flatnonzero((words.heads < n) & ~words.punctuation)
    low, high = np.sort([tokens, words.heads[tokens]], axis=0)
    cut = (np.bincount(low + 1, minlength=n + 1) - np.bincount(high + 1, minlength=n + 1)).cumsum()
    places = np.minimum(chunks.starts + np.arange(sizes.max())[:, None], chunks.ends - 1)
    above = words.heads[places]
    inside = np.arange(sizes.max())[:, None] < sizes
    tops = ((above < chunks.starts) | (above >= chunks.ends)) & inside & ~words.punctuation[places]
    columns = [np.log(sizes) - 2, sizes / n, np.log1p(tops.sum(0)), tops.sum(0) == 1]
    closeness = pooled(vectors, chunks) @ gist
    columns.append(_SPREAD * (closeness - closeness.max()))
    return np.array([*columns, np.log1p(cut[chunks.starts]), np.log1p(cut[chunks.ends])]).T


def _chunk_ranges(chunks: Chunks) -> np.ndarray:
    starts, ends = chunks.starts, chunks.ends
    singles = np.array([starts, ends - 1, starts - 1, ends])
    ranges = np.array([[starts, *singles], [ends, *singles + 1]])
    return ranges.transpose(0, 2, 1).clip(0, chunks.boundaries[-1])
