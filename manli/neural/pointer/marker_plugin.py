"""The marker as the decoder sees it: a proposer and a feature."""

from collections.abc import Iterator

import numpy as np

from manli.core.candidates import Candidates
from manli.core.columns import Columns, FeatureBlock, LinkSums, for_short_edits
from manli.core.geometry import PhrasePair, box_of
from manli.core.pair import Pair
from manli.core.resources import Resources
from manli.neural.pointer.marker import Marker, Marks
from manli.neural.pointer.shared_spans import best_span_pair

_SPAN_NAMES = ("pointer:shared span",)
_LINK_NAMES = ("pointer:link beside a span",)
_BELIEF_NAMES = ("marker:log-odds",)
"""Only the confidence reads it, so it is not among the pointer's weights."""
_LEAST_CHANCE = 1e-3


class MarkerProposer:
    def __init__(self, resources: Resources) -> None:
        self._marker = resources.once(Marker)

    def __call__(self, pair: Pair) -> np.ndarray:
        return np.array([box_of(match) for match in self._spans(pair, gaps=False)])

    def gapped(self, pair: Pair) -> list[PhrasePair]:
        return self._spans(pair, gaps=True)

    def _spans(self, pair: Pair, *, gaps: bool) -> list[PhrasePair]:
        accepted = (marks for marks in pair.once(self._marker) if not marks.declines)
        return [best_span_pair(marks, gaps=gaps) for marks in accepted]


class MarkerFeatures:
    def __init__(self, resources: Resources) -> None:
        self._marker = resources.once(Marker)

    def __call__(self, candidates: Candidates) -> Iterator[FeatureBlock]:
        if not all(candidates.pair.shape):
            return
        passage_marks = candidates.pair.once(self._marker)
        yield _beliefs(candidates, passage_marks)
        spans: set[int] = set()
        beside = np.zeros((1, *candidates.pair.shape), dtype=np.float32)
        for marks in passage_marks:
            if (span := _long_span(candidates, marks)) is not None:
                spans.add(span)
                rows, columns = marks.window
                beside[:, slice(*rows)] = beside[:, :, slice(*columns)] = 1
        if spans:
            yield Columns(_SPAN_NAMES, np.ones((1, len(spans))), np.array(sorted(spans)))
            links = LinkSums(_LINK_NAMES, beside, candidates=candidates)
            yield from for_short_edits([links], candidates)


def _long_span(candidates: Candidates, marks: Marks) -> int | None:
    """The gapped span if gaps are on, or else the box. Short ones are left to word features."""
    if marks.declines:
        return None
    found = candidates.find_parts([best_span_pair(marks, gaps=gaps) for gaps in (True, False)])
    return next(iter(found[np.isin(found, candidates.overlong)].tolist()), None)


def _beliefs(candidates: Candidates, passage_marks: list[Marks]) -> Columns:
    """For every match, the share of its links that are expected to lie in a shared span."""
    chances = np.zeros(candidates.pair.shape)
    for marks in passage_marks:
        rows, columns = (slice(*span) for span in marks.window)
        chances[rows, columns] = marks.related * np.outer(marks.source, marks.target)
    shares = candidates.link_sums(chances) / np.maximum(candidates.areas, 1)
    shares = shares.clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
    return Columns(_BELIEF_NAMES, np.log(shares / (1 - shares), dtype=np.float32)[None])
