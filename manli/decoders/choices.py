"""A user's corrections as demands that can always be met.

`Demands` refuses what no alignment can hold. Here the user is right: their links stand outside the
program, whatever their shape, and a row that they break is waived.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np

from manli.alignment import Link
from manli.core.program import TOLERANCE, Row, Rows
from manli.decoders.problem import Problem
from manli.text import parts_of


def with_choices(problem: Problem, linked: Collection[Link], barred: np.ndarray) -> Problem:
    """The problem that is left when `linked` are made, and no link where the table `barred` is set.

    The indels of a linked group of tokens then stand for that group as the user made it. A match
    may still hold the whole group and more, if that scores more than the group alone.
    """
    if not linked and not barred.any():
        return problem
    candidates, gains = problem.candidates, problem.gains.copy()
    excluded = candidates.link_sums(barred) > 0
    held = np.zeros(candidates.indels, dtype=bool)
    for sources, targets in link_groups(linked):
        group = np.zeros(candidates.indels)
        group[[*sources, *(len(barred) + j for j in targets)]] = 1
        held |= group > 0
        shared = candidates.token_sums(group)
        is_whole = shared == group.sum()
        excluded |= (shared > 0) & ~is_whole
        if (own := candidates.find_parts([(parts_of(sources), parts_of(targets))])[0]) >= 0:
            gains[is_whole] -= problem.gains[own]
    # No alignment wins this back. Rows would say the same, but then a solver would have to run.
    gains[excluded] = -1 - gains.clip(0).sum() - np.abs(problem.terms.scores).sum()
    gains[: candidates.indels] = 0
    return replace(problem, scores=gains, rows=Rows(_rows_left(problem.rows.rows, held)))


def link_groups(links: Iterable[Link]) -> list[tuple[set[int], set[int]]]:
    """The source and target tokens of each set of links that hang together."""
    groups: list[tuple[set[int], set[int]]] = []
    for i, j in links:
        sources, targets = {i}, {j}
        for group in [group for group in groups if i in group[0] or j in group[1]]:
            groups.remove(group)
            sources, targets = sources | group[0], targets | group[1]
        groups.append((sources, targets))
    return groups


def _rows_left(rows: Iterable[Row], held: np.ndarray) -> Iterator[Row]:
    """With the held tokens counted as aligned, the rows that the user's links alone obey."""
    is_held = held.tolist()
    for row in rows:
        weights = np.broadcast_to(row.weights, len(row.columns)).tolist()
        terms = [
            (column, weight)
            for column, weight in zip(row.columns, weights, strict=True)
            if column >= len(is_held) or not is_held[column]
        ]
        of_indels = sum(weight for column, weight in terms if column < len(is_held))
        if of_indels <= row.at_most + TOLERANCE:
            yield row._replace(columns=[c for c, _ in terms], weights=[w for _, w in terms])
