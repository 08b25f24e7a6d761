"""The link scorer: a network that reads both texts and gives every token pair a probability."""

from manli.neural.scorer.inference import LinkLogits, LinkScorer

__all__ = ["LinkLogits", "LinkScorer"]
