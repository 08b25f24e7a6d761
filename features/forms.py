"""Features of edits that hold in any language, and for either order of the texts."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from manli.core.candidates import Candidates
from manli.core.columns import ByPhrasePair, FeatureBlock, Indicators, LinkSums, for_short_edits
from manli.features.spelling import SPELLING_NAMES, spelling_tables

_SPELLING = tuple(f"spelling:{name}" for name in SPELLING_NAMES)
_SIZES = ("1", "2", "3 or more")
_SHAPES = tuple(f"size:{a} with {b}" for k, a in enumerate(_SIZES) for b in _SIZES[k:])


def form_features(candidates: Candidates) -> Iterable[FeatureBlock]:
    """How the linked tokens are spelt, and the sizes of a match's phrases."""
    if not all(candidates.pair.shape):
        return ()
    sizes = candidates.phrase_tokens()[1].clip(max=len(_SIZES)) - 1
    rows, columns = np.split(sizes, [len(candidates.source_phrases)])
    blocks: list[FeatureBlock] = [
        LinkSums(_SPELLING, candidates.pair.once(spelling_tables), candidates=candidates),
        ByPhrasePair(_shapes(), candidates, rows, columns, len(_SIZES)),
    ]
    return for_short_edits(blocks, candidates)


@cache
def _shapes() -> Indicators:
    names = ["size:{} with {}".format(*sorted((a, b))) for a in _SIZES for b in _SIZES]
    return Indicators(_SHAPES, np.array([list(map(_SHAPES.index, names))]))
