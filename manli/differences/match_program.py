"""Which sentences of two documents belong together, decided by an integer program.

A match joins a run of old sentences with a run of new ones. The program has a variable for each
candidate match, worth its similarity less a threshold, and one for each step from a match to one
that follows it in both documents. A sentence lies in at most one match, and a step needs the
matches at both of its ends. Nothing forbids a move: it only forgoes the worth of two steps.
The numbers below were chosen with benchmarks/sentence_matching.py on its training files.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from scipy.sparse import csr_matrix

from manli.core.program import TOLERANCE, Program
from manli.differences.match import Match
from manli.differences.similarity import Similarity
from manli.errors import SolverError
from manli.solvers.ortools_solver import OrToolsSolver

_THRESHOLD = 0.37
_STEP = 0.2
_SKIP_DECAY = 0.7
"""A step keeps this share of its worth for each sentence that it passes over."""
_LONGEST_SKIP = 2
_JOIN_COST = 0.1
"""For each sentence of a split or a merge beyond the first two."""
_JOIN_GAIN = 0.6
"""For the share of the single sentence that only the whole run accounts for."""
_LONGEST_RUN = 6
_NEAREST = 3
_MOST_TO_BRANCH_ON = 2_000
"""With more candidates, the solver chooses only among those that the relaxation uses."""
_SOLVER_SECONDS = 120.0


def best_matches(
    old: Sequence[str], new: Sequence[str], settled: dict[int, int], *, joins: bool
) -> list[Match]:
    """Matches of the sentences that are not settled. With `joins`, also splits and merges."""
    found = _best_matches(_Candidates(old, new, settled).scores(joins))
    return [
        match for match in found if 0 <= match.old[0] < len(old) and match.old[0] not in settled
    ]


class _Candidates:
    """The matches worth weighing, among the sentences that are not settled."""

    def __init__(self, old: Sequence[str], new: Sequence[str], settled: dict[int, int]) -> None:
        self._similarity = Similarity(old, new)
        sizes = len(old), len(new)
        self._open = (
            set(range(sizes[0])) - settled.keys(),
            set(range(sizes[1])) - set(settled.values()),
        )
        # The documents' two ends count as matches, so that steps can lead from and to them.
        reach = range(-_LONGEST_SKIP - 1, _LONGEST_SKIP + 2)
        near = [{k + step for k in side for step in reach} for side in self._open]
        self._anchors = [(-1, -1), sizes] + [
            (i, j)
            for i, j in settled.items()
            if (settled.get(i - 1) != j - 1 or settled.get(i + 1) != j + 1)
            and (i in near[0] or j in near[1])
        ]

    def scores(self, joins: bool) -> dict[Match, float]:
        found = {Match.of(i, j): 1.0 for i, j in self._anchors}
        for i, j in sorted(self._pairs()):
            grown = [*self._grown(i, j, 0), *self._grown(i, j, 1)] if joins else []
            for match in (Match.of(i, j), *grown):
                found[match] = self._score(match)
        return {match: score for match, score in found.items() if score + 2 * _STEP > 0}

    def _score(self, match: Match) -> float:
        score = self._similarity.between(*match) - _THRESHOLD
        for side, (start, end) in enumerate(match):
            if end - start > 1:
                parts = (match.with_run(side, (k, k + 1)) for k in range(start, end))
                alone = max(self._similarity.shared(*part, 1 - side) for part in parts)
                gain = self._similarity.shared(*match, 1 - side) - alone
                score += _JOIN_GAIN * gain - _JOIN_COST * (end - start - 1)
        return score

    def _pairs(self) -> set[tuple[int, int]]:
        """Sentences that are alike, and those that stand in line with a likely match."""
        old, new = self._open
        pairs = self._similarity.nearest(sorted(old), sorted(new), _NEAREST)
        likely = [pair for pair in pairs if self._score(Match.of(*pair)) > 0]
        for (i, j), way in product([*self._anchors, *likely], (1, -1)):
            pairs.update((i + way * a, j + way * b) for a, b in ((1, 1), (1, 2), (2, 1)))
        for (i, j), way in product(self._anchors, (1, -1)):
            while (i := i + way) in old and (j := j + way) in new:
                pairs.add((i, j))
        return {(i, j) for i, j in pairs if i in old and j in new}

    def _grown(self, i: int, j: int, side: int) -> Iterator[Match]:
        """Splits or merges: one side takes in its neighbours for as long as that pays."""
        match = Match.of(i, j)
        for _ in range(_LONGEST_RUN - 1):
            start, end = match[side]
            runs = [(start - 1, end)] * (start - 1 in self._open[side])
            runs += [(start, end + 1)] * (end in self._open[side])
            wider = [match.with_run(side, run) for run in runs]
            best = max([match, *wider], key=self._score)
            if best == match:
                return
            yield (match := best)


def _best_matches(scores: dict[Match, float]) -> list[Match]:
    program, solver = _program(scores), OrToolsSolver()
    # The relaxation is nearly always whole, and then it is the proved optimum.
    values = solver.relax(program, _SOLVER_SECONDS).values
    if values is not None and np.abs(values - values.round()).max() > TOLERANCE:
        if len(scores) > _MOST_TO_BRANCH_ON:
            used = zip(scores.items(), values, strict=False)
            scores = dict(candidate for candidate, value in used if value > TOLERANCE)
        values = solver.solve(_program(scores), _SOLVER_SECONDS).values
    if values is None:
        raise SolverError("the sentences could not be matched in time; compare shorter parts")
    return [match for match, value in zip(scores, values, strict=False) if value > 0.5]


def _program(scores: dict[Match, float]) -> Program:
    """The columns are the matches, and then the steps."""
    objective = list(scores.values())
    rows: dict[tuple[object, ...], list[tuple[int, float]]] = defaultdict(list)
    starting, ending = defaultdict(list), defaultdict(list)
    for column, (old, new) in enumerate(scores):
        for side, run in enumerate((old, new)):
            for sentence in range(*run):
                rows["sentence", side, sentence].append((column, 1))
        starting[old[0], new[0]].append((column, -1.0))
        ending[old[1], new[1]].append((column, -1.0))
    for (i, j), before in ending.items():
        for a, b in product(range(_LONGEST_SKIP + 1), repeat=2):
            if after := starting.get((i + a, j + b)):
                rows.setdefault(("from", i, j), [*before]).append((len(objective), 1))
                rows.setdefault(("to", i + a, j + b), [*after]).append((len(objective), 1))
                objective.append(_STEP * _SKIP_DECAY ** (a + b))
    columns, weights = zip(*(term for terms in rows.values() for term in terms), strict=True)
    starts = np.cumsum([0, *map(len, rows.values())])
    matrix = csr_matrix((weights, columns, starts), (len(rows), len(objective)), float)
    upper = np.array([name[0] == "sentence" for name in rows], dtype=float)
    return Program(np.array(objective), matrix, np.full(len(rows), -np.inf), upper)
