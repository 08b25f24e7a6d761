"""Texts of many sentences: cutting them up, and matching the pieces."""
