"""The work behind an Aligner, on texts that are already parsed."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from manli.alignment import Alignment
from manli.core.candidates import Candidates, Pair
from manli.core.columns import Block
from manli.core.program import Row, Rows
from manli.core.weights import Weights
from manli.decoders.demands import Demand, Demands, smallest_conflict
from manli.decoders.exact import ExactDecoder
from manli.decoders.problem import Decoder, Decoding, Problem
from manli.features.lexical import lexical_tables, phrase_matches
from manli.features.tables import token_tables
from manli.features.words import pair_words
from manli.pipeline import Pipeline
from manli.pipeline.confidence import confidence_inputs, confidences
from manli.pipeline.results import build_alignment


@dataclass(frozen=True)
class Scored:
    problem: Problem
    blocks: list[Block]
    demands: Demands


def _having(evidence: Callable[[Pair], object], pair: Pair) -> Pair:
    if all(pair.shape):
        pair.once(evidence)
    return pair


@dataclass(frozen=True)
class Engine:
    pipeline: Pipeline
    weights: Weights
    calibration: Mapping[str, float]
    decoder: Decoder
    exact: ExactDecoder
    """Steering and reasons always use it, since they promise exact answers."""
    min_confidence: float

    def score(
        self, pair: Pair, require: Iterable[Demand] = (), forbid: Iterable[Demand] = ()
    ) -> Scored:
        return self._weigh(self._describe(pair, require, forbid))

    def align(self, scored: Scored, *, explain: bool = False) -> Alignment:
        return self._finish(self._decode(scored), explain=explain)

    def stages(self, *, explain: bool) -> list[Callable[[Any], Any]]:
        """`score` and `align` in small steps, from a Pair to its Alignment.

        Taking several pairs through each in turn keeps its code and weights in the CPU's cache.
        """
        evidence = pair_words, phrase_matches, lexical_tables, token_tables
        return [
            *(partial(_having, compute) for compute in (*evidence, self.pipeline.link_scores)),
            self._describe,
            self._weigh,
            self._decode,
            partial(self._finish, explain=explain),
        ]

    def ranked(self, scored: Scored, *, explain: bool = False) -> Iterator[Alignment]:
        """Every alignment, the best first. Distinct sets of edits have distinct links."""
        problem, found = scored.problem, 0
        while decoding := self.exact(problem):
            yield self._alignment(scored, decoding, explain, 0.0)
            found += 1
            chosen = decoding.chosen
            problem = problem.with_rows(Row(f"not alignment {found}", chosen, 1, len(chosen) - 1))
            if not len(chosen):
                return
        if not found:
            raise smallest_conflict(problem, self.exact)

    def _describe(
        self, pair: Pair, require: Iterable[Demand] = (), forbid: Iterable[Demand] = ()
    ) -> tuple[Candidates, list[Block], Demands]:
        demands = Demands(pair, require, forbid)
        candidates = self.pipeline.candidates(pair, demands.boxes())
        return candidates, self.pipeline.blocks(candidates), demands

    def _weigh(self, described: tuple[Candidates, list[Block], Demands]) -> Scored:
        candidates, blocks, demands = described
        scores = self.weights.scores(blocks, len(candidates))
        return Scored(Problem(candidates, scores, self._rows(candidates, demands)), blocks, demands)

    def _decode(self, scored: Scored) -> tuple[Scored, Decoding]:
        decoding = (self.exact if scored.demands else self.decoder)(scored.problem)
        if decoding is None:
            raise smallest_conflict(scored.problem, self.exact)
        return scored, decoding

    def _finish(self, decoded: tuple[Scored, Decoding], *, explain: bool) -> Alignment:
        return self._alignment(*decoded, explain, self.min_confidence)

    def _rows(self, candidates: Candidates, demands: Demands) -> Rows:
        return self.pipeline.rows(candidates, demands.rows(candidates))

    def _alignment(
        self, scored: Scored, decoding: Decoding, explain: bool, min_confidence: float
    ) -> Alignment:
        problem = scored.problem
        link_scores = self.pipeline.link_scores(problem.candidates.pair)
        boxes = decoding.chosen[decoding.chosen >= problem.candidates.gaps]
        shares: list[float] | list[None] = [None] * len(boxes)
        if self.calibration:
            belief = confidences(confidence_inputs(problem, boxes, link_scores), self.calibration)
            if (belief < min_confidence).any():
                kept = self._confident(scored, boxes, belief >= min_confidence)
                decoding = problem.decoding(problem.completed(boxes[kept]), optimal=False)
                belief = belief[kept]
            shares = belief.tolist()
        reasons = partial(self.weights.contributions, scored.blocks) if explain else None
        return build_alignment(problem, decoding, shares, link_scores, reasons)

    def _confident(self, scored: Scored, boxes: np.ndarray, sure: np.ndarray) -> np.ndarray:
        """Which boxes stay. Dropping one can break a row, so the rest are chosen again."""
        everything = scored.problem.candidates
        spans = everything.boxes_of(boxes)
        few = Candidates(everything.pair, spans)
        places = few.find(spans)
        scores = np.zeros(len(few))
        scores[places] = np.where(sure, 1, -len(few))
        unhurried = replace(self.exact, time_limit=None)
        decoding = unhurried(Problem(few, scores, self._rows(few, scored.demands)))
        return np.isin(places, decoding.chosen) if decoding else np.ones(len(boxes), dtype=bool)
