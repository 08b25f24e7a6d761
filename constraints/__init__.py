"""Constraints: functions from the candidates to named rows that every alignment must obey."""

from manli.constraints.syntax import lineage, modifier
from manli.core.program import Row

__all__ = ["Row", "lineage", "modifier"]
