"""Exact word and phrase alignment between two English texts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from manli.alignment import Alignment, Edit
from manli.errors import ManliError
from manli.limits import Limits

if TYPE_CHECKING:
    from manli.aligner import Aligner
    from manli.differences import diff

__version__ = "0.1.0"
__all__ = ["Aligner", "Alignment", "Edit", "Limits", "ManliError", "diff"]

# Imported on demand, so that `--help` loads no numerical library.
_HOMES = {"Aligner": "manli.aligner", "diff": "manli.differences"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'manli' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def _notebook_html(alignment: Alignment) -> str:
    return import_module("manli.report").notebook_html(alignment)


# A notebook asks the alignment itself, which knows nothing of the reports above it.
Alignment._repr_html_ = _notebook_html  # type: ignore[attr-defined]
