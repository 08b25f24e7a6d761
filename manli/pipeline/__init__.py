"""The stages from a pair of parsed texts to its alignment."""

from manli.pipeline.assembly import Pipeline

__all__ = ["Pipeline"]
