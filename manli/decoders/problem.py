"""What every decoder is given and gives back, and the integer program that it stands for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from manli.core.candidates import Candidates
from manli.core.program import Program, Row, Rows, locate


@dataclass(frozen=True)
class Decoding:
    chosen: np.ndarray
    """Ascending candidates that hold each token once."""
    score: float
    optimal: bool


@dataclass(frozen=True)
class Problem:
    """Choose candidates that hold each token once, obey the rows, and score the most."""

    candidates: Candidates
    scores: np.ndarray
    rows: Rows

    @cached_property
    def gains(self) -> np.ndarray:
        """How much more each candidate scores than deleting and inserting its tokens."""
        return self.scores - self.candidates.token_sums(self.scores[: self.candidates.gaps])

    def with_rows(self, *more: Row) -> "Problem":
        return Problem(self.candidates, self.scores, Rows([*self.rows.rows, *more]))

    def decoding(self, chosen: np.ndarray, *, optimal: bool) -> Decoding:
        return Decoding(chosen, float(self.scores[chosen].sum()), optimal)

    def completed(self, boxes: np.ndarray) -> np.ndarray:
        """Disjoint ascending boxes, after a gap for each token that they leave."""
        free = np.ones(self.candidates.gaps, dtype=bool)
        free[self.candidates.covered_tokens(boxes)[0]] = False
        return np.concatenate([np.flatnonzero(free), boxes])

    def program(self, columns: np.ndarray, objective: np.ndarray) -> Program:
        """The program over ascending candidates, all the gaps among them.

        It has an equation for each token, and then the rows.
        """
        from scipy.sparse import csr_matrix

        gaps, rows = self.candidates.gaps, self.rows
        tokens, owners = self.candidates.covered_tokens(columns[gaps:])
        places, present = locate(columns, rows.columns)
        row_of = np.concatenate([columns[:gaps], tokens, rows.row_of[present] + gaps])
        column_of = np.concatenate([columns[:gaps], owners + gaps, places[present]])
        weights = np.ones(len(row_of))
        weights[gaps + len(tokens) :] = rows.weights[present]
        # Sorted here, since SciPy's conversions take longer than solving a usual program.
        order = row_of.argsort(kind="stable")
        height = gaps + len(rows)
        starts = row_of[order].searchsorted(np.arange(height + 1)).astype(np.int32)
        matrix = csr_matrix(
            (weights[order], column_of[order].astype(np.int32), starts), (height, len(columns))
        )
        matrix.sum_duplicates()
        lower, upper = np.ones((2, height))
        lower[gaps:], upper[gaps:] = -np.inf, rows.at_most
        return Program(objective[columns], matrix, lower, upper)

    def whole_program(self) -> Program:
        """The textbook program, with a column for every candidate."""
        return self.program(np.arange(len(self.candidates)), self.scores)


class Decoder(Protocol):
    def __call__(self, problem: Problem) -> Decoding | None:
        """None means that no alignment obeys the rows."""
