"""A list in a claim whose items come from different places, where one may ride on the others."""

from collections.abc import Iterator

from manli.accounting.entries import Item
from manli.checking.aligning import AlignedClaim
from manli.checking.source import Source

_LONGEST_CLAIM = 24
"""Tokens. A longer one is a summary, whose lists are gathered from all over."""


def strays(source: Source, claim: AlignedClaim) -> Iterator[tuple[Item, str]]:
    """Each item from another place than the first, and the claim with that item for its list."""
    text, pairing = claim.alignment.target, claim.edits.pairing
    if len(text) > _LONGEST_CLAIM or claim.query.start is None:
        return
    by_token = {unit.last: unit for unit in pairing.new if unit in pairing.partners}

    def place(token: int) -> object:
        statement = source[claim.homes[pairing.partners[by_token[token]].last]]
        return statement.group or statement

    for first, relation in enumerate(text.relations):
        if relation == "conj" or text.classes[first] not in ("NOUN", "PROPN"):
            continue
        items = [first]
        for item in items:
            items += [k for k in text.children[item] if text.relations[k] == "conj"]
        if len(items) < 2 or not set(items) <= by_token.keys():
            continue
        start, end = text.subtrees[first][0], max(items) + 1
        for item in (k for k in items[1:] if place(k) is not place(first)):
            own = text.subtrees[item][0], item + 1
            before, after = text.chars((start, end))
            words = text.string[:before] + text.phrase(own) + text.string[after:]
            units = [unit for unit in pairing.new if own[0] <= unit.last < own[1]]
            yield Item([], units, "doubtful"), claim.query.claim[: claim.query.start] + words
