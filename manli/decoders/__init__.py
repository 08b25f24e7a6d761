"""Decoders: from a score for each candidate to the candidates of an alignment."""
