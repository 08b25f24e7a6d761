"""The result of comparing two documents."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from manli.derived.changes import Change
from manli.text import Span

BlockStatus = Literal["same", "reworded", "changed", "added", "deleted"]
PieceKind = Literal["kept", "deleted", "inserted", "moved_from", "moved_to"]


class Piece(NamedTuple):
    """A stretch of a redline, which shows the old and the new words in one line."""

    kind: PieceKind
    text: str


@dataclass(frozen=True)
class Block:
    """Sentences of the two documents that belong together."""

    status: BlockStatus
    moved: bool
    source: tuple[Span, ...]
    """The code points of each old sentence."""
    target: tuple[Span, ...]
    changes: tuple[Change, ...] = ()
    """Their tokens count from the block's start, and their code points from the document's."""
    reasons: tuple[str, ...] = ()
    """Why the block is ``changed``, such as ``number`` or ``negation``."""
    pieces: tuple[Piece, ...] = field(default=(), repr=False)
    """The redline, without markup or line breaks."""
    opens_paragraph: bool = field(default=False, repr=False)
    heading: bool = field(default=False, repr=False)

    @property
    def differs(self) -> bool:
        return self.status != "same" or self.moved

    def to_dict(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "moved": self.moved,
            "source": [list(span) for span in self.source],
            "target": [list(span) for span in self.target],
            "changes": [change.to_dict() for change in self.changes],
            "reasons": list(self.reasons),
        }


@dataclass(frozen=True, repr=False)
class Diff:
    """Every sentence of both texts is in one block."""

    source: str
    """The old text, which the blocks' ranges count in. From a Word file, its paragraphs."""
    target: str
    blocks: tuple[Block, ...]
    """In the order of the new text, with a deleted block where it stood."""

    @property
    def differs(self) -> bool:
        return any(block.differs for block in self.blocks)

    def counts(self) -> dict[str, int]:
        """How many blocks differ in each way. A moved block may also count under its status."""
        statuses = [block.status for block in self.blocks]
        found = {name: statuses.count(name) for name in ("changed", "reworded", "added", "deleted")}
        return found | {"moved": sum(block.moved for block in self.blocks)}

    def paragraphs(self) -> list[list[Block]]:
        found: list[list[Block]] = []
        for block in self.blocks:
            if block.opens_paragraph or not found:
                found.append([])
            found[-1].append(block)
        return found

    def to_dict(self) -> dict[str, Any]:
        blocks = [block.to_dict() for block in self.blocks]
        return {"blocks": blocks, "source_text": self.source, "target_text": self.target}

    def to_records(self) -> list[dict[str, Any]]:
        """For ``pandas.DataFrame``: each change, and each block added, deleted or moved."""
        records = []
        for number, block in enumerate(self.blocks):
            about = {"block": number, "status": block.status, "reasons": ", ".join(block.reasons)}
            whole = {"added": "inserted", "deleted": "deleted"}.get(block.status)
            marks = [(c.kind, (c.source_chars,), (c.target_chars,)) for c in block.changes]
            for kind, old, new in [
                *[(whole or "moved", block.source, block.target)] * bool(whole or block.moved),
                *marks,
            ]:
                sides = _quote("source", self.source, old) | _quote("target", self.target, new)
                records.append(about | {"kind": kind} | sides)
        return records

    def __repr__(self) -> str:
        return f"<Diff: {self.summary()}>"

    def summary(self) -> str:
        counts = [f"{count:,} {name}" for name, count in self.counts().items() if count]
        return ", ".join(counts) or "no differences"


def _quote(name: str, text: str, spans: tuple[Span, ...]) -> dict[str, Any]:
    start, end = (spans[0][0], spans[-1][1]) if spans else (None, None)
    words = text[start:end] if spans else ""
    return {f"{name}_text": words, f"{name}_start": start, f"{name}_end": end}
