"""The methods that an Alignment gets from above, since a result imports nothing derived from it.

Each imports its work when it is first called, so that `--help` loads no numerical library.
"""

from collections.abc import Iterable
from typing import Any

from manli.alignment import Alignment, Change, ProjectedSpans, ProjectedTags, Side


def changes(self: Alignment) -> tuple[Change, ...]:
    """The differences as an editor would mark them, in the source's order."""
    from manli.derived.changes import find_changes

    return find_changes(self.source, self.target, self.links)


def project_spans(
    self: Alignment,
    spans: Iterable[tuple[int, int, Any]],
    *,
    side: Side = "source",
    chars: bool = False,
) -> ProjectedSpans:
    """Carry (start, end, label) spans to the other text, and say which found no place."""
    from manli.derived.projection import Projector

    return Projector.along(self, side).spans(spans, chars=chars)


def project_tags(self: Alignment, tags: Iterable[str], *, side: Side = "source") -> ProjectedTags:
    """Carry tags such as B-PER, one for each token of the text `side`, to the other text."""
    from manli.derived.projection import Projector

    return Projector.along(self, side).tags(tags)


def to_records(self: Alignment, of: str = "edits") -> list[dict[str, Any]]:
    """Flat dicts for ``pandas.DataFrame``: one for each of the edits, changes or links."""
    from manli.derived.records import alignment_records

    return alignment_records(self, of)


def attach_methods() -> None:
    Alignment.changes = property(changes)  # type: ignore[assignment, method-assign]
    for method in (project_spans, project_tags, to_records):
        setattr(Alignment, method.__name__, method)
