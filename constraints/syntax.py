"""The syntactic constraints of Thadani and McKeown (2011).

A token is active, y = 1, when an EQ or SUB edit covers it. As each token lies in exactly one edit,
y = 1 - indel, so these rows need only the DEL and INS candidates.
"""

from collections.abc import Iterator

from manli.core.candidates import Candidates
from manli.core.program import Row
from manli.text import ROOT, Text

MODIFIER_TAGS = frozenset({"CC", "CD", "MD", "DT", "PDT", "WDT"})
LINEAGE_TAGS = frozenset({"IN", "TO", "RP"})


def modifier(candidates: Candidates) -> Iterator[Row]:
    """A determiner, number, modal or conjunction is aligned only if its parent is.

    A word does not modify a copy of itself: that is only what a parser makes of "the the the".
    """
    for name, text, first, token in _tagged(candidates, MODIFIER_TAGS):
        if (head := text.heads[token]) != ROOT and text.tokens[head] != text.tokens[token]:
            needs = f"modifier: {name} needs its head {text.tokens[head]!r} aligned"
            yield Row(needs, (first + head, first + token), (1, -1), 0)


def lineage(candidates: Candidates) -> Iterator[Row]:
    """A preposition or particle is aligned only if one of its ancestors or descendants is."""
    for name, text, first, token in _tagged(candidates, LINEAGE_TAGS):
        kin = text.ancestors(token) + text.descendants(token)
        yield Row(
            f"lineage: {name} needs an ancestor or a descendant aligned",
            [first + member for member in (*kin, token)],
            [1] * len(kin) + [-1],
            len(kin) - 1,
        )


def _tagged(candidates: Candidates, tags: frozenset[str]) -> Iterator[tuple[str, Text, int, int]]:
    """Each token with one of the tags: its name, its text, the text's first indel, its place."""
    source, target = candidates.pair.source, candidates.pair.target
    for side, text, first in (("source", source, 0), ("target", target, len(source))):
        for token, tag in enumerate(text.tags):
            if tag in tags:
                yield f"{side} token {token} {text.tokens[token]!r}", text, first, token
