"""An account: each edit, with what accounts for it."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from manli.accounting.pairing import Gap
from manli.accounting.units import Unit, around
from manli.text import Span

Standing = Literal["letters", "fact", "likely", "doubtful", "finding"]
"""The first two settle an edit. A judge must find the third likely, and be sure of the fourth."""


@dataclass(frozen=True)
class Entry:
    source_chars: Span | None
    target_chars: Span | None
    by: Literal["letters", "fact", "judge"] | None
    """None for a finding."""
    reason: str = ""
    """What kind of finding it is."""
    probability: float | None = None
    """The judge's, if it was asked."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "source_chars": self.source_chars and list(self.source_chars),
            "target_chars": self.target_chars and list(self.target_chars),
            "by": self.by,
            "reason": self.reason or None,
            "probability": self.probability and round(self.probability, 6),
        }


@dataclass(frozen=True)
class Account:
    entries: tuple[Entry, ...]

    @property
    def reasons(self) -> tuple[str, ...]:
        """There are none if every edit is accounted for."""
        return tuple(dict.fromkeys(entry.reason for entry in self.entries if entry.by is None))


class Item(NamedTuple):
    """An edit as the rules leave it, before any judge is asked."""

    old: list[Unit]
    new: list[Unit]
    standing: Standing
    reason: str = "content"
    """What it is called if it is not accounted for."""
    gap: Gap | None = None
    """Given if the edit can be shown to a judge alone."""

    @property
    def is_open(self) -> bool:
        return self.standing in ("likely", "doubtful")

    def entry(self, is_excused: bool = False, probability: float | None = None) -> Entry:
        sides = around(self.old), around(self.new)
        if self.standing in ("letters", "fact"):
            return Entry(*sides, self.standing)  # type: ignore[arg-type]
        if self.is_open and is_excused:
            return Entry(*sides, "judge", "", probability)
        return Entry(*sides, None, self.reason, probability if self.is_open else None)
