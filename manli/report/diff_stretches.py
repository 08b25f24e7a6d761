"""A diff's blocks, grouped as a reader counts changes: a dropped paragraph is one, not five."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from manli.report.markup import escape

if TYPE_CHECKING:
    from manli.differences.blocks import Block, Diff


@dataclass
class Stretch:
    """A changed or reworded block, or a run of other blocks that fared alike."""

    blocks: list[tuple[int, Block]]
    """Each after the number of its paragraph."""
    number: int
    """Its place among the changes, from 1. An unchanged stretch has 0."""
    continues_move: bool
    """Whether it moved together with an earlier stretch."""

    @property
    def first(self) -> Block:
        return self.blocks[0][1]

    @property
    def kind(self) -> str:
        return "moved" if self.first.status == "same" else self.first.status

    @property
    def tag(self) -> str:
        return f"moved and {self.kind}" if self.first.moved and self.kind != "moved" else self.kind

    @property
    def about(self) -> str:
        """As HTML: the tag, with the size of a run or the reasons for a change of meaning."""
        size = len(self.blocks)
        details = f"{size:,} sentences" if size > 1 else ", ".join(self.first.reasons)
        return f"{self.tag}: {escape(details)}" if details else self.tag


def stretches_of(diff: Diff) -> list[Stretch]:
    starts = sorted(block.source[0][0] for block in diff.blocks if block.source and block.target)
    old_rank = {start: rank for rank, start in enumerate(starts)}
    stretches: list[Stretch] = []
    changes, last_moved_rank = 0, None
    for paragraph, blocks in enumerate(diff.paragraphs()):
        for block in blocks:
            continues_move = False
            if block.source and block.target:
                rank = old_rank[block.source[0][0]]
                continues_move = block.moved and last_moved_rank == rank - 1
                last_moved_rank = rank if block.moved else None
            if not (stretches and _extends(stretches[-1].first, block, continues_move)):
                changes += block.differs
                stretches.append(Stretch([], changes if block.differs else 0, continues_move))
            stretches[-1].blocks.append((paragraph, block))
    return stretches


def _extends(first: Block, block: Block, continues_move: bool) -> bool:
    alike = (first.status, first.moved) == (block.status, block.moved)
    edited = block.status in ("changed", "reworded")
    return alike and not edited and (continues_move or not block.moved)
