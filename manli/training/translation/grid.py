"""The head: from the likeness of words to a logit for every link, whichever text comes first.

Swapping the texts transposes the grid and swaps the two halves of its channels. Every weight is
tied to its mirror image under that swap, so the result for one order is the other's transposed.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from manli.features.spelling import SPELLING_NAMES
from manli.training.translation.likeness import DEPTHS, SHARPNESS

CHANNELS = 32
_HALF = CHANNELS // 2
_RIVALS = 4
_DILATIONS = (1, 1, 2, 1)
_WORD_DROPOUT = 0.2


def _swap(alike: int, paired: int) -> Tensor:
    """Where each channel goes: the first `alike` stay, and two runs of `paired` trade places."""
    return torch.cat([torch.arange(alike), alike + torch.arange(2 * paired).roll(paired)])


class Mirrored(nn.Module):
    """A convolution that commutes with swapping the texts."""

    def __init__(
        self, inputs: Tensor, outputs: Tensor, size: int = 1, dilation: int = 1, gain: float = 1.0
    ) -> None:
        super().__init__()
        self._swaps: tuple[Tensor, Tensor] | None = inputs, outputs
        self._padding, self._dilation = size // 2 * dilation, dilation
        spread = gain / (2 * len(inputs) * size**2) ** 0.5
        self.weight = nn.Parameter(torch.randn(len(outputs), len(inputs), size, size) * spread)
        self.bias = nn.Parameter(torch.zeros(len(outputs)))

    def _tied(self) -> tuple[Tensor, Tensor]:
        if self._swaps is None:
            return self.weight, self.bias
        inputs, outputs = self._swaps
        mirror = self.weight[outputs][:, inputs].transpose(2, 3)
        return self.weight + mirror, self.bias + self.bias[outputs]

    def settle(self) -> None:
        """Tie the weights for good, so that an exported graph holds only the result."""
        self.weight.data, self.bias.data = (each.detach() for each in self._tied())
        self._swaps = None

    def forward(self, grid: Tensor) -> Tensor:
        return functional.conv2d(grid, *self._tied(), 1, self._padding, self._dilation)


_GRID = _swap(0, _HALF)


def _hidden(grid: Tensor, mask: Tensor | None) -> Tensor:
    return grid if mask is None else grid + (mask - 1) * 1e4


class Block(nn.Module):
    """Lets each link see its neighbours, and its rivals in its row and its column."""

    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.local = Mirrored(_GRID, _GRID, 3, dilation)
        self.rivals = Mirrored(_swap(0, 2 * _RIVALS), _GRID, gain=0.5)
        self.out = Mirrored(_GRID, _GRID, gain=0.5)

    def forward(self, grid: Tensor, mask: Tensor | None) -> Tensor:
        rivals = []
        for start, axis in ((0, 3), (_HALF, 2)):
            own = grid[:, start : start + _RIVALS]
            seen = _hidden(own, mask)
            rivals += [seen.amax(axis, keepdim=True) - own, (3 * seen).softmax(axis)]
        active = grid.relu() if mask is None else grid.relu() * mask
        return grid + self.out((self.local(active) + self.rivals(torch.cat(rivals, 1))).relu())


class Grid(nn.Module):
    """Corpora disagree on what a link is, so there is an output for each of their conventions."""

    def __init__(self, width: int, conventions: int) -> None:
        super().__init__()
        self.word = nn.Linear(width, CHANNELS, bias=False)
        nn.init.zeros_(self.word.weight)
        self._word_scale = 4 / width**0.5
        self.first = Mirrored(_swap(DEPTHS + len(SPELLING_NAMES) + 1, DEPTHS + 1), _GRID, gain=2)
        self.blocks = nn.ModuleList(map(Block, _DILATIONS))
        self.shared = Mirrored(_GRID, _swap(1, 0))
        self.own = Mirrored(_GRID, _swap(conventions, 0), gain=0)
        nn.init.constant_(self.shared.bias, -2.0)

    def forward(
        self, likeness: Tensor, tables: Tensor, words: tuple[Tensor, Tensor], mask: Tensor | None
    ) -> Tensor:
        """(pairs, conventions, rows, columns). `mask` has one channel, which is 0 in padding."""
        cosines, forth, back = likeness.split([DEPTHS, 1, 1], 1)
        sharp = _hidden(SHARPNESS * cosines, mask)
        inputs = [4 * cosines - 2, tables, sharp.softmax(3), forth, sharp.softmax(2), back]
        source, target = (
            self.word(functional.dropout(side, _WORD_DROPOUT, self.training)).transpose(1, 2)
            * self._word_scale
            for side in words
        )
        grid = (
            self.first(torch.cat(inputs, 1)) + source.unsqueeze(3) + target[:, _GRID].unsqueeze(2)
        )
        for block in self.blocks:
            grid = block(grid, mask)
        return self.shared(grid) + self.own(grid)
