"""The perceptron's settings."""

from dataclasses import dataclass, fields, replace

from manli.errors import UsageError
from manli.model import Model

_LEAST_ADAPTING_RATE = 0.01
"""With less, a few hundred pairs cannot outweigh the link scorer."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The published schedule is ``Settings(epochs=50, rate=1, margin=0)``."""

    epochs: int = 10
    """The first fifth of them is left out of the average."""
    rate: float = 0.1
    decay: float = 0.8
    """The rate is multiplied by this after each epoch."""
    margin: float = 1.0
    """How much the gold should win by for each wrong or missing link. 0 is the plain perceptron."""
    miss_cost: float = 2.0
    """How many wrong links a missing one counts as. More trades precision for recall."""
    vague: bool = False
    """For gold spans, which have any size and vague edges.

    Links count as shares of the pair's gold. Updates aim at the best alignment that the weights
    nearly choose already, since the one closest to such gold is often a patchwork.
    """
    only: str = ""
    """Train only the weights whose names start with this."""
    shards: int = 2
    """Parts of the data that learn apart and are mixed after each epoch, each in one job."""
    seed: int = 0

    @staticmethod
    def for_model(model: Model, pointer: bool | None = None) -> "Settings":
        """The model's own settings, which suit its weights' scale, with a rate for adapting."""
        with_pointer = model.pointer_default if pointer is None else pointer
        own = model.about.get("pointer_training" if with_pointer else "training")
        if not isinstance(own, dict):
            return Settings()
        names = {field.name for field in fields(Settings)} - {"seed", "shards", "epochs"}
        settings = Settings(**{name: own[name] for name in names & own.keys()})
        return replace(settings, rate=max(settings.rate / 2, _LEAST_ADAPTING_RATE))

    def __post_init__(self) -> None:
        for name, least in (
            ("epochs", 1),
            ("shards", 1),
            ("seed", 0),
            ("margin", 0),
            ("miss_cost", 0),
        ):
            if not least <= getattr(self, name) < float("inf"):
                raise UsageError(f"{name} must be {least} or more, not {getattr(self, name)}")
        if not (0 < self.rate < float("inf") and 0 < self.decay <= 1):
            raise UsageError("the rate must be above 0, and the decay above 0 and at most 1")
