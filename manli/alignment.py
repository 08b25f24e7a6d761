"""The result of aligning two texts, and the plain data that its methods give."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from manli._util import arguments
from manli.errors import UsageError
from manli.text import Span, Text, tokens_in

if TYPE_CHECKING:
    import nltk.translate
    import numpy as np

Link = tuple[int, int]
"""A source token and a target token, both counted from 0."""

LinkKind = Literal["sure", "possible"]
EditType = Literal["EQ", "SUB", "DEL", "INS"]
ChangeKind = Literal["inserted", "deleted", "replaced", "moved"]
Side = Literal["source", "target"]


@dataclass(frozen=True)
class Edit:
    """Two aligned phrases (EQ, SUB), or a token left out (DEL) or added (INS).

    A gapped phrase, such as "turn ... down", has several parts. `source` and `target` are then the
    smallest ranges around the parts, and the tokens in between belong to other edits.
    """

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
    source_parts: tuple[Span, ...] = ()
    """Ascending ranges that do not touch: one for a contiguous phrase, none for an absent one."""
    target_parts: tuple[Span, ...] = ()
    relation: str | None = None
    """When asked for, of EQ and SUB: what the target phrase is to the source phrase."""

    def __post_init__(self) -> None:
        if self.source and not self.source_parts:
            object.__setattr__(self, "source_parts", (self.source,))
        if self.target and not self.target_parts:
            object.__setattr__(self, "target_parts", (self.target,))

    def __reduce__(self) -> tuple[object, ...]:
        # Workers send many, and the default way is several times slower.
        return Edit, tuple(vars(self).values())

    @property
    def links(self) -> list[Link]:
        return list(product(tokens_in(self.source_parts), tokens_in(self.target_parts)))

    @property
    def is_gapped(self) -> bool:
        return len(self.source_parts) > 1 or len(self.target_parts) > 1


@dataclass(frozen=True)
class Change:
    """One difference, in tokens and in code points. An empty range is a place between tokens.

    ``moved`` only says that tokens changed place. What changed inside them is listed too.
    """

    kind: ChangeKind
    source: Span
    target: Span
    source_chars: Span
    target_chars: Span

    def to_dict(self) -> dict[str, Any]:
        return {name: v if name == "kind" else list(v) for name, v in vars(self).items()}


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


@dataclass(frozen=True, repr=False)
class Alignment:
    """Edits that hold every token of both texts exactly once."""

    source: Text
    target: Text
    edits: tuple[Edit, ...]
    score: float
    optimal: bool
    """Whether it was proved that no alignment of the model's candidates scores higher."""
    link_scores: "np.ndarray | None" = field(default=None, compare=False)
    """(source tokens, target tokens) probabilities from the link scorer, if the model has one."""

    @property
    def links(self) -> list[Link]:
        matches = (edit for edit in self.edits if edit.source and edit.target)
        return sorted(link for edit in matches for link in edit.links)

    def project(self, span: Span, *, side: Side = "source", chars: bool = False) -> Span | None:
        """The smallest span of the other text that holds all that `span` is linked to.

        None means no match. `span` lies in the text `side`. Both spans count tokens, or code
        points when `chars` is true.
        """
        here, there, links = self._seen_from(side)
        chars = arguments.flag("chars", chars)
        start, end = arguments.span("span", span)
        size, unit = (len(here.string), "characters") if chars else (len(here), "tokens")
        if not 0 <= start < end <= size:
            raise UsageError(f"the span {start}:{end} is empty or outside the {size} {side} {unit}")
        inside = set(range(start, end))
        if chars:
            inside = {k for k, (a, b) in enumerate(here.offsets) if a < end and start < b}
        reached = [other for token, other in links if token in inside]
        if not reached:
            return None
        found = min(reached), max(reached) + 1
        return there.chars(found) if chars else found

    def _seen_from(self, side: str) -> tuple[Text, Text, list[Link]]:
        if arguments.one_of("side", side, ("source", "target")) == "source":
            return self.source, self.target, self.links
        return self.target, self.source, [(j, i) for i, j in self.links]

    def to_nltk(self) -> "nltk.translate.Alignment":
        from nltk.translate import Alignment as NltkAlignment

        return NltkAlignment(self.links)

    def __repr__(self) -> str:
        links = " ".join(f"{i}-{j}" for i, j in self.links)
        return f"<Alignment {links or 'without links'}, score {self.score:.2f}>"

    if TYPE_CHECKING:
        # What is derived from an alignment lies above it: `derived/methods.py` attaches these.

        @property
        def changes(self) -> tuple[Change, ...]: ...

        def project_spans(
            self,
            spans: Iterable[tuple[int, int, Any]],
            *,
            side: Side = "source",
            chars: bool = False,
        ) -> ProjectedSpans: ...

        def project_tags(self, tags: Iterable[str], *, side: Side = "source") -> ProjectedTags: ...

        def to_records(
            self, of: Literal["edits", "changes", "links"] = "edits"
        ) -> list[dict[str, Any]]: ...
