"""The best alignment if there were no rows, found without a solver where few edits gain."""

import numpy as np

from manli.decoders.problem import Problem

_MOST_BOXES = 150
_MOST_STATES = 200


def best_without_rows(problem: Problem) -> np.ndarray | None:
    """None if the search grows too large. With no row to license, a losing edit never helps."""
    candidates = problem.candidates
    boxes = (problem.gains[candidates.gaps :] > 0).nonzero()[0] + candidates.gaps
    if len(boxes) > _MOST_BOXES:
        return None
    n, spans = candidates.pair.shape[0], candidates.boxes_of(boxes).tolist()
    edits = sorted(
        (top, box, gain, (1 << bottom) - (1 << top) | (1 << n + right) - (1 << n + left))
        for (top, bottom, left, right), box, gain in zip(
            spans, boxes.tolist(), problem.gains[boxes].tolist(), strict=True
        )
    )
    # Sets of tokens are bit masks. Only the tokens that later edits want tell states apart.
    wanted = [0]
    for *_, tokens in reversed(edits):
        wanted.append(wanted[-1] | tokens)
    states: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, ())}
    for (_, box, gain, tokens), later in zip(edits, wanted[-2::-1], strict=True):
        before, states = states, {}
        for taken, option in before.items():
            if (key := taken & later) not in states or option[0] > states[key][0]:
                states[key] = option
        for taken, (total, chosen) in before.items():
            if not taken & tokens:
                key, total = (taken | tokens) & later, total + gain
                if key not in states or total > states[key][0]:
                    states[key] = total, (*chosen, box)
        if len(states) > _MOST_STATES:
            return None
    chosen = states[0][1]
    covered = sum(tokens for _, box, _, tokens in edits if box in chosen)
    gaps = [token for token in range(candidates.gaps) if not covered >> token & 1]
    return np.array([*gaps, *sorted(chosen)], dtype=np.intp)
