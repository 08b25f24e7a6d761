"""Plumbing that knows nothing of alignment."""
