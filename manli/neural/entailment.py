"""The deep network's entailment heads: a verdict, and a mark for each word."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from manli.core.candidates import Pair
from manli.core.resources import Resources
from manli.neural.scorer.inference import LinkScorer
from manli.neural.scorer.network import Outputs, PairNetwork, deep_network
from manli.text import Span

VERDICTS = ("entailment", "neutral", "contradiction")
HEADS = ("verdict", "used", "unsupported")

_WINDOW = 400
"""Subwords. A verdict needs its evidence in one window, so these are longer than the scorer's."""
_CERTAIN = 8.0


@dataclass(frozen=True)
class Judgement:
    """Every value is a logit."""

    logits: np.ndarray
    """One for each of VERDICTS."""
    unsupported: np.ndarray
    """(hypothesis tokens,): that the premise does not back the word."""
    used: np.ndarray
    """(premise tokens,): that the word is linked to one of the hypothesis."""
    links: np.ndarray | None = None
    """(2, premise tokens, hypothesis tokens): that a link is sure, and sure or possible."""


class EntailmentNetwork:
    """Judges a Pair whose source is the premise. Threads may share one, and it can be pickled."""

    def __init__(self, network: PairNetwork) -> None:
        self._network = network

    @classmethod
    def load(cls, encoder: str | None = None, gpu: bool = False) -> "EntailmentNetwork":
        """Raises ResourceError now, and not at the first pair, if the encoder cannot be had."""
        network = deep_network(Resources(encoder=encoder, gpu=gpu))
        _ = network.encoder
        return cls(network)

    def __call__(self, pair: Pair, links: bool = False) -> Judgement:
        """A long pair is as well backed as the worst part of its hypothesis, at its best window."""
        table = LinkScorer(self._network)(pair).logits if links else None
        used = np.full(pair.shape[0], -_CERTAIN, dtype=np.float32)
        unsupported = np.full(pair.shape[1], _CERTAIN, dtype=np.float32)
        verdicts: dict[Span, list[np.ndarray]] = defaultdict(list)
        for rows, columns in self._network.windows(pair, _WINDOW):
            found: Outputs = self._network.run(pair, (rows, columns), None if links else HEADS)
            verdicts[columns].append(found["verdict"])
            here, there = used[slice(*rows)], unsupported[slice(*columns)]
            np.maximum(here, found["used"], out=here)
            np.minimum(there, found["unsupported"], out=there)
        best = (max(each, key=_entailment_odds) for each in verdicts.values())
        # An empty hypothesis claims nothing, and an empty premise backs nothing.
        empty = _CERTAIN * np.eye(len(VERDICTS), dtype=np.float32)[int(pair.shape[1] > 0)]
        return Judgement(min(best, key=_entailment_odds, default=empty), unsupported, used, table)


def _entailment_odds(logits: np.ndarray) -> float:
    return float(logits[0] - np.logaddexp(logits[1], logits[2]))
