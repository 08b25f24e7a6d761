"""The contextual link scorer: a small encoder that gives every token pair a probability."""

from manli.neural.encoder.minilm import fetch_encoder
from manli.neural.scorer.inference import Evidence, LinkScorer

__all__ = ["Evidence", "LinkScorer", "fetch_encoder"]
