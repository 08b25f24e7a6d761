"""What a claim's wording takes from its support. Shared words never add to it."""

import math

from manli.checking.aligning import AlignedClaim
from manli.checking.source import Source
from manli.checking.terms import is_content, stems

# What the logit of support loses. The last two were chosen on the held-out texts, which have too
# few pasted ones to choose the first.
_LOG_SEAMS, _LOG_NEW_WORDS, _NEW_NAME = 0.7, 1.0, 1.0
_MOST_NEW_PAIRS = 0.3


def overlap_penalty(source: Source, claim: AlignedClaim) -> float:
    """For being pasted together from the evidence, and for words that the source has nowhere."""
    new = [u for u in claim.edits.pairing.new if u.kind == "content" and source.lacks(u.text)]
    seams = _seams(claim.query.assertion.excerpt.string, claim.query.evidence)
    has_name = any(unit.is_name for unit in new) and not claim.query.assertion.is_short_answer
    return (
        _LOG_SEAMS * math.log1p(seams)
        + _LOG_NEW_WORDS * math.log1p(len(new))
        + _NEW_NAME * has_name
    )


def _seams(claim: str, evidence: str) -> int:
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
