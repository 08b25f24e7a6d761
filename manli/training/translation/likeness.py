"""How alike the words of two texts are, by an encoder that has read each text alone."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

DEPTHS = 3
CHANNELS = DEPTHS + 2
SHARPNESS = 20.0
"""Cosines are multiplied by this before a softmax."""


class Reading(NamedTuple):
    """One side of a batch of pairs."""

    states: Sequence[Tensor]
    """DEPTHS of (pairs, subwords, width), the deepest last."""
    pooling: Tensor
    """(pairs, words, subwords): each word's row sums to 1 over its subwords."""

    def words(self, depth: int = -1) -> Tensor:
        return self.pooling @ self.states[depth]


def likeness(source: Reading, target: Reading) -> Tensor:
    """(pairs, CHANNELS, rows, columns): the words' cosines, then their subwords' choices.

    A mean over subwords blurs a compound, so each subword also shares out a vote of its own.
    """
    channels = [_cosines(source.words(depth), target.words(depth)) for depth in range(DEPTHS)]
    fine = SHARPNESS * _cosines(source.states[-1], target.states[-1])
    rows, columns = source.pooling.sign(), target.pooling.sign()
    forth = (fine + 1e4 * (columns.amax(1, keepdim=True) - 1)).softmax(2)
    back = (fine + 1e4 * (rows.amax(1).unsqueeze(2) - 1)).softmax(1)
    channels.append(source.pooling @ forth @ columns.transpose(1, 2))
    channels.append(rows @ back @ target.pooling.transpose(1, 2))
    return torch.stack(channels, 1)


def _cosines(left: Tensor, right: Tensor) -> Tensor:
    left, right = (functional.normalize(side, dim=2, eps=1e-6) for side in (left, right))
    return left @ right.transpose(1, 2)
