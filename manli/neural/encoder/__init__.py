"""Pretrained encoders: fetching them, and cutting words into their subwords."""

from manli.neural.encoder.fetching import DEBERTA, MINILM, Published, load_encoder, published
from manli.neural.encoder.subwords import Encoder

__all__ = ["DEBERTA", "MINILM", "Encoder", "Published", "load_encoder", "published"]
