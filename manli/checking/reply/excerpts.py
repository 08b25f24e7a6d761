"""Pieces of a text that can be reworded, and still say where each character came from."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from manli.text import Span


@dataclass(frozen=True)
class Excerpt:
    string: str
    origins: tuple[Span, ...]
    """For each character, the range of the user's text that it stands for."""

    @staticmethod
    def of(text: str, span: Span) -> "Excerpt":
        start, end = span
        origins = zip(range(start, end), range(start + 1, end + 1), strict=True)
        return Excerpt(text[start:end], tuple(origins))

    @staticmethod
    def join(parts: Sequence["Excerpt"]) -> "Excerpt":
        """With a space between the parts, none of which may be empty."""
        origins = [span for part in parts for span in (*part.origins, (part.origins[-1][1],) * 2)]
        return Excerpt(" ".join(part.string for part in parts), tuple(origins[:-1]))

    def origin(self, span: Span) -> Span:
        """The range of the user's text behind some characters of this one."""
        return self.origins[span[0]][0], self.origins[span[1] - 1][1]

    def part(self, start: int, end: int | None = None) -> "Excerpt":
        return Excerpt(self.string[start:end], self.origins[start:end])

    def index(self, position: int) -> int:
        """How many of the characters come from before a position in the user's text."""
        return bisect_left(self.origins, position, key=lambda origin: origin[0])

    def replace(self, replacements: Iterable[tuple[Span, str]]) -> "Excerpt":
        """The ranges must be in order, apart and not empty."""
        pieces, done = [], 0
        origins: list[Span] = []
        for (start, end), new in replacements:
            pieces += [self.string[done:start], new]
            origins += self.origins[done:start]
            same_length = len(new) == end - start
            origins += (
                self.origins[start:end] if same_length else [self.origin((start, end))] * len(new)
            )
            done = end
        if not pieces:
            return self
        return Excerpt("".join(pieces) + self.string[done:], (*origins, *self.origins[done:]))

    def sub(self, pattern: re.Pattern[str], new: str) -> "Excerpt":
        return self.replace((match.span(), new) for match in pattern.finditer(self.string))
