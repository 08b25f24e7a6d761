"""From a decoder's chosen candidates to the objects that users see."""

from collections.abc import Callable

import numpy as np

from manli.alignment import Alignment, Edit
from manli.decoders.problem import Decoding, Problem
from manli.pipeline.confidence import is_equal

Reasons = Callable[[int], tuple[tuple[str, float], ...]]


def build_alignment(
    problem: Problem,
    decoding: Decoding,
    confidences: list[float] | list[None],
    link_scores: np.ndarray | None,
    reasons: Reasons | None,
) -> Alignment:
    """Edits come in source order, each INS after the edit that holds the target token before it."""
    source, target = problem.candidates.pair.source, problem.candidates.pair.target
    chosen = decoding.chosen
    by_source: list[Edit] = []
    inserted: dict[int, Edit] = {}
    for_boxes = iter(confidences)
    spans, scores = problem.candidates.spans_of(chosen).tolist(), problem.scores[chosen].tolist()
    for candidate, box, score in zip(chosen.tolist(), spans, scores, strict=True):
        top, bottom, left, right = box
        rows, columns = (top, bottom), (left, right)
        why = reasons(candidate) if reasons else ()
        if not bottom:
            inserted[left] = Edit(
                "INS", None, columns, None, target.offsets[left], score, None, why
            )
        elif not right:
            by_source.append(Edit("DEL", rows, None, source.offsets[top], None, score, None, why))
        else:
            chars = source.chars(rows), target.chars(columns)
            equal = is_equal(problem, box)
            by_source.append(
                Edit("EQ" if equal else "SUB", rows, columns, *chars, score, next(for_boxes), why)
            )
    edits: list[Edit] = []

    def insert_from(token: int) -> None:
        while token in inserted:
            edits.append(inserted[token])
            token += 1

    insert_from(0)
    for edit in sorted(by_source, key=lambda edit: edit.source or (0, 0)):
        edits.append(edit)
        if edit.target:
            insert_from(edit.target[1])
    return Alignment(source, target, tuple(edits), decoding.score, decoding.optimal, link_scores)
