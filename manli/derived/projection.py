"""Carrying labels from one text to the other along the links."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from numbers import Integral
from typing import Any, NamedTuple

from manli.errors import UsageError
from manli.text import Span, Tokens

_TAG = re.compile(r"O|([BI])(-.+)?")


class LabelledSpan(NamedTuple):
    start: int
    end: int
    label: Any


class ProjectedSpans(NamedTuple):
    spans: list[LabelledSpan]
    """In the other text, in the order in which they were given."""
    unplaced: list[LabelledSpan]
    """The given spans that found no place."""


class ProjectedTags(NamedTuple):
    tags: list[str]
    """One for each token of the other text. An ``I-`` only follows a tag of its own label."""
    unplaced: list[LabelledSpan]
    """The token ranges of the tagged text that found no place."""


class Projector:
    """Projects from `here` to `there`. Each link is a token of the one and a token of the other."""

    def __init__(self, here: Tokens, there: Tokens, links: Iterable[tuple[int, int]]) -> None:
        self._here, self._there = here, there
        self._partners: dict[int, list[int]] = defaultdict(list)
        for token, partner in links:
            self._partners[token].append(partner)
        self._linked = {partner for each in self._partners.values() for partner in each}

    def spans(self, spans: Iterable[tuple[int, int, Any]], *, chars: bool) -> ProjectedSpans:
        """Each span is placed by itself, so nested spans stay possible."""
        found = ProjectedSpans([], [])
        for span in self._checked(spans, chars):
            tokens: Iterable[int] = range(span.start, span.end)
            if chars:
                offsets = enumerate(self._here.offsets)
                tokens = [k for k, (a, b) in offsets if a < span.end and span.start < b]
            if place := self._place(tokens, taken=()):
                start, end = self._there.chars(place) if chars else place
                found.spans.append(LabelledSpan(start, end, span.label))
            else:
                found.unplaced.append(span)
        return found

    def tags(self, tags: Iterable[str]) -> ProjectedTags:
        """A token takes one tag. Short spans choose first, so that a long one swallows none."""
        found = ProjectedTags(["O"] * len(self._there), [])
        taken: set[int] = set()
        for span in sorted(self._tagged_spans(tags), key=lambda span: span.end - span.start):
            if place := self._place(range(span.start, span.end), taken):
                taken.update(range(*place))
                for token in range(*place):
                    position = "B" if token == place[0] else "I"
                    found.tags[token] = f"{position}-{span.label}" if span.label else position
            else:
                found.unplaced.append(span)
        found.unplaced.sort()
        return found

    def _place(self, tokens: Iterable[int], taken: Collection[int]) -> Span | None:
        """The free range with the most partners of `tokens`, less the partners of other tokens."""
        reached = {partner for token in tokens for partner in self._partners.get(token, ())}
        best, most, start, total = None, 0, 0, 0
        for token in range(min(reached, default=0), max(reached, default=-1) + 1):
            if token in taken:
                total = 0
            elif token in reached:
                start, total = (start, total + 1) if total > 0 else (token, 1)
                if total > most:
                    best, most = (start, token + 1), total
            elif token in self._linked:
                total -= 1
        return best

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

    def _tagged_spans(self, tags: Iterable[str]) -> list[LabelledSpan]:
        """An ``I-`` that continues nothing starts a span, as in the CoNLL-2003 files."""
        if isinstance(tags, str) or not isinstance(tags, Iterable):
            raise UsageError(f"tags must be a list such as ['B-PER', 'O'], not {tags!r}")
        tags = list(tags)
        if len(tags) != len(self._here):
            raise UsageError(
                f"there are {len(tags)} tags for {len(self._here)} tokens; "
                "align lists of tokens to keep your own tokenisation"
            )
        spans: list[LabelledSpan] = []
        for token, tag in enumerate(tags):
            if not (parts := isinstance(tag, str) and _TAG.fullmatch(tag)):
                raise UsageError(f"tag {token} is {tag!r}; tags are O, B-LABEL or I-LABEL")
            label = (parts[2] or "")[1:]
            if parts[1] == "I" and spans and spans[-1][1:] == (token, label):
                spans[-1] = spans[-1]._replace(end=token + 1)
            elif parts[1]:
                spans.append(LabelledSpan(token, token + 1, label))
        return spans
