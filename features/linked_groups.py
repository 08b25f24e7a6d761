"""Gapped phrase pairs that the link scorer suggests, in any language."""

from collections.abc import Iterator

import numpy as np

from manli.core.geometry import PhrasePair, is_gapped
from manli.text import parts_of

LONGEST_GAP = 10
_MOST_LINKED = 5
_LEVELS = (0.5, 0.2)


def linked_groups(probabilities: np.ndarray) -> Iterator[PhrasePair]:
    """Each token with all its likely partners, and with all that those are linked to in turn."""
    for level in _LEVELS:
        likely = probabilities > level
        for side, table in enumerate((likely, likely.T)):
            for token in np.flatnonzero(table.sum(axis=1) > 1).tolist():
                partners = np.flatnonzero(table[token]).tolist()
                peers = np.flatnonzero(table[:, partners].any(axis=1)).tolist()
                for own in ([token], peers):
                    parts = parts_of(own), parts_of(partners)
                    is_small = max(len(own), len(partners)) <= _MOST_LINKED
                    is_near = max(own[-1] - own[0], partners[-1] - partners[0]) <= LONGEST_GAP
                    if is_small and is_near and is_gapped(parts):
                        yield (parts[1], parts[0]) if side else parts
