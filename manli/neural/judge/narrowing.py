"""How the evidence narrows as it rises through the layers.

Most of a pair's subwords are evidence that the claim does not need. At a few layers a small head
scores them, and only the most needed go on. That layer still reads them all.
"""

_CUTS = {2 / 12: 2.0, 4 / 12: 1.2, 6 / 12: 0.7, 8 / 12: 0.4, 10 / 12: 0.2}
"""By the share of the layers passed: the allowances of evidence that go on."""
_ALLOWANCE, _ALLOWANCE_FOR_A_SUBWORD = 18, 0.6


def cut_layers(depth: int) -> list[int]:
    return [round(share * depth) for share in _CUTS]


def kept_counts(claim: int, breadth: float) -> list[int]:
    """For each cut, the most subwords that go on. `claim` of them always do."""
    allowance = breadth * (_ALLOWANCE + _ALLOWANCE_FOR_A_SUBWORD * claim)
    return [claim + int(rate * allowance) for rate in _CUTS.values()]


def word_layers(depth: int) -> tuple[int, ...]:
    """Where a word's features come from. The last layer alone knows little but the verdict."""
    return depth - 5, depth - 3, depth - 1
