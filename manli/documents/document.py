"""A document as its user has it, and the prose in it."""

from collections.abc import Sequence
from dataclasses import dataclass

from manli.text import Span

PARAGRAPH_BREAK = "\n\n"
CELL_BREAK = " | "


@dataclass(frozen=True)
class Document:
    text: str
    """What the ranges of a result count in."""
    prose: str
    """What is compared: the text without its markup."""
    origins: tuple[Sequence[int], Sequence[int]] | None = None
    """Where each character of the prose starts and ends in the text, unless the two are equal."""
    headings: frozenset[int] = frozenset()
    """Where in the prose each one starts."""

    def in_text(self, span: Span) -> Span:
        """The range of the text that a range of the prose came from."""
        if self.origins is None:
            return span
        (start, end), (starts, ends) = span, self.origins
        if start < end:
            return starts[start], ends[end - 1]
        place = starts[start] if start < len(starts) else len(self.text)
        return place, place
