"""Training examples: a pair's features, computed once, and the alignment to learn from."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from manli.candidates import Candidates, Pair
from manli.columns import Block
from manli.decoders.exact import ExactDecoder
from manli.decoders.problem import Problem
from manli.edits import Link
from manli.errors import ConflictError, InputError
from manli.pipeline import Pipeline
from manli.program import Rows
from manli.solvers.ortools_solver import OrToolsSolver

_DECODER = ExactDecoder(OrToolsSolver())


@dataclass(frozen=True)
class Example:
    candidates: Candidates
    blocks: list[Block]
    rows: Rows
    link_scores: np.ndarray | None
    gold: np.ndarray
    """(source tokens, target tokens) of booleans."""
    oracle: np.ndarray
    """The valid alignment with the fewest wrong and missing links."""

    def decode(self, scores: np.ndarray) -> np.ndarray:
        return _decode(Problem(self.candidates, scores, self.rows))

    def costs(self) -> np.ndarray:
        """Summed over an alignment: its wrong and missing links, less a constant."""
        return self.candidates.link_sums(1.0 - 2.0 * self.gold)

    def table(self, chosen: np.ndarray) -> np.ndarray:
        """An alignment's links, in the form of `gold`."""
        table = np.zeros_like(self.gold)
        for top, bottom, left, right in self.candidates.spans_of(chosen).tolist():
            table[top:bottom, left:right] = True
        return table

    @property
    def is_expressible(self) -> bool:
        return bool((self.table(self.oracle) == self.gold).all())


def make_example(pipeline: Pipeline, pair: Pair, links: Iterable[Link]) -> Example:
    gold = np.zeros(pair.shape, dtype=bool)
    for i, j in links:
        if not (0 <= i < pair.shape[0] and 0 <= j < pair.shape[1]):
            raise InputError(
                f"the link {i}-{j} is outside the {len(gold)} by {pair.shape[1]} tokens"
            )
        gold[i, j] = True
    candidates = pipeline.candidates(pair)
    blocks, rows = pipeline.blocks(candidates), pipeline.rows(candidates)
    # Among equally good alignments, prefer the one with fewer links.
    merits = candidates.link_sums(2.0 * gold - 1 - 1 / (gold.sum() + 100))
    oracle = _decode(Problem(candidates, merits, rows))
    link_scores = pipeline.link_scores(pair)
    candidates.forget()
    return Example(candidates, blocks, rows, link_scores, gold, oracle)


def _decode(problem: Problem) -> np.ndarray:
    if (decoding := _DECODER(problem)) is None:
        raise ConflictError("no alignment of this pair meets the constraints")
    return decoding.chosen
