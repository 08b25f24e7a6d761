"""A source may say "She worked at ..." or "Take no more than ..." twice, of different things.

A claim that could be either then means the one that its context points to.
"""

from manli.checking.source import Source
from manli.checking.terms import is_content, stems

_TWIN_SHARE = 0.7
_MOST_COMPARED = 200


def twin_after(source: Source, best: int, anchor: int) -> int | None:
    """The like of `best` that follows the statement which the claim before was about."""
    following = anchor + 1
    is_close = anchor <= best <= anchor + 2
    has_twin = following < len(source.stems) and _are_twins(source, best, following)
    return following if has_twin and not is_close else None


def twin_asked_for(source: Source, best: int, claim: str, question: str) -> int | None:
    """The like of `best` whose surroundings have more of the question's words."""
    said = set(stems(claim))
    asked = set(filter(is_content, stems(question))) - said
    words = list(filter(is_content, source.stems[best]))
    if not (asked and words):
        return None
    own = asked & _surroundings(source, best)
    others = {number for word in words for number in source.holders(word)[:_MOST_COMPARED]}
    for number in sorted(others):
        if _are_twins(source, best, number) and asked & _surroundings(source, number) > own:
            # A claim that itself names what tells the two apart is about that one.
            telling = _surroundings(source, best) - _surroundings(source, number)
            if not any(word[0].isalpha() for word in said & telling if is_content(word)):
                return number
    return None


def _surroundings(source: Source, number: int) -> set[str]:
    """Its own terms and those of its place, and of the sentence before it in its paragraph."""
    is_continued = number and source[number - 1].leaf.node is source[number].leaf.node
    return source.terms[number] | (source.terms[number - 1] if is_continued else set())


def _are_twins(source: Source, one: int, other: int) -> bool:
    mine, theirs = source.stems[one], source.stems[other]
    shared = sum(a == b for a, b in zip(mine, theirs, strict=False))
    is_alike = mine != theirs and shared >= _TWIN_SHARE * max(len(mine), len(theirs))
    return is_alike and not source[one].is_field
