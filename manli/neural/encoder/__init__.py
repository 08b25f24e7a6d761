"""Pretrained encoders: fetching them, and cutting words into their subwords."""
