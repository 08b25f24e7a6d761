"""An edit: one step of an alignment."""

from dataclasses import dataclass
from typing import Literal

from manli.text import Span

Link = tuple[int, int]
"""A source token and a target token, both counted from 0."""

EditType = Literal["EQ", "SUB", "DEL", "INS"]


@dataclass(frozen=True)
class Edit:
    """Two aligned phrases (EQ, SUB), or a token left out (DEL) or added (INS)."""

    type: EditType
    source: Span | None
    target: Span | None
    source_chars: Span | None
    target_chars: Span | None
    score: float
    confidence: float | None = None
    """For EQ and SUB: the expected share of its links that are right."""
    reasons: tuple[tuple[str, float], ...] = ()
    """When asked for: each feature's name and part of the score, the largest first."""

    def __reduce__(self) -> tuple[object, ...]:
        # Workers send many, and the default way is several times slower.
        return Edit, tuple(vars(self).values())

    @property
    def links(self) -> list[Link]:
        if self.source is None or self.target is None:
            return []
        return [(i, j) for i in range(*self.source) for j in range(*self.target)]
