"""What a feature or a proposer may need from the model that uses it."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from manli.alignment import LinkKind

Value = TypeVar("Value")

Part = Mapping[str, bytes]
"""The files of one sub-folder of a model, such as its scorer, by name."""


@dataclass(frozen=True)
class Resources:
    """Handed to the ``from_resources`` class method of a feature or a proposer."""

    parts: Mapping[str, Part] = field(default_factory=dict)
    links: LinkKind = "sure"
    encoder: str | None = None
    """A folder with the base encoder, when the user names one."""
    gpu: bool = False
    """Whether networks should run on a GPU."""
    _built: dict[Hashable, Any] = field(default_factory=dict, repr=False, compare=False)

    def once(self, build: Callable[["Resources"], Value]) -> Value:
        """Return ``build(self)``, running it only the first time, so that plugins share it."""
        if build not in self._built:
            self._built[build] = build(self)
        return self._built[build]
