"""The last stages: from a decoder's chosen candidates to the objects that users see."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from manli.alignment import Alignment, Edit
from manli.core.candidates import Candidates
from manli.core.geometry import hull
from manli.core.pair import Pair
from manli.decoders.exact import ExactDecoder
from manli.decoders.problem import Decoding, Problem
from manli.pipeline.assembly import Pipeline
from manli.pipeline.confidence import STATED_INPUTS, are_equal, confidence_inputs, confidences
from manli.pipeline.order import Ordering
from manli.pipeline.stages import Description, constrain
from manli.text import tokens_in

Reasons = tuple[tuple[str, float], ...]
RelationLabeller = Callable[[Pair, list[tuple[list[int], list[int]]]], Sequence[str]]


@dataclass(frozen=True)
class Scored:
    """A pair that is ready for a decoder."""

    description: Description
    problem: Problem
    ordering: Ordering


def estimate_confidences(
    pipeline: Pipeline, scored: Scored, decoding: Decoding
) -> np.ndarray | None:
    """One for each of the chosen matches, if the model is calibrated."""
    if not pipeline.calibration:
        return None
    matches = scored.problem.candidates.matches_in(decoding.chosen)
    is_stated = any(map(pipeline.calibration.get, STATED_INPUTS))
    blocks = scored.description.blocks if is_stated else ()
    inputs = confidence_inputs(scored.problem, matches, scored.description.link_scores, blocks)
    shares = confidences(inputs, pipeline.calibration)
    if scored.ordering.confidences:
        shares = np.maximum(
            shares, [scored.ordering.confidences.get(k, 0) for k in matches.tolist()]
        )
    return shares


def drop_doubtful(
    pipeline: Pipeline, scored: Scored, decoding: Decoding, sure: np.ndarray, exact: ExactDecoder
) -> tuple[Decoding, np.ndarray]:
    """What is left of a decoding, and which of its matches those are.

    Dropping a match can break a row, so those that are `sure` are chosen among again.
    """
    problem = scored.problem
    matches = problem.candidates.matches_in(decoding.chosen)
    phrase_pairs = problem.candidates.parts_of(matches)
    few = Candidates.of(problem.candidates.pair, phrase_pairs)
    places = few.find_parts(phrase_pairs)
    scores = np.zeros(len(few))
    scores[places] = np.where(sure, 1, -len(few))
    rows = constrain(pipeline, few, scored.description.demands)
    best = replace(exact, time_limit=None)(Problem(few, scores, rows))
    kept = np.isin(places, best.chosen) if best else np.ones(len(matches), dtype=bool)
    return problem.decoding(problem.completed(matches[kept]), optimal=False), kept


def find_reasons(pipeline: Pipeline, scored: Scored, chosen: np.ndarray) -> list[Reasons]:
    """For each chosen candidate, each feature's part of its score, the largest first."""
    description, candidates = scored.description, scored.problem.candidates
    linked, found = candidates.link_table(chosen), []
    for one in chosen[:, None]:
        totals = [(block.names, block.total(one)) for block in description.blocks]
        if description.joint_blocks:
            own = candidates.link_table(one)
            totals += [
                (block.names, block.share(own, linked)) for block in description.joint_blocks
            ]
        parts = pipeline.weights.contributions(totals) | scored.ordering.reasons(int(one[0]))
        found.append(tuple(sorted(parts.items(), key=lambda part: -abs(part[1]))))
    return found


def build_alignment(
    problem: Problem,
    decoding: Decoding,
    shares: np.ndarray | None = None,
    link_scores: np.ndarray | None = None,
    reasons: Sequence[Reasons] = (),
) -> Alignment:
    pair, chosen = problem.candidates.pair, decoding.chosen
    source, target = pair.source, pair.target
    for_matches = iter(() if shares is None else shares.tolist())
    edits = []
    for match, score, why in zip(
        problem.candidates.parts_of(chosen),
        problem.edit_scores(chosen).tolist(),
        reasons or [()] * len(chosen),
        strict=True,
    ):
        if not match[0]:
            span = match[1][0]
            edit = Edit("INS", None, span, None, target.offsets[span[0]], score, None, why, *match)
        elif not match[1]:
            span = match[0][0]
            edit = Edit("DEL", span, None, source.offsets[span[0]], None, score, None, why, *match)
        else:
            spans = hull(match[0]), hull(match[1])
            chars = source.chars(spans[0]), target.chars(spans[1])
            values = *spans, *chars, score, next(for_matches, None), why, *match
            edit = Edit("EQ" if are_equal(pair, match) else "SUB", *values)
        edits.append(edit)
    return Alignment(
        source, target, _in_order(edits), decoding.score, decoding.optimal, link_scores
    )


def _in_order(edits: list[Edit]) -> tuple[Edit, ...]:
    """By first source token, each INS after the edit that holds the target token before it."""
    inserted = {edit.target_parts[0][0]: edit for edit in edits if not edit.source}
    ordered: list[Edit] = []

    def insert_from(token: int) -> None:
        while token in inserted:
            ordered.append(inserted[token])
            token += 1

    insert_from(0)
    for edit in sorted((edit for edit in edits if edit.source), key=lambda edit: edit.source_parts):
        ordered.append(edit)
        for _, end in edit.target_parts:
            insert_from(end)
    return tuple(ordered)


def label_relations(labeller: RelationLabeller, pair: Pair, alignment: Alignment) -> Alignment:
    matches = [edit for edit in alignment.edits if edit.source and edit.target]
    if not matches:
        return alignment
    tokens = [(tokens_in(edit.source_parts), tokens_in(edit.target_parts)) for edit in matches]
    relations = iter(labeller(pair, tokens))
    edits = (
        replace(edit, relation=next(relations)) if edit.source and edit.target else edit
        for edit in alignment.edits
    )
    return replace(alignment, edits=tuple(edits))
