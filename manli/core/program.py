"""Linear rows and 0/1 programs, as plain data that every solver and decoder shares."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

import numpy as np

from manli.errors import UsageError

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

TOLERANCE = 1e-6


class Row(NamedTuple):
    """``sum(weight * x[column]) <= at_most``, where x is 1 for a candidate in the alignment."""

    name: str
    columns: Sequence[int] | np.ndarray
    weights: float | Sequence[float] | np.ndarray = 1.0
    """One for each column, or one for all."""
    at_most: float = 0.0


class Rows:
    """Many rows as parallel arrays, with one entry for each term."""

    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.rows = list(rows)
        counts = [len(row.columns) for row in self.rows]
        self.row_of = np.arange(len(counts)).repeat(counts)
        self.columns = np.fromiter(chain(*(row.columns for row in self.rows)), np.intp, sum(counts))
        self.weights = np.fromiter(chain(*map(_weights, self.rows)), float, sum(counts))
        self.at_most = np.array([row.at_most for row in self.rows], dtype=float)

    def __len__(self) -> int:
        return len(self.rows)

    def broken(self, chosen: np.ndarray) -> np.ndarray:
        """The rows that an alignment of these ascending candidates breaks."""
        _, used = locate(chosen, self.columns)
        totals = np.bincount(self.row_of, self.weights * used, len(self))
        return np.flatnonzero(totals > self.at_most + TOLERANCE)


def _weights(row: Row) -> Iterable[float]:
    if isinstance(row.weights, int | float | np.generic):
        return [float(row.weights)] * len(row.columns)
    if len(row.weights) != len(row.columns):
        raise UsageError(f"the row {row.name!r} needs one weight, or one for each of its columns")
    return row.weights


def locate(ascending: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each wanted value stands in `ascending`, and whether it is really there."""
    if not len(ascending):
        return np.zeros(len(wanted), dtype=np.intp), np.zeros(len(wanted), dtype=bool)
    places = ascending[:-1].searchsorted(wanted)
    return places, ascending[places] == wanted


@dataclass(frozen=True)
class Program:
    """Maximise ``objective @ x`` over x of 0s and 1s, with ``lower <= matrix @ x <= upper``.

    Each row is an equation or has a `lower` of minus infinity.
    """

    objective: np.ndarray
    matrix: "csr_matrix"
    lower: np.ndarray
    upper: np.ndarray


Status = Literal["optimal", "stopped", "infeasible"]


@dataclass(frozen=True)
class Solution:
    status: Status
    """"optimal" and "infeasible" are proved. "stopped" may still come with values."""
    values: np.ndarray | None = None
    duals: np.ndarray | None = None
    """For a relaxation: how much the objective would gain from each row's bound rising by 1."""


class Solver(Protocol):
    """A solver may also have `relax`, with the same arguments, which solves over all x >= 0.

    Its duals let the decoder leave out nearly all columns and still prove the optimum.
    """

    def solve(self, program: Program, seconds: float | None) -> Solution: ...
