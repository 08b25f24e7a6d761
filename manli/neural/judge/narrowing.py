"""How the evidence narrows as it rises through the layers.

Most of a pair's subwords are evidence that the claim does not need. At a few layers, those that the
claim attends to least are dropped, which saves a third of the work.
"""

PASSED_ON = 1.5
"""The weight of what a needed subword itself attends to, such as the "not" before it."""

_CUTS = {5 / 12: 2.0, 7 / 12: 1.25, 9 / 12: 0.75}
"""By the share of the layers passed: subwords of evidence kept for each subword of the claim."""
_ALWAYS_KEPT = 16


def kept_counts(depth: int, claim: int) -> dict[int, int]:
    """By layer, the most subwords that leave it, the claim's own and the first mark among them."""
    counts = {
        round(share * depth) - 1: claim + _ALWAYS_KEPT + int(rate * claim)
        for share, rate in _CUTS.items()
    }
    return counts | {depth - 1: claim + 1}


def word_layers(depth: int) -> tuple[int, ...]:
    """Where a word's features come from. The last layer alone knows little but the verdict."""
    return depth - 5, depth - 3, depth - 1


def first_trained(depth: int) -> int:
    """The layers below it stay as published, so training runs them in 8 bits too."""
    return depth // 2
