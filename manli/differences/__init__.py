"""What changed between two documents, and whether the meaning changed with it."""

from manli.differences.comparing import diff

__all__ = ["diff"]
