"""Training examples: a pair's features, computed once, and the alignment to learn from."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from manli.alignment import Link
from manli.core.candidates import Candidates, Pair
from manli.core.columns import Block
from manli.core.program import Rows
from manli.decoders.exact import ExactDecoder
from manli.decoders.problem import Problem
from manli.errors import ConflictError, InputError
from manli.formats.records import Record
from manli.parsing import Parser
from manli.pipeline import Pipeline
from manli.solvers.ortools_solver import OrToolsSolver
from manli.training.settings import Settings

_DECODER = ExactDecoder(OrToolsSolver())
_LEAST_LINKS = 20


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

    def costs(self, settings: Settings) -> np.ndarray:
        """Summed over an alignment: the cost of its wrong and missing links, less a constant."""
        costs = self.candidates.link_sums(np.where(self.gold, -settings.miss_cost, 1.0))
        if settings.vague:
            costs = np.minimum(costs / max(self.gold.sum(), _LEAST_LINKS), 1)
        return settings.margin * costs

    def table(self, chosen: np.ndarray) -> np.ndarray:
        """An alignment's links, in the form of `gold`."""
        table = np.zeros_like(self.gold)
        for top, bottom, left, right in self.candidates.spans_of(chosen).tolist():
            table[top:bottom, left:right] = True
        return table

    @property
    def is_expressible(self) -> bool:
        return bool((self.table(self.oracle) == self.gold).all())


@contextmanager
def naming(record: Record) -> Iterator[None]:
    """Put the record's place before the message of an error."""
    try:
        yield
    except (InputError, ConflictError) as error:
        raise type(error)(f"{record.place or f'pair {record.id}'}: {error}") from None


def pair_of(record: Record, parser: Parser) -> Pair:
    if record.sure is None:
        raise InputError("this pair has no gold links to learn from")
    sides = parser.tokenize(record.source), parser.tokenize(record.target)
    parser.limits.check_pair(*map(len, sides))
    return Pair(*parser.parse_many(sides))


def gold_table(pair: Pair, links: Iterable[Link]) -> np.ndarray:
    gold = np.zeros(pair.shape, dtype=bool)
    for i, j in links:
        if not (0 <= i < pair.shape[0] and 0 <= j < pair.shape[1]):
            raise InputError(
                f"the link {i}-{j} is outside the {len(gold)} by {pair.shape[1]} tokens"
            )
        gold[i, j] = True
    return gold


def make_example(pipeline: Pipeline, pair: Pair, links: Iterable[Link]) -> Example:
    gold = gold_table(pair, links)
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
