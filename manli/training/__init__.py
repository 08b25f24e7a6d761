"""Training models on aligned pairs."""

from manli.training.fitting import Fold, fit, train
from manli.training.settings import Settings

__all__ = ["Fold", "Settings", "fit", "train"]
