"""Exact word and phrase alignment between two related texts."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from manli.alignment import Alignment, Edit
from manli.errors import ManliError
from manli.limits import Limits

if TYPE_CHECKING:
    from manli.aligner import Aligner
    from manli.checking.asserting import assert_supported
    from manli.differences import diff
    from manli.labels import project_doc

__version__ = "0.1.0"
__all__ = [
    "Aligner",
    "Alignment",
    "Edit",
    "Limits",
    "ManliError",
    "assert_supported",
    "diff",
    "project_doc",
]

# Imported on demand, so that `--help` loads no numerical library.
_HOMES = {
    "Aligner": "manli.aligner",
    "assert_supported": "manli.checking.asserting",
    "diff": "manli.differences",
    "project_doc": "manli.labels",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'manli' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def _notebook_html(alignment: Alignment) -> str:
    return import_module("manli.report").notebook_html(alignment)


# A notebook asks the alignment itself, which knows nothing of the reports above it.
Alignment._repr_html_ = _notebook_html  # type: ignore[attr-defined]
# Nor does it import what is derived from it.
import_module("manli.derived.methods").attach_methods()
