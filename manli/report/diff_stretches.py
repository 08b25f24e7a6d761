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
    renumbered: int = 0
    """How many blocks in a row got a new number, of which this stretch is the first."""

    @property
    def starts_move(self) -> bool:
        return self.first.moved and not self.continues_move

    @property
    def first(self) -> Block:
        return self.blocks[0][1]

    @property
    def kind(self) -> str:
        return "moved" if self.first.status == "same" else self.first.status

    @property
    def tag(self) -> str:
        name = "renumbered" if self.first.only_renumbered else self.kind
        return f"moved and {name}" if self.first.moved and self.kind != "moved" else name

    @property
    def about(self) -> str:
        """As HTML: the tag, with the size of a run or the reasons for a change of meaning."""
        size = len(self.blocks)
        in_cells = all(block.place.column for _, block in self.blocks)
        details = f"{size:,} {'cells' if in_cells else 'sentences'}" if size > 1 else ""
        if self.first.only_renumbered:
            details = f"this and {self.renumbered - 1:,} more" * (self.renumbered > 1)
        else:
            details = details or ", ".join(self.first.reasons)
        return f"{self.tag}: {escape(details)}" if details else self.tag


def stretches_of(diff: Diff) -> list[Stretch]:
    paragraphs = diff.paragraphs()
    starts = sorted(b.source[0][0] for each in paragraphs for b in each if b.source and b.target)
    old_rank = {start: rank for rank, start in enumerate(starts)}
    stretches: list[Stretch] = []
    last_change, last_moved_rank = Stretch([], 0, False), None
    for paragraph, blocks in enumerate(paragraphs):
        for block in blocks:
            continues_move = False
            if block.source and block.target:
                rank = old_rank[block.source[0][0]]
                continues_move = block.moved and last_moved_rank == rank - 1
                last_moved_rank = rank if block.moved else None
            # One new clause gives a new number to all that follow. They count as one change.
            renumbered = block.only_renumbered and not block.moved
            if not block.differs or (renumbered and last_change.renumbered):
                last_change.renumbered += renumbered
                if not stretches or stretches[-1].number:
                    stretches.append(Stretch([], 0, False))
            elif not (stretches and _extends(stretches[-1], block, continues_move)):
                last_change = Stretch([], last_change.number + 1, continues_move, int(renumbered))
                stretches.append(last_change)
            stretches[-1].blocks.append((paragraph, block))
    return stretches


def _extends(stretch: Stretch, block: Block, continues_move: bool) -> bool:
    alike = (stretch.first.status, stretch.first.moved) == (block.status, block.moved)
    edited = block.status in ("changed", "reworded")
    return alike and not edited and (continues_move or not block.moved)
