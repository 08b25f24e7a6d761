"""All alignments from the best down, by Lawler's method.

Once an alignment is taken, the others are split into disjoint sets, each described by the matches
that it must have and must lack. The next best is the best of some set. A set waits in a queue under
a cheap upper bound, so most are never solved.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from manli.core.program import Row
from manli.decoders.packing import best_packing
from manli.decoders.problem import Decoder, Decoding, Problem


@dataclass(frozen=True)
class _Subset:
    kept: tuple[int, ...] = ()
    banned: tuple[int, ...] = ()
    some_of: tuple[int, ...] | None = None
    """Tokens of which at least one must be matched."""

    def restricted(self, problem: Problem) -> Problem:
        """Low scores for what the rows rule out spare the solver from trying it."""
        candidates, kept = problem.candidates, np.array(sorted(self.kept), dtype=np.intp)
        barred = candidates.overlapping(kept)
        barred[list(self.banned)] = True
        barred[: candidates.indels] = barred[kept] = False
        scores = problem.scores - barred * 2 * np.abs(problem.gains).max(initial=0)
        rows = [Row("kept", self.kept, -1, -len(self.kept)), Row("banned", self.banned)]
        if self.some_of is not None:
            # A row on the indels would be shorter, but half a match would satisfy it.
            taken = np.setdiff1d(np.arange(candidates.indels), self.some_of)
            more = candidates.matches_in(np.flatnonzero(~candidates.overlapping(taken)))
            rows.append(Row("one more match", more, -1, -1))
        return replace(problem, scores=scores).with_rows(*rows)

    def without(self, problem: Problem, chosen: np.ndarray) -> Iterator["_Subset"]:
        """The sets that hold each of this one's alignments once, but for the chosen."""
        matches = problem.candidates.matches_in(chosen)
        kept = self.kept
        for match in matches.tolist():
            if match not in self.kept:
                yield replace(self, kept=kept, banned=(*self.banned, match))
                kept += (match,)
        if indels := tuple(chosen[: len(chosen) - len(matches)].tolist()):
            yield _Subset(kept, self.banned, indels)


def ranked(problem: Problem, decode: Decoder) -> Iterator[Decoding]:
    """Distinct sets of edits have distinct links, so no two of these have the same."""
    arrival = count()
    queue: list[tuple[float, int, _Subset, Decoding | None]] = [(0, next(arrival), _Subset(), None)]
    while queue:
        _, _, subset, best = heapq.heappop(queue)
        if best is None:
            if best := decode(subset.restricted(problem)):
                heapq.heappush(queue, (-best.score, -next(arrival), subset, best))
            continue
        yield best
        for rest in subset.without(problem, best.chosen):
            bound = min(best.score, _upper_bound(problem, rest))
            heapq.heappush(queue, (-bound, next(arrival), rest, None))


def _upper_bound(problem: Problem, subset: _Subset) -> float:
    """The set's best score without the rows, if each link earned half of its rewarded terms."""
    candidates, terms = problem.candidates, problem.terms
    gains, kept = problem.gains.copy(), np.array(sorted(subset.kept), dtype=np.intp)
    if terms:
        gains += candidates.link_sums(terms.halves(terms.scores > 0).reshape(candidates.pair.shape))
    settled = problem.scores[: candidates.indels].sum() + gains[kept].sum()
    gains[candidates.overlapping(kept)] = gains[list(subset.banned)] = -np.inf
    if (chosen := best_packing(candidates, gains)) is None:
        return np.inf
    matches = candidates.matches_in(chosen)
    if subset.some_of is not None and not len(matches):
        is_open = np.isfinite(gains[list(subset.some_of)]).all()
        if is_open:  # None of the kept matches is the one more, so a losing one must be added.
            return settled + gains[candidates.indels :].max(initial=-np.inf)
    return settled + gains[matches].sum()
