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
        linked: tuple[dict[int, list[int]], ...] = {}, {}
        for i, j in np.argwhere(probabilities > level).tolist():
            linked[0].setdefault(i, []).append(j)
            linked[1].setdefault(j, []).append(i)
        for side, table in enumerate(linked):
            for token in sorted(token for token, partners in table.items() if partners[1:]):
                partners = table[token]
                peers = sorted({peer for partner in partners for peer in linked[1 - side][partner]})
                for own in ([token], peers):
                    parts = parts_of(own), parts_of(partners)
                    is_small = max(len(own), len(partners)) <= _MOST_LINKED
                    is_near = max(own[-1] - own[0], partners[-1] - partners[0]) <= LONGEST_GAP
                    if is_small and is_near and is_gapped(parts):
                        yield (parts[1], parts[0]) if side else parts
