"""Training models on aligned pairs."""

from manli.training.adapting import train
from manli.training.settings import Settings

__all__ = ["Settings", "train"]
