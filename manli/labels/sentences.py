"""What every format of labels is read into, and written from."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from manli.formats.rows import RowError
from manli.text import Span, Tokens

Status = Literal["placed", "doubtful", "withheld", "unplaced"]


class Label(NamedTuple):
    chars: Span
    name: Any
    layer: str
    """A column of tags, a key or a span group. Each layer is placed by itself."""
    given: Any = None
    """The span as its format has it."""


@dataclass(frozen=True)
class Sentence:
    """A labelled text or a translation. It may be longer than its name says."""

    text: str | Tokens
    place: str
    labels: tuple[Label, ...] = ()
    given: Any = None
    """The sentence as its format has it, for the writer."""


SentenceOrError = Sentence | RowError
PairOrError = tuple[Sentence, Sentence] | RowError


@dataclass(frozen=True)
class Placement:
    """What became of one label. Ranges count code points."""

    label: Any
    layer: str
    status: Status
    """``withheld`` is for a place whose confidence is below the minimum that was asked for."""
    source_text: str
    source_chars: Span
    target_text: str | None = None
    target_chars: Span | None = None
    confidence: float | None = None

    @property
    def is_written(self) -> bool:
        return self.status in ("placed", "doubtful")


@dataclass(frozen=True)
class Projected:
    source: Sentence
    target: Sentence
    tokens: Tokens
    """The target's."""
    placements: tuple[Placement, ...]
    """One for each of the source's labels."""

    def written(self, layer: str) -> list[tuple[Span, Label]]:
        """The labels of a layer that the target gets, each with its code points there, in order."""
        found = [
            (each.target_chars, label)
            for label, each in zip(self.source.labels, self.placements, strict=True)
            if label.layer == layer and each.is_written and each.target_chars
        ]
        return sorted(found, key=lambda item: item[0])


ProjectedOrError = Projected | RowError
