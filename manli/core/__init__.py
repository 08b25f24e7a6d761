"""Candidates and their geometry, feature columns, and the integer program as data."""
