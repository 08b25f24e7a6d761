"""The syntactic constraints of Thadani and McKeown (2011).

A token is active, y = 1, when an EQ or SUB edit covers it. As each token lies in exactly one edit,
y = 1 - indel, so these rows need only the DEL and INS candidates.
"""

from collections.abc import Iterator

from manli.core.candidates import Candidates
from manli.core.program import Row
from manli.errors import InputError
from manli.text import ROOT, Text

MODIFIER_TAGS = frozenset({"CC", "CD", "MD", "DT", "PDT", "WDT"})
LINEAGE_TAGS = frozenset({"IN", "TO", "RP"})
# Other languages have other tags, so their universal word classes stand in.
_MODIFIER_CLASSES = frozenset({"CCONJ", "NUM", "DET"})
_LINEAGE_CLASSES = frozenset({"ADP", "SCONJ"})


def modifier(candidates: Candidates) -> Iterator[Row]:
    """A determiner, number, modal or conjunction is aligned only if its parent is.

    A word does not modify a copy of itself: that is only what a parser makes of "the the the".
    """
    for name, text, first, token in _tagged(candidates, MODIFIER_TAGS, _MODIFIER_CLASSES):
        if (head := text.heads[token]) != ROOT and text.tokens[head] != text.tokens[token]:
            needs = f"modifier: {name} needs its head {text.tokens[head]!r} aligned"
            yield Row(needs, (first + head, first + token), (1, -1), 0)


def lineage(candidates: Candidates) -> Iterator[Row]:
    """A preposition or particle is aligned only if one of its ancestors or descendants is."""
    for name, text, first, token in _tagged(candidates, LINEAGE_TAGS, _LINEAGE_CLASSES):
        kin = text.ancestors(token) + text.descendants(token)
        yield Row(
            f"lineage: {name} needs an ancestor or a descendant aligned",
            [first + member for member in (*kin, token)],
            [1] * len(kin) + [-1],
            len(kin) - 1,
        )


def _tagged(
    candidates: Candidates, tags: frozenset[str], classes: frozenset[str]
) -> Iterator[tuple[str, Text, int, int]]:
    """Each token with one of the tags: its name, its text, the text's first indel, its place."""
    source, target = candidates.pair.source, candidates.pair.target
    if not (source.is_parsed or target.is_parsed):
        raise InputError(
            "the modifier and lineage constraints need a parse, and this model makes none; give "
            "a text as CoNLL-U or as a parsed spaCy Doc, or leave the constraints out"
        )
    for side, text, first in (("source", source, 0), ("target", target, len(source))):
        if not text.is_parsed:
            continue
        for token, (tag, word_class) in enumerate(zip(text.tags, text.classes, strict=True)):
            if tag in tags if text.english or word_class == "X" else word_class in classes:
                yield f"{side} token {token} {text.tokens[token]!r}", text, first, token
