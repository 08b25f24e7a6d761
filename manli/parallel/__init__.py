"""Spreading work over processes or a Dask cluster, with the results in order."""

from manli.parallel.stream import ordered_map
from manli.parallel.workers import Workers

__all__ = ["Workers", "ordered_map"]
