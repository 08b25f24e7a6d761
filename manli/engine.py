"""The work behind an Aligner, on texts that are already parsed."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from manli.alignment import Alignment
from manli.candidates import Candidates, Pair
from manli.columns import Block
from manli.confidence import confidence_inputs, confidences
from manli.decoders.exact import ExactDecoder
from manli.decoders.problem import Decoder, Decoding, Problem
from manli.pipeline import Pipeline
from manli.program import Row, Rows
from manli.results import build_alignment
from manli.steering import Demand, Demands, smallest_conflict
from manli.weights import Weights


@dataclass(frozen=True)
class Scored:
    problem: Problem
    blocks: list[Block]
    demands: Demands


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
        demands = Demands(pair, require, forbid)
        candidates = self.pipeline.candidates(pair, demands.boxes())
        blocks = self.pipeline.blocks(candidates)
        scores = self.weights.scores(blocks, len(candidates))
        return Scored(Problem(candidates, scores, self._rows(candidates, demands)), blocks, demands)

    def align(self, scored: Scored, *, explain: bool = False) -> Alignment:
        decoding = (self.exact if scored.demands else self.decoder)(scored.problem)
        if decoding is None:
            raise smallest_conflict(scored.problem, self.exact)
        return self._alignment(scored, decoding, explain, self.min_confidence)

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
