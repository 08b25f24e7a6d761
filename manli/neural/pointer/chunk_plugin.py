"""The chunk pointer as the decoder sees it: a proposer and a feature."""

from collections.abc import Iterator

import numpy as np

from manli.core.candidates import Candidates
from manli.core.columns import Columns, FeatureBlock, LinkSums, for_short_edits
from manli.core.pair import Pair
from manli.core.resources import Resources
from manli.neural.pointer.inference import Pointer, PointerScores

_FACTS = ("proposed", "score", "lead", "tokens", "score by tokens", "voted", "linked tokens")
_NAMES = tuple(f"pointer:{length} {fact}" for length in ("short", "long") for fact in _FACTS)
_LINK_FACTS = ("beside a long favourite", "voted", "between linked tokens", "between phrase tokens")
_LINK_NAMES = tuple(f"pointer:link {fact}" for fact in _LINK_FACTS)


class ChunkProposer:
    def __init__(self, resources: Resources) -> None:
        self._pointer = resources.once(Pointer)

    def __call__(self, pair: Pair) -> np.ndarray:
        return pair.once(self._pointer).proposals[0]


class ChunkFeatures:
    def __init__(self, resources: Resources) -> None:
        self._pointer = resources.once(Pointer)

    def __call__(self, candidates: Candidates) -> Iterator[FeatureBlock]:
        if not all(candidates.pair.shape):
            return
        found = candidates.pair.once(self._pointer)
        boxes, scores = found.proposals
        places = candidates.find(boxes)
        order = np.argsort(places)[np.count_nonzero(places < 0) :]
        if not len(order):
            return
        boxes, scores, places = boxes[order], scores[order], places[order]
        facts, long = _box_facts(found, boxes, scores), np.isin(places, candidates.overlong)
        yield Columns(_NAMES, np.concatenate([facts * ~long, facts * long]), places)
        tables = _link_facts(found, long[scores.argmax()])
        links = LinkSums(_LINK_NAMES, tables, candidates=candidates)
        yield from for_short_edits([links], candidates)


def _box_facts(found: PointerScores, boxes: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """(_FACTS, boxes). The lead is over the best proposal that shares a token."""
    n, m = found.voted.shape
    ranges, best = boxes + (0, 0, n, n), np.zeros(n + m)
    for (top, bottom, left, right), score in zip(ranges.tolist(), scores, strict=True):
        best[top:bottom] = np.maximum(best[top:bottom], score)
        best[left:right] = np.maximum(best[left:right], score)
    rivals = [max(best[a:b].max(), best[c:d].max()) for a, b, c, d in ranges.tolist()]
    voted = [found.voted[a:b, c:d].mean() for a, b, c, d in boxes.tolist()]
    tokens = boxes @ (-1, 1, -1, 1)
    linked = np.concatenate([[0], found.tokens[:, 1].cumsum()])[ranges] @ (-1, 1, -1, 1)
    # Scaled so that a perceptron's step moves the scores, and not the sizes, the most.
    facts = [np.ones(len(boxes)), 5 * scores, 20 * (scores - rivals), tokens / 20]
    return np.array([*facts, scores * tokens / 10, voted, linked / tokens])


def _link_facts(found: PointerScores, favourite_is_long: bool) -> np.ndarray:
    n = len(found.voted)
    chances = [np.outer(column[:n], column[n:]) for column in found.tokens.T]
    beside = np.full(found.voted.shape, favourite_is_long)
    return np.array([beside, found.voted, *chances], dtype=np.float32)
