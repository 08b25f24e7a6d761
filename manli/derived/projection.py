"""Carrying labels from one text to the other along the links."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from manli._util import arguments
from manli.alignment import Alignment, LabelledSpan, Link, ProjectedSpans, ProjectedTags
from manli.derived.placing import confidences, place_together
from manli.derived.ranges import RangeScorer
from manli.derived.tags import TAG, TAG_ADVICE, scheme_of, spans_of, tags_of
from manli.errors import UsageError
from manli.text import Span, Tokens

_LINK_SHARE = 0.5
"""Of a strength. The rest is the link scorer's, which also knows the links that nearly won."""


class Place(NamedTuple):
    """Where a span landed in the other text."""

    tokens: Span
    confidence: float


class Projector:
    """Projects from `here` to `there`. Each link is a token of the one and a token of the other."""

    def __init__(
        self,
        here: Tokens,
        there: Tokens,
        links: Iterable[Link],
        link_scores: np.ndarray | None = None,
    ) -> None:
        self._here, self._there = here, there
        strengths = np.zeros((len(here), len(there)))
        for link in links:
            strengths[link] = 1
        if link_scores is not None:
            strengths = _LINK_SHARE * strengths + (1 - _LINK_SHARE) * link_scores
        self.ranges = RangeScorer(here, there, strengths)

    @classmethod
    def along(cls, alignment: Alignment, side: str = "source") -> "Projector":
        """From the text `side` of an alignment to the other."""
        source, target, scores = alignment.source, alignment.target, alignment.link_scores
        if arguments.one_of("side", side, ("source", "target")) == "source":
            return cls(source, target, alignment.links, scores)
        links = [(j, i) for i, j in alignment.links]
        return cls(target, source, links, None if scores is None else scores.T)

    def places(self, spans: Sequence[Span], *, chars: bool) -> list[Place | None]:
        """Each span's place. Two places overlap only if their spans do."""
        options = [self.ranges(tokens_at(self._here, span) if chars else span) for span in spans]
        places = place_together(spans, options)
        shares = confidences(spans, options, places)
        return [place and Place(place, share) for place, share in zip(places, shares, strict=True)]

    def spans(self, spans: Iterable[tuple[int, int, Any]], *, chars: bool) -> ProjectedSpans:
        given, found = self._checked(spans, chars), ProjectedSpans([], [])
        places = self.places([(span.start, span.end) for span in given], chars=chars)
        for span, place in zip(given, places, strict=True):
            if place:
                start, end = self._there.chars(place.tokens) if chars else place.tokens
                found.spans.append(LabelledSpan(start, end, span.label))
            else:
                found.unplaced.append(span)
        return found

    def tags(self, tags: Iterable[str]) -> ProjectedTags:
        """BILOU and BIOES come back as they are, and the others as BIO."""
        tags = self._checked_tags(tags)
        placed, unplaced = self.spans(spans_of(tags), chars=False)
        given = scheme_of([tags])
        scheme = given if given == "BILOU" or given == "BIOES" else "BIO"
        return ProjectedTags(tags_of(placed, len(self._there), scheme), unplaced)

    def _checked(self, spans: Iterable[Any], chars: bool) -> list[LabelledSpan]:
        size, unit = (
            (len(self._here.string), "characters") if chars else (len(self._here), "tokens")
        )
        found = []
        for span in spans if isinstance(spans, Iterable) else [spans]:
            match tuple(span) if isinstance(span, Iterable) else span:
                case (Integral() as start, Integral() as end, label):
                    found.append(LabelledSpan(int(start), int(end), label))
                case _:
                    raise UsageError(f"spans must be a list of (start, end, label), not {span!r}")
            if not 0 <= found[-1].start < found[-1].end <= size:
                raise UsageError(f"the span {start}:{end} is empty or outside the {size} {unit}")
        return found

    def _checked_tags(self, tags: Iterable[str]) -> list[str]:
        if isinstance(tags, str) or not isinstance(tags, Iterable):
            raise UsageError(f"tags must be a list such as ['B-PER', 'O'], not {tags!r}")
        tags = list(tags)
        if len(tags) != len(self._here):
            raise UsageError(
                f"there are {len(tags)} tags for {len(self._here)} tokens; "
                "align lists of tokens to keep your own tokenisation"
            )
        for token, tag in enumerate(tags):
            if not isinstance(tag, str) or not TAG.fullmatch(tag):
                raise UsageError(f"tag {token} is {tag!r}; {TAG_ADVICE}")
        return tags


def tokens_at(text: Tokens, chars: Span) -> Span:
    """The tokens that a range of code points touches. White space touches none."""
    start = bisect_right(text.offsets, chars[0], key=lambda offsets: offsets[1])
    return start, max(start, bisect_left(text.offsets, chars[1], key=lambda offsets: offsets[0]))
