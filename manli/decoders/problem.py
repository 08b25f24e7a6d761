"""What every decoder is given and gives back, and the integer program that it stands for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from manli.core.candidates import Candidates
from manli.core.joint import NO_TERMS, JointTerms
from manli.core.program import Program, Row, Rows, locate

_Entries = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Of a sparse matrix: the rows, the columns and the weights."""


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
    terms: JointTerms = NO_TERMS

    @cached_property
    def gains(self) -> np.ndarray:
        """How much more each candidate scores than deleting and inserting its tokens."""
        return self.scores - self.candidates.token_sums(self.scores[: self.candidates.indels])

    def with_rows(self, *more: Row) -> "Problem":
        return replace(self, rows=Rows([*self.rows.rows, *more]))

    def joint_score(self, chosen: np.ndarray) -> float:
        if not self.terms:
            return 0.0
        return float(self.terms.scores[self.terms.active(self.candidates.link_table(chosen))].sum())

    def edit_scores(self, chosen: np.ndarray) -> np.ndarray:
        """Each chosen candidate's score, with half of a joint term for each link that it makes."""
        scores = self.scores[chosen]
        if self.terms:
            matches = self.candidates.matches_in(chosen)
            links, owners = self.candidates.links_of(matches)
            halves = self.terms.halves(self.terms.active(self.candidates.link_table(chosen)))
            np.add.at(scores, owners + len(chosen) - len(matches), halves[links])
        return scores

    def decoding(self, chosen: np.ndarray, *, optimal: bool) -> Decoding:
        score = float(self.scores[chosen].sum()) + self.joint_score(chosen)
        return Decoding(chosen, score, optimal)

    def completed(self, matches: np.ndarray) -> np.ndarray:
        """Disjoint ascending matches, after an indel for each token that they leave."""
        free = np.ones(self.candidates.indels, dtype=bool)
        free[self.candidates.covered_tokens(matches)[0]] = False
        return np.concatenate([np.flatnonzero(free), matches])

    def program(self, columns: np.ndarray, objective: np.ndarray) -> Program:
        """The program over ascending candidates, all the indels among them, and the joint terms.

        It has an equation for each token, then the rows, then the terms' ties.
        """
        from scipy.sparse import csr_matrix

        indels, rows = self.candidates.indels, self.rows
        tokens, owners = self.candidates.covered_tokens(columns[indels:])
        places, present = locate(columns, rows.columns)
        entries = [
            (columns[:indels], columns[:indels], np.ones(indels)),
            (tokens, owners + indels, np.ones(len(tokens))),
            (rows.row_of[present] + indels, places[present], rows.weights[present]),
        ]
        upper = np.concatenate([np.ones(indels), rows.at_most])
        if self.terms:
            entries += self._tie_entries(columns, len(upper))
            upper = np.concatenate([upper, self.terms.ties.at_most])
        row_of, column_of, weights = map(np.concatenate, zip(*entries, strict=True))
        # Sorted here, since SciPy's conversions take longer than solving a usual program.
        order = row_of.argsort(kind="stable")
        starts = row_of[order].searchsorted(np.arange(len(upper) + 1)).astype(np.int32)
        shape = len(upper), len(columns) + len(self.terms)
        matrix = csr_matrix((weights[order], column_of[order].astype(np.int32), starts), shape)
        matrix.sum_duplicates()
        lower = np.where(np.arange(len(upper)) < indels, 1, -np.inf)
        return Program(np.append(objective[columns], self.terms.scores), matrix, lower, upper)

    def _tie_entries(self, columns: np.ndarray, first_row: int) -> list[_Entries]:
        """A link's y is no variable of its own: it is the sum of the matches that make the link."""
        from scipy.sparse import csr_matrix

        indels, ties = self.candidates.indels, self.terms.ties
        links, owners = self.candidates.links_of(columns[indels:])
        shape = self.terms.token_pairs, len(columns)
        makers = csr_matrix((np.ones(len(links)), (links, owners + indels)), shape)
        entries = []
        for part, first_column in ((ties.of_links @ makers, 0), (ties.of_terms, len(columns))):
            rows = np.arange(part.shape[0]).repeat(np.diff(part.indptr))
            entries.append((first_row + rows, first_column + part.indices, part.data))
        return entries

    def whole_program(self) -> Program:
        """The textbook program, with a column for every candidate."""
        return self.program(np.arange(len(self.candidates)), self.scores)


class Decoder(Protocol):
    def __call__(self, problem: Problem) -> Decoding | None:
        """None means that no alignment obeys the rows."""
