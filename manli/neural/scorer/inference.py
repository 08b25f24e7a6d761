"""A logit for every token pair of two texts of any length."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from manli.core.candidates import Pair
from manli.core.resources import Part, Resources
from manli.neural.encoder import Encoder
from manli.neural.scorer.network import PairNetwork, model_network
from manli.neural.scorer.windows import taper

OUTPUT = "logits"


@dataclass(frozen=True)
class LinkLogits:
    """What the scorer makes of one pair."""

    logits: np.ndarray
    """(2, source tokens, target tokens): that a link is sure, and that it is sure or possible."""

    @cached_property
    def probabilities(self) -> np.ndarray:
        return 0.5 + 0.5 * np.tanh(self.logits / 2)


class LinkScorer:
    """Maps a Pair to its LinkLogits. Threads may share one, and it loads when first called."""

    def __init__(self, network: PairNetwork | Part, encoder_folder: str | None = None) -> None:
        if not isinstance(network, PairNetwork):
            network = PairNetwork(network, encoder_folder)
        self.network = network

    @classmethod
    def from_resources(cls, resources: Resources) -> "LinkScorer":
        return cls(resources.once(model_network))

    @property
    def encoder(self) -> Encoder:
        return self.network.encoder

    def link_logits(self, pairs: Sequence[Pair]) -> list[np.ndarray]:
        return [pair.once(self).logits for pair in pairs]

    def __call__(self, pair: Pair) -> LinkLogits:
        places = self.network.windows(pair)
        if len(places) == 1:
            return LinkLogits(self.network.run(pair, places[0])[OUTPUT])
        logits, totals = np.zeros((2, *pair.shape), np.float32), np.zeros(pair.shape, np.float32)
        for rows, columns in places:
            weights = np.outer(taper(rows), taper(columns))
            found = self.network.run(pair, (rows, columns), [OUTPUT])[OUTPUT]
            logits[:, slice(*rows), slice(*columns)] += weights * found
            totals[slice(*rows), slice(*columns)] += weights
        return LinkLogits(logits / totals)
