"""The head: from word vectors and token-pair tables to a logit for every link."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from manli.features.tables import TABLE_NAMES
from manli.training.scorer.layers import Dense

CHANNELS = 48
_BLOCKS = 4
_PRODUCTS, _PRODUCT_SIZE = 12, 32
_LOCAL, _POOLED, _SYNTAX, _RIVALS = 24, 16, 4, 4


def _masked(grid: Tensor, mask: Tensor | None) -> Tensor:
    return grid if mask is None else grid * mask.to(grid.dtype)


def _shares(grid: Tensor, mask: Tensor | None) -> list[Tensor]:
    """Each cell's share of its row and of its column, for (pairs, channels, rows, columns)."""
    if mask is not None:
        grid = grid + (mask.to(grid.dtype) - 1) * 1e4
    return [grid.softmax(3), grid.softmax(2)]


class GridLayer(nn.Module):
    """Lets each link see its neighbours, its rivals, and the links of its heads and children."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(CHANNELS)
        self.split = Dense(CHANNELS, _LOCAL + _POOLED + _SYNTAX + _RIVALS)
        self.local = nn.Conv2d(_LOCAL, CHANNELS, 3, padding=1)
        self.rows = Dense(_POOLED, CHANNELS, 0.3)
        self.columns = Dense(_POOLED, CHANNELS, 0.3)
        self.distant = Dense(4 * _SYNTAX + 2 * _RIVALS, CHANNELS, 0.5)
        self.out = Dense(CHANNELS, CHANNELS, 0.5)

    def forward(self, grid: Tensor, up: Tensor, across: Tensor, mask: Tensor | None) -> Tensor:
        """`grid` is (pairs, rows, columns, channels); `up` and `across` hold each side's heads."""
        parts = _masked(self.split(self.norm(grid)).relu().permute(0, 3, 1, 2), mask)
        local, pooled, syntax, rivals = parts.split([_LOCAL, _POOLED, _SYNTAX, _RIVALS], dim=1)
        source_head = up @ syntax
        distant = [
            source_head,
            syntax @ across.transpose(2, 3),
            source_head @ across.transpose(2, 3),
            up.transpose(2, 3) @ syntax @ across,
            *_shares(3 * rivals, mask),
        ]
        mixed = self.local(local).permute(0, 2, 3, 1)
        mixed = mixed + self.distant(torch.cat(distant, 1).permute(0, 2, 3, 1))
        mixed = mixed + self.rows(pooled.amax(3).transpose(1, 2)).unsqueeze(2)
        mixed = mixed + self.columns(pooled.amax(2).transpose(1, 2)).unsqueeze(1)
        return grid + self.out(mixed.relu())


class Grid(nn.Module):
    def __init__(self, width: int, depths: int, outputs: int = 2) -> None:
        super().__init__()
        self.project = Dense(width, _PRODUCTS * _PRODUCT_SIZE)
        self.source = Dense(width, CHANNELS, 0.3)
        self.target = Dense(width, CHANNELS, 0.3)
        self.tables = Dense(len(TABLE_NAMES), CHANNELS, 2.0)
        self.likeness = Dense(3 * depths + _PRODUCTS, CHANNELS)
        self.blocks = nn.ModuleList(GridLayer() for _ in range(_BLOCKS))
        self.norm = nn.LayerNorm(CHANNELS)
        self.logits = Dense(CHANNELS, outputs)
        nn.init.constant_(self.logits.bias, -3.0)

    def cells(
        self,
        source: Tensor,
        target: Tensor,
        tables: Tensor,
        heads: tuple[Tensor, Tensor],
        mask: Tensor | None,
    ) -> Tensor:
        """From (pairs, depths, words, width) vectors to (pairs, rows, columns, CHANNELS)."""
        units = [functional.normalize(side, dim=3, eps=1e-6) for side in (source, target)]
        cosines = units[0] @ units[1].transpose(2, 3)
        source, target = source[:, -1], target[:, -1]
        left, right = (
            self.project(side).reshape(-1, side.shape[1], _PRODUCTS, _PRODUCT_SIZE)
            for side in (source, target)
        )
        products = left.permute(0, 2, 1, 3) @ right.permute(0, 2, 3, 1) * (2 / _PRODUCT_SIZE)
        likeness = torch.cat([3 * cosines, *_shares(15 * cosines, mask), products], 1)
        grid = self.tables(tables) + self.likeness(likeness.permute(0, 2, 3, 1))
        grid = grid + self.source(source).unsqueeze(2) + self.target(target).unsqueeze(1)
        for block in self.blocks:
            grid = block(grid, heads[0].unsqueeze(1), heads[1].unsqueeze(1), mask)
        return self.norm(grid.float())

    def read(self, cells: Tensor) -> Tensor:
        """(pairs, outputs, rows, columns) logits."""
        with torch.autocast("cpu", enabled=False):
            return self.logits(cells).permute(0, 3, 1, 2)
