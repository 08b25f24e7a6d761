"""The perceptron's settings."""

from dataclasses import dataclass

from manli.errors import UsageError


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The published schedule is ``Settings(epochs=50, decay=0.8, margin=0)``."""

    epochs: int = 20
    """The first fifth of them is left out of the average."""
    rate: float = 1.0
    decay: float = 0.9
    """The rate is multiplied by this after each epoch."""
    margin: float = 20.0
    """How much the gold should win by for each wrong or missing link. 0 is the plain perceptron."""
    shards: int = 2
    """Parts of the data that learn apart and are mixed after each epoch. At most this many jobs help."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name, least in (("epochs", 1), ("shards", 1), ("seed", 0), ("margin", 0)):
            if not least <= getattr(self, name) < float("inf"):
                raise UsageError(f"{name} must be {least} or more, not {getattr(self, name)}")
        if not (0 < self.rate < float("inf") and 0 < self.decay <= 1):
            raise UsageError("the rate must be above 0, and the decay above 0 and at most 1")
