"""The one road from parsed pairs to their scored candidates, which training shares.

`describe_pairs` takes a batch through each stage in turn, which keeps that stage's code and weights
in the processor's cache. A pair that fails goes on as its error.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import prod
from typing import Any, TypeVar

import numpy as np

from manli.core.candidates import Candidates
from manli.core.columns import FeatureBlock
from manli.core.geometry import PhrasePair, box_of, is_gapped
from manli.core.joint import JointColumns
from manli.core.pair import Pair
from manli.core.program import Rows
from manli.core.weights import Weights
from manli.decoders.demands import Demand, Demands
from manli.decoders.problem import Problem
from manli.errors import ConflictError, InputError, ManliError, SolverError
from manli.features.seeds import likely_links, phrases_around
from manli.pipeline import outputs
from manli.pipeline.assembly import Pipeline
from manli.pipeline.blanks import with_blanks, without_blanks

Value = TypeVar("Value")

FULL_GRID_TOKEN_PAIRS = 40_000
"""Past this, phrases are candidates only around likely links."""


@dataclass(frozen=True)
class Description:
    """All that is known of a pair before any weight is applied."""

    candidates: Candidates
    blocks: list[FeatureBlock]
    joint_blocks: list[JointColumns]
    rows: Rows
    link_scores: np.ndarray | None
    demands: Demands
    respelled: Sequence[PhrasePair] = ()
    """Matches of one date or number in two spellings."""


def describe_pairs(
    pipeline: Pipeline,
    pairs: Sequence[Pair | ManliError],
    require: Iterable[Demand] = (),
    forbid: Iterable[Demand] = (),
) -> list[Description | ManliError]:
    sound = [pair for pair in pairs if isinstance(pair, Pair)]
    pipeline.language.compare_tokens(sound)
    score_links(pipeline, sound)
    return [attempt(partial(_describe, pipeline, require, forbid), pair) for pair in pairs]


def score_links(pipeline: Pipeline, pairs: Sequence[Pair]) -> None:
    if pipeline.scorer is None:
        return
    waiting = [pair for pair in pairs if pair.link_logits is None]
    visible = list(map(without_blanks, waiting))
    full = [pair for pair in visible if all(pair.shape)]
    found = iter(pipeline.scorer.link_logits(full) if full else ())
    for pair, read in zip(waiting, visible, strict=True):
        logits = next(found) if all(read.shape) else np.zeros((2, *read.shape), np.float32)
        pair.link_logits = with_blanks(logits, pair)


def _describe(
    pipeline: Pipeline, require: Iterable[Demand], forbid: Iterable[Demand], pair: Pair
) -> Description:
    demands = Demands(pair, require, forbid)
    candidates = propose(pipeline, pair, demands.matches(gaps=pipeline.gaps))
    blocks, joint_blocks = compute_features(pipeline, candidates)
    rows = constrain(pipeline, candidates, demands)
    respelled = pipeline.language.respelled(pair) if all(pair.shape) else ()
    link_scores = pipeline.link_scores(pair)
    return Description(candidates, blocks, joint_blocks, rows, link_scores, demands, respelled)


def propose(pipeline: Pipeline, pair: Pair, required: Sequence[PhrasePair] = ()) -> Candidates:
    if not all(pair.shape):
        return Candidates(pair, None, pipeline.max_phrase)
    boxes = [outputs.checked_boxes(proposer, pair) for proposer in pipeline.proposers]
    matches = list(required)
    if pipeline.gaps:
        matches += pipeline.language.gapped_phrase_pairs(pair)
        for proposer in pipeline.proposers:
            if hasattr(proposer, "gapped"):
                matches += outputs.checked_phrase_pairs(proposer, pair)
    if contiguous := [box_of(match) for match in matches if not is_gapped(match)]:
        boxes.append(np.array(contiguous))
    narrow = prod(pair.shape) > FULL_GRID_TOKEN_PAIRS
    if narrow:
        seeds = likely_links(pipeline.language.belief(pair, pipeline.link_scores(pair)))
        boxes.append(phrases_around(seeds, pair.shape, pipeline.max_phrase))
    return Candidates(
        pair,
        np.concatenate(boxes) if boxes else None,
        pipeline.max_phrase,
        grid=1 if narrow else None,
        gapped=filter(is_gapped, matches),
    )


def compute_features(
    pipeline: Pipeline, candidates: Candidates
) -> tuple[list[FeatureBlock], list[JointColumns]]:
    blocks: list[FeatureBlock | JointColumns] = []
    for feature in pipeline.features:
        found = feature(candidates)
        if not isinstance(found, Mapping):
            blocks.extend(found)
        elif found:
            blocks.append(outputs.checked_columns(found, len(candidates)))
    if pipeline.gaps:
        blocks.extend(pipeline.language.gapped_features(candidates))
    return (
        [block for block in blocks if not isinstance(block, JointColumns)],
        [block for block in blocks if isinstance(block, JointColumns)],
    )


def constrain(pipeline: Pipeline, candidates: Candidates, demands: Demands) -> Rows:
    rows = (constraint(candidates) for constraint in pipeline.constraints)
    return outputs.checked_rows(chain(demands.rows(candidates), *rows), len(candidates))


def weigh(description: Description, weights: Weights) -> Problem:
    candidates = description.candidates
    scores = weights.scores(description.blocks, len(candidates))
    terms = weights.joint_terms(description.joint_blocks, prod(candidates.pair.shape))
    return Problem(candidates, scores, description.rows, terms)


def attempt(stage: Callable[[Any], Value], item: Any) -> Value | ManliError:
    """An error of one pair takes that pair's place, and passes through later stages."""
    try:
        return item if isinstance(item, ManliError) else stage(item)
    except (InputError, SolverError, ConflictError) as error:
        return error.with_traceback(None)


def or_raise(outcome: Value | ManliError) -> Value:
    if isinstance(outcome, ManliError):
        raise outcome
    return outcome
