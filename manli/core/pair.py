"""Two parsed texts on their way through the pipeline."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from manli.text import Text

Value = TypeVar("Value")


class Pair:
    """Two parsed texts, with what proposers and features share about them."""

    def __init__(self, source: Text, target: Text) -> None:
        self.source = source
        self.target = target
        self.shape = len(source), len(target)
        self.link_logits: np.ndarray | None = None
        """(2, source tokens, target tokens), once a link scorer has read the pair: that a link is
        sure, and that it is sure or possible."""
        self._computed: dict[Hashable, Any] = {}

    @cached_property
    def link_probabilities(self) -> np.ndarray:
        assert self.link_logits is not None, "the link scorer comes first"
        return 0.5 + 0.5 * np.tanh(self.link_logits / 2)

    def once(self, compute: Callable[["Pair"], Value]) -> Value:
        """Return ``compute(self)``, running it only the first time."""
        if compute not in self._computed:
            self._computed[compute] = compute(self)
        return self._computed[compute]
