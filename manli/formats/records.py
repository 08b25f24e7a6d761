"""One pair of texts as read from a file."""

from dataclasses import dataclass, field
from typing import Any

from manli.alignment import Link, LinkKind
from manli.text import Tokens


@dataclass(frozen=True)
class Record:
    """A side is a string still to be tokenised, Tokens to keep, or a Text with its parse."""

    id: str
    source: str | Tokens
    target: str | Tokens
    sure: frozenset[Link] | None = None
    """None when the pair is not labelled, and empty when it is labelled as having no links."""
    possible: frozenset[Link] = frozenset()
    """The links that are possible and not sure."""
    label: str | int | float | bool | None = None
    place: str = ""
    """For messages, such as ``pairs.tsv, line 3``."""
    links_blank: bool = field(default=False, kw_only=True, compare=False, repr=False)
    """The file has a place for links, and nobody has filled it in for this pair."""
    columns: tuple[tuple[str, Any], ...] = field(
        default=(), kw_only=True, compare=False, repr=False
    )
    """The name and value of each cell or key of the row that has no role in the pair."""
    question: str | None = field(default=None, kw_only=True, compare=False, repr=False)
    """What the target answers. Only read for checking."""
    premise: Any = field(default=None, kw_only=True, compare=False, repr=False)
    """The source's passages or JSON value, if it is one of those. Only read for checking."""

    def links(self, kind: LinkKind = "sure") -> frozenset[Link]:
        sure = self.sure or frozenset()
        return sure | self.possible if kind == "possible" else sure
