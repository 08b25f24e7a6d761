"""The perceptron's settings."""

import math
from dataclasses import dataclass, fields, replace

from manli._util import arguments
from manli.model import Model

_LEAST_ADAPTING_RATE = 0.01
"""With less, a few hundred pairs cannot outweigh the link scorer."""
_PAIRS_TO_ADAPT_FULLY = 50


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
    pairs_for_full_rate: int = 0
    """With fewer pairs the rate shrinks, so that a handful cannot spoil a model."""

    @staticmethod
    def for_model(model: Model, pointer: bool | None = None) -> "Settings":
        """The model's own settings, which suit its weights' scale, with a rate for adapting."""
        arguments.instance("model", model, Model, "a Model, as from Model.load")
        with_pointer = model.pointer_default if pointer is None else pointer
        own = model.about.get("pointer_training" if with_pointer else "training")
        if not isinstance(own, dict):
            return Settings()
        names = {field.name for field in fields(Settings)} - {"seed", "shards", "epochs"}
        settings = Settings(**{name: own[name] for name in names & own.keys()})
        rate = max(settings.rate / 2, _LEAST_ADAPTING_RATE)
        return replace(settings, rate=rate, pairs_for_full_rate=_PAIRS_TO_ADAPT_FULLY)

    def for_pairs(self, pairs: int) -> "Settings":
        """With the rate for this many pairs."""
        if pairs >= self.pairs_for_full_rate:
            return self
        # Steeply: at a tenth of the rate, ten pairs still cost other texts up to 0.6 F1.
        return replace(self, rate=self.rate * (pairs / self.pairs_for_full_rate) ** 4)

    def __post_init__(self) -> None:
        for name, least in {"epochs": 1, "shards": 1, "seed": 0, "pairs_for_full_rate": 0}.items():
            arguments.whole_number(name, getattr(self, name), least=least)
        for name in ("rate", "decay", "margin", "miss_cost"):
            if math.isinf(arguments.number(name, getattr(self, name), 0)):
                raise arguments.wrong_argument(name, "a finite number", getattr(self, name))
        if not self.rate:
            raise arguments.wrong_argument("rate", "above 0", self.rate)
        if not 0 < self.decay <= 1:
            raise arguments.wrong_argument("decay", "above 0 and at most 1", self.decay)
        arguments.flag("vague", self.vague)
        arguments.instance("only", self.only, str, "the start of the weights' names")
