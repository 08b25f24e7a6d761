"""Writing a claim's facts as the premise writes them, where only their form differs.

The network then need not know that "$310M" is "310 million dollars", and the rules see no change.
"""

import re
from collections.abc import Iterator

from manli.rte.excerpts import Excerpt
from manli.rte.figures import Amount, Figure, find_figures
from manli.rte.units import convert
from manli.text import Span

_DENIED_WORD = re.compile(r"\b(?:not |non[- ]?|un)([a-z]{4,})\b", re.IGNORECASE)
_FARTHEST_BOUND = 0.3


def restate(claim: Excerpt, premise: str) -> Excerpt:
    claim = claim.replace(_figures(claim.string, premise))
    return claim.replace(_denials(claim.string, premise))


def _figures(claim: str, premise: str) -> Iterator[tuple[Span, str]]:
    claimed = find_figures(claim)
    facts = find_figures(premise) if claimed else []
    for figure in claimed:
        agreeing = [fact for fact in facts if figure.follows_from(fact)]
        written = claim[slice(*figure.span)].lower()
        if _counts_nothing(figure) or any(
            written in premise[slice(*f.span)].lower() for f in agreeing
        ):
            continue
        gaps = {fact: _gap(figure, fact) for fact in agreeing if not _counts_nothing(fact)}
        if gaps and gaps[fact := min(gaps, key=gaps.__getitem__)] <= _FARTHEST_BOUND:
            # A bound goes with its number: "over 400" becomes "412", not "over 412".
            mine, theirs = (each.start if figure.bound else each.span[0] for each in (figure, fact))
            yield (mine, figure.span[1]), premise[theirs : fact.span[1]]


def _counts_nothing(figure: Figure) -> bool:
    return figure.vague and getattr(figure.meanings[0], "unit", "") in ("", "ordinal")


def _gap(claim: Figure, fact: Figure) -> float:
    """The relative difference of two agreeing figures, or 1 if one cannot replace the other."""
    gaps = [1.0]
    for mine in claim.meanings:
        for theirs in fact.meanings:
            if not isinstance(mine, Amount) or not isinstance(theirs, Amount):
                gaps.append(float(type(mine) is not type(theirs)))
            elif (stated := convert(theirs.number, theirs.unit, mine.unit)) is not None:
                gaps.append(abs(stated - mine.number) / (abs(stated) or 1))
    return min(gaps)


def _denials(claim: str, premise: str) -> Iterator[tuple[Span, str]]:
    """For "not refundable" and "non-refundable". "Unlocked" may say more than "not locked"."""
    stated = {match[1].lower(): match[0] for match in _DENIED_WORD.finditer(premise)}
    for match in _DENIED_WORD.finditer(claim):
        theirs = stated.get(match[1].lower())
        if theirs and match[0].lower() not in premise.lower():
            forms = (match[0].lower(), theirs.lower())
            if not any(form.startswith("un") and form.endswith(("ed", "ing")) for form in forms):
                yield match.span(), theirs
