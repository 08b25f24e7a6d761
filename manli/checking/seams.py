"""A claim that is pasted together from its evidence, which a judge trusts too much."""

import math

from manli.checking.queries import Query
from manli.checking.terms import is_content, stems
from manli.judges.protocol import Standards

_MOST_NEW_PAIRS = 0.3


def seam_penalty(query: Query, standards: Standards) -> float:
    seams = seams_of(query.assertion.excerpt.string, query.evidence)
    return standards.seams * math.log1p(seams)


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
