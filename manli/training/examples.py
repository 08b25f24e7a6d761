"""Training examples: a pair's features, computed once, and the alignment to learn from."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from manli.alignment import Link
from manli.core.candidates import Candidates, Pair
from manli.core.weights import Weights
from manli.decoders.exact import ExactDecoder
from manli.decoders.problem import Problem
from manli.errors import ConflictError, InputError
from manli.formats.records import Record
from manli.parsing import Parser
from manli.pipeline import Pipeline
from manli.pipeline.stages import Description, describe_pairs, or_raise, weigh
from manli.solvers.ortools_solver import OrToolsSolver
from manli.training.settings import Settings

_DECODER = ExactDecoder(OrToolsSolver())
_LEAST_LINKS = 20


@dataclass(frozen=True)
class Example:
    description: Description
    gold: np.ndarray
    """(source tokens, target tokens) of booleans."""
    oracle: np.ndarray
    """The valid alignment with the fewest wrong and missing links."""

    @property
    def candidates(self) -> Candidates:
        return self.description.candidates

    def problem(self, weights: Weights) -> Problem:
        return weigh(self.description, weights)

    def costs(self, settings: Settings) -> np.ndarray:
        """Summed over an alignment: the cost of its wrong and missing links, less a constant."""
        costs = self.candidates.link_sums(np.where(self.gold, -settings.miss_cost, 1.0))
        if settings.vague:
            costs = np.minimum(costs / max(self.gold.sum(), _LEAST_LINKS), 1)
        return settings.margin * costs

    def table(self, chosen: np.ndarray) -> np.ndarray:
        """An alignment's links, in the form of `gold`."""
        return self.candidates.link_table(chosen)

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
    sides = (
        parser.tokenize(record.source),
        parser.for_target.tokenize(record.target),
    )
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
    description = or_raise(describe_pairs(pipeline, [pair])[0])
    candidates = description.candidates
    # Among equally good alignments, prefer the one with fewer links.
    merits = candidates.link_sums(2.0 * gold - 1 - 1 / (gold.sum() + 100))
    oracle = decode(Problem(candidates, merits, description.rows))
    candidates.forget()
    return Example(description, gold, oracle)


def decode(problem: Problem) -> np.ndarray:
    if (decoding := _DECODER(problem)) is None:
        raise ConflictError("no alignment of this pair meets the constraints")
    return decoding.chosen
