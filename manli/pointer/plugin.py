"""The pointer as the decoder sees it: a proposer and a feature, found through entry points."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from manli.candidates import Candidates, Pair
from manli.columns import Block, Columns, LinkSums, for_short_edits
from manli.pointer.inference import Opinion, Pointer
from manli.resources import Resources

_FACTS = ("proposed", "score", "lead", "tokens", "score by tokens", "voted", "linked tokens")
_NAMES = tuple(f"pointer:{length} {fact}" for length in ("short", "long") for fact in _FACTS)
_LINK_FACTS = ("", " voted", " between linked tokens", " between phrase tokens")
_LINK_NAMES = tuple(f"pointer:link{fact}" for fact in _LINK_FACTS)


class _Plugin:
    def __init__(self, pointer: Pointer) -> None:
        self._pointer = pointer

    @classmethod
    def from_resources(cls, resources: Resources) -> Self:
        return cls(resources.once(Pointer.from_resources))


class PointerProposer(_Plugin):
    def __call__(self, pair: Pair) -> np.ndarray:
        return pair.once(self._pointer).proposals[0]


class PointerFeatures(_Plugin):
    @staticmethod
    def _link_columns(candidates: Candidates, opinion: Opinion) -> LinkSums:
        n = candidates.pair.shape[0]
        chances = [np.outer(column[:n], column[n:]) for column in opinion.tokens.T]
        tables = np.array([np.ones_like(opinion.voted), opinion.voted, *chances], dtype=np.float32)
        return LinkSums(_LINK_NAMES, tables, candidates=candidates)

    def __call__(self, candidates: Candidates) -> Iterator[Block]:
        n, m = candidates.pair.shape
        if not n * m:
            return
        opinion = candidates.pair.once(self._pointer)
        if opinion.abstains:
            return
        yield from for_short_edits([self._link_columns(candidates, opinion)], candidates)
        boxes, scores = opinion.proposals
        places = candidates.find(boxes)
        order = np.argsort(places)[np.count_nonzero(places < 0) :]
        boxes, scores, places = boxes[order], scores[order], places[order]
        ranges = boxes + (0, 0, n, n)
        best = np.zeros(n + m)
        for (top, bottom, left, right), score in zip(ranges.tolist(), scores, strict=True):
            best[top:bottom] = np.maximum(best[top:bottom], score)
            best[left:right] = np.maximum(best[left:right], score)
        rivals = [max(best[a:b].max(), best[c:d].max()) for a, b, c, d in ranges.tolist()]
        voted = [opinion.voted[a:b, c:d].mean() for a, b, c, d in boxes.tolist()]
        tokens = boxes @ (-1, 1, -1, 1)
        linked = np.concatenate([[0], opinion.tokens[:, 1].cumsum()])[ranges] @ (-1, 1, -1, 1)
        # Scaled so that a perceptron's step moves the scores, and not the sizes, the most.
        facts = [np.ones(len(boxes)), 5 * scores, 20 * (scores - rivals), tokens / 20]
        facts += [scores * tokens / 10, np.array(voted), linked / tokens]
        long = np.isin(places, candidates.overlong)
        yield Columns(
            _NAMES, np.concatenate([np.array(facts) * ~long, np.array(facts) * long]), places
        )
