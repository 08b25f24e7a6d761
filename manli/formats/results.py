"""An alignment as a row to write."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from manli.alignment import Alignment, Edit
from manli.formats.records import Record


@dataclass(frozen=True)
class Result(Record):
    """A record whose tokens and links are those of its alignment."""

    alignment: Alignment = field(kw_only=True)
    given: Record = field(kw_only=True)
    """The pair as it was read, with its gold links if it had any."""
    absences: Sequence[Any] | None = None
    """When asked for: the links that were nearly made, each with its reason."""

    @staticmethod
    def of(given: Record, alignment: Alignment, absences: Sequence[Any] | None = None) -> "Result":
        return Result(
            given.id,
            alignment.source,
            alignment.target,
            sure=frozenset(alignment.links),
            label=given.label,
            place=given.place,
            columns=given.columns,
            alignment=alignment,
            given=given,
            absences=absences,
        )

    def details(self) -> dict[str, Any]:
        """What JSON Lines holds beside the record."""
        found = {
            "score": _rounded(self.alignment.score),
            "optimal": bool(self.alignment.optimal),
            "edits": [_edit(edit) for edit in self.alignment.edits],
            "changes": [change.to_dict() for change in self.alignment.changes],
        }
        if self.absences is not None:
            found["absent_links"] = [
                {"link": absence.link, "reason": absence.reason, "message": str(absence)}
                for absence in self.absences
            ]
        return found


def _edit(edit: Edit) -> dict[str, Any]:
    found: dict[str, Any] = {
        "type": edit.type,
        "source": edit.source,
        "target": edit.target,
        "source_chars": edit.source_chars,
        "target_chars": edit.target_chars,
        "score": _rounded(edit.score),
    }
    if edit.is_gapped:
        found |= {"source_parts": edit.source_parts, "target_parts": edit.target_parts}
    if edit.relation is not None:
        found["relation"] = edit.relation
    if edit.confidence is not None:
        found["confidence"] = _rounded(edit.confidence)
    if edit.reasons:
        found["reasons"] = {name: _rounded(value) for name, value in edit.reasons}
    return found


def _rounded(number: float) -> float:
    # Fine enough that the edits' scores still add up to the alignment's.
    return round(float(number), 9) + 0.0
