"""Exact word and phrase alignment between two English texts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from manli.aligner import Aligner
    from manli.alignment import Alignment
    from manli.edits import Edit
    from manli.errors import ManliError
    from manli.limits import Limits

__version__ = "0.1.0"
__all__ = ["Aligner", "Alignment", "Edit", "Limits", "ManliError"]

_HOMES = {
    "Aligner": "aligner",
    "Alignment": "alignment",
    "Edit": "edits",
    "Limits": "limits",
    "ManliError": "errors",
}


def __getattr__(name: str) -> Any:
    # Imported on demand, so that `--help` loads no numerical library.
    if name not in _HOMES:
        raise AttributeError(f"module 'manli' has no attribute {name!r}")
    return getattr(import_module(f"manli.{_HOMES[name]}"), name)
