"""The contextual link scorer: a small encoder that gives every token pair a probability."""

from manli.scorer.encoder import fetch_encoder
from manli.scorer.features import LinkFeatures
from manli.scorer.inference import Evidence, LinkScorer

__all__ = ["Evidence", "LinkFeatures", "LinkScorer", "fetch_encoder"]
