"""The stages from a pair of parsed texts to its alignment."""

from manli.pipeline.parts import Pipeline

__all__ = ["Pipeline"]
