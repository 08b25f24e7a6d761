"""Aligning the sentences that differ."""

import re
from collections.abc import Iterable, Iterator

from manli.aligner import Aligner
from manli.alignment import Alignment
from manli.errors import ManliError
from manli.text import Text, Tokens

_SPACE = re.compile(r"\s")
_CONTENT = frozenset({"ADJ", "ADV", "NOUN", "NUM", "PROPN", "VERB"})
_LEAST_LINKED = 0.3
"""Of the content words of one side at least, or the sentences only stand in the same place."""


def aligned(aligner: Aligner, pairs: Iterable[tuple[str, str]]) -> Iterator[Alignment]:
    """A pair that the aligner cannot take has no links, so its words are compared as they are."""
    parser = aligner.parser
    # With spaces for line breaks, a text is parsed and judged alike however it is wrapped.
    spaced = ([_SPACE.sub(" ", text) for text in pair] for pair in pairs)
    tokenised = [[_hyphens_apart(parser.tokenize(text)) for text in pair] for pair in spaced]
    for sides, outcome in zip(tokenised, aligner.try_align_many(tokenised), strict=True):
        if isinstance(outcome, ManliError):
            source, target = parser.parse_many(sides)
            outcome = Alignment(source, target, (), 0.0, False)
        yield outcome


def _hyphens_apart(text: Tokens) -> Tokens:
    """ "non-" at the end of a line gives the tokens that it gives in "non-exclusive"."""
    offsets = []
    for token, (start, end) in zip(text.tokens, text.offsets, strict=True):
        broken = token.endswith("-") and token[:-1].isalpha()
        offsets += [(start, end - 1), (end - 1, end)] if broken else [(start, end)]
    return Tokens(text.string, tuple(text.string[a:b] for a, b in offsets), tuple(offsets))


def are_related(alignment: Alignment) -> bool:
    """Whether the two sides are versions of each other, which their words alone cannot show."""

    def linked_share(text: Text, linked: set[int]) -> float:
        content = {k for k, word_class in enumerate(text.classes) if word_class in _CONTENT}
        return len(content & linked) / len(content) if content else 1.0

    if not alignment.edits:
        return True
    links = alignment.links
    old, new = {i for i, _ in links}, {j for _, j in links}
    shares = linked_share(alignment.source, old), linked_share(alignment.target, new)
    return max(shares) >= _LEAST_LINKED
