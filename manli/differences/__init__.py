"""What changed between two documents, and whether the meaning changed with it."""

from typing import TYPE_CHECKING, Any

from manli.differences.blocks import Block, Diff
from manli.differences.comparing import diff

if TYPE_CHECKING:
    from manli.differences.tracked import write_redline

__all__ = ["Block", "Diff", "diff", "write_redline"]


def __getattr__(name: str) -> Any:
    if name != "write_redline":
        raise AttributeError(f"module 'manli.differences' has no attribute {name!r}")
    # Only a redline needs the libraries for Word files.
    from manli.differences.tracked import write_redline

    return write_redline
