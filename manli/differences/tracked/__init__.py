"""A diff as a Word file with tracked changes."""

from manli.differences.tracked.writing import write_redline

__all__ = ["write_redline"]
