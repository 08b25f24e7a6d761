"""The best alignment if there were no rows or joint terms, found without a solver."""

import numpy as np

from manli.core.candidates import Candidates

_MOST_MATCHES = 150
_MOST_STATES = 200


def best_packing(candidates: Candidates, gains: np.ndarray) -> np.ndarray | None:
    """The alignment with the largest total gain, or None if the search grows too large.

    With no row to license, a losing edit never helps, and few edits win.
    """
    matches = (gains[candidates.indels :] > 0).nonzero()[0] + candidates.indels
    if len(matches) > _MOST_MATCHES:
        return None
    # Sets of tokens are bit masks, and `tokens & -tokens` is the first of them.
    edits = sorted(
        (tokens & -tokens, match, gain, tokens)
        for tokens, match, gain in zip(
            candidates.token_masks(matches), matches.tolist(), gains[matches].tolist(), strict=True
        )
    )
    # Only the tokens that later edits want tell states apart.
    wanted = [0]
    for *_, tokens in reversed(edits):
        wanted.append(wanted[-1] | tokens)
    states: dict[int, tuple[float, tuple[int, ...]]] = {0: (0.0, ())}
    for (_, match, gain, tokens), later in zip(edits, wanted[-2::-1], strict=True):
        before, states = states, {}
        for taken, option in before.items():
            if (key := taken & later) not in states or option[0] > states[key][0]:
                states[key] = option
        for taken, (total, chosen) in before.items():
            if not taken & tokens:
                key, total = (taken | tokens) & later, total + gain
                if key not in states or total > states[key][0]:
                    states[key] = total, (*chosen, match)
        if len(states) > _MOST_STATES:
            return None
    best = set(states[0][1])
    covered = sum(tokens for _, match, _, tokens in edits if match in best)
    indels = [token for token in range(candidates.indels) if not covered >> token & 1]
    return np.array([*indels, *sorted(best)], dtype=np.intp)
