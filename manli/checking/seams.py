"""A claim that is pasted together from its evidence, which a judge trusts too much."""

import math

from manli.checking.queries import Query
from manli.checking.terms import is_content, stems

_WEIGHT = 0.7
"""What the logit of support loses for the logarithm of the seams.

It is set by hand, since the held-out claims have too few pasted ones to fit it. It costs them
under half a point of AUC.
"""
_MOST_NEW_PAIRS = 0.3


def seam_penalty(query: Query) -> float:
    return _WEIGHT * math.log1p(seams_of(query.assertion.excerpt.string, query.evidence))


def seams_of(claim: str, evidence: str) -> int:
    """How often a claim that is copied piece by piece must jump. One in its own words has 0."""
    words, context = stems(claim), stems(evidence)
    if any(is_content(word) and word not in context for word in words):
        return 0
    seams, places = 0, set(range(len(context)))
    for word in words:
        starts = {k for k, other in enumerate(context) if other == word}
        seams += places.isdisjoint(starts)
        places = {k + 1 for k in (places & starts) or starts}
    return seams if seams <= _MOST_NEW_PAIRS * len(words) else 0
