"""The result of comparing two documents."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from manli.derived.changes import Change
from manli.text import Span

if TYPE_CHECKING:
    from manli.differences.comparing import Comparison

BlockStatus = Literal["same", "reworded", "changed", "added", "deleted"]
PieceKind = Literal["kept", "deleted", "inserted", "moved_from", "moved_to"]


class Piece(NamedTuple):
    """A stretch of a redline, which shows the old and the new words in one line."""

    kind: PieceKind
    text: str


class BlockPlace(NamedTuple):
    """Where a block stands: in the new version, or in the old one if it was deleted."""

    headings: tuple[str, ...] = ()
    """Outermost first."""
    clause: str | None = None
    """Its number, such as "4.2(a)"."""
    row: str | None = None
    column: str | None = None
    """Each by its heading, or else by its number. A block that is a whole row has no column."""

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"headings": list(self.headings)}

    def in_table(self) -> str:
        names = (("row", self.row), ("column", self.column))
        return ", ".join(f'{kind} "{name}"' for kind, name in names if name)

    def __str__(self) -> str:
        clause = self.clause and f"clause {self.clause}"
        return ", ".join(filter(None, [*self.headings[-1:], clause, self.in_table()]))


class Explanation(NamedTuple):
    """One edit, and what showed that it keeps the meaning."""

    source_chars: Span | None
    target_chars: Span | None
    by: str | None
    """``letters``, ``fact``, ``judge`` or ``numbering``; None if nothing did."""
    reason: str | None
    probability: float | None = None
    """The judge's, if it was asked."""

    def to_dict(self) -> dict[str, Any]:
        return {name: list(v) if isinstance(v, tuple) else v for name, v in self._asdict().items()}


def placed_anew(
    edits: Iterable[Explanation], old: Callable[[Span], Span], new: Callable[[Span], Span]
) -> list[Explanation]:
    return [Explanation(a and old(a), b and new(b), *rest) for a, b, *rest in edits]  # type: ignore[arg-type]


class Uncompared(NamedTuple):
    """A part without text, such as a picture, in which the versions differ."""

    status: Literal["changed", "added", "deleted"]
    kind: str
    name: str
    source: int | None
    """Where it stands in the old text."""
    target: int | None

    def __str__(self) -> str:
        return f"{self.kind} {self.status}" + (f": {self.name}" if self.name else "")


class Box(NamedTuple):
    """A list, item, table, row or cell that a block is shown in."""

    kind: str
    key: int = 0
    """Tells it from its neighbours."""
    columns: Span = (0, 0)
    """Those that a row or a cell covers, among the columns of both versions."""
    header: bool = False
    bullet: bool = False


class Layout(NamedTuple):
    boxes: tuple[Box, ...] = ()
    """Outermost first."""
    level: int = 0
    """Of a heading."""
    code: bool = False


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
    """Why it is ``changed``, such as ``number``. A ``reworded`` one may be ``renumbered``."""
    pieces: tuple[Piece, ...] = field(default=(), repr=False)
    """The redline, without markup or line breaks."""
    opens_paragraph: bool = field(default=False, repr=False)
    heading: bool = field(default=False, repr=False)
    place: BlockPlace = BlockPlace()
    notes: tuple[str, ...] = ()
    """What the changed words do not show, such as where a reference should point."""
    account: tuple[Explanation, ...] = field(default=(), repr=False)
    layout: Layout = field(default=Layout(), repr=False)
    parts: tuple["Block", ...] = field(default=(), repr=False)
    """Of a whole row or clause: a block for each of its sentences."""

    @property
    def differs(self) -> bool:
        return self.status != "same" or self.moved

    @property
    def only_renumbered(self) -> bool:
        by_numbering = all(each.by == "numbering" for each in self.account)
        return self.reasons == ("renumbered",) and by_numbering

    def to_dict(self, explain: bool = False) -> dict[str, Any]:
        account = {"account": [each.to_dict() for each in self.account]} if explain else {}
        return {
            "status": self.status,
            "moved": self.moved,
            "source": [list(span) for span in self.source],
            "target": [list(span) for span in self.target],
            "changes": [change.to_dict() for change in self.changes],
            "reasons": list(self.reasons),
            "place": self.place.to_dict(),
            "notes": list(self.notes),
            **account,
        }


@dataclass(frozen=True, repr=False)
class Diff:
    """Every sentence of both texts is in one block."""

    source: str
    """The old text, which the blocks' ranges count in. From Word or PDF, what was read."""
    target: str
    blocks: tuple[Block, ...]
    """In the order of the new text, with a deleted block where it stood."""
    uncompared: tuple[Uncompared, ...] = ()
    comparison: "Comparison | None" = field(default=None, compare=False)
    """The two trees and how they were matched, from which a Word redline is made."""

    @property
    def differs(self) -> bool:
        return bool(self.uncompared) or any(block.differs for block in self.blocks)

    def counts(self) -> dict[str, int]:
        """How many blocks differ in each way. A moved block may also count under its status."""
        statuses = [block.status for block in self.blocks]
        found = {name: statuses.count(name) for name in ("changed", "reworded", "added", "deleted")}
        return found | {"moved": sum(block.moved for block in self.blocks)}

    def paragraphs(self) -> list[list[Block]]:
        found: list[list[Block]] = []
        for block in (part for whole in self.blocks for part in whole.parts or (whole,)):
            if block.opens_paragraph or not found:
                found.append([])
            found[-1].append(block)
        return found

    def to_dict(self, explain: bool = False) -> dict[str, Any]:
        return {
            "blocks": [block.to_dict(explain) for block in self.blocks],
            "source_text": self.source,
            "target_text": self.target,
            "uncompared": [part._asdict() for part in self.uncompared],
        }

    def explained(self, block: Block) -> list[str]:
        """A line for each edit of the block, saying what accounted for it."""
        lines = []
        for edit in block.account:
            old, new = (
                self.source[slice(*edit.source_chars or (0, 0))],
                self.target[slice(*edit.target_chars or (0, 0))],
            )
            words = " → ".join(f'"{" ".join(side.split())}"' for side in (old, new))
            verdict = f"the same, by {edit.by}" if edit.by else "not accounted for"
            odds = None if edit.probability is None else f"judged {edit.probability:.2f}"
            details = ", ".join(filter(None, (edit.reason, odds)))
            reason = f" ({details})" if details else ""
            lines.append(f"{words}: {verdict}{reason}" if old or new else verdict + reason)
        return lines

    def to_records(self) -> list[dict[str, Any]]:
        """For ``pandas.DataFrame``: each change, and each block added, deleted or moved."""
        records = []
        for number, block in enumerate(self.blocks):
            about = {"block": number, "status": block.status, "reasons": ", ".join(block.reasons)}
            whole = {"added": "inserted", "deleted": "deleted"}.get(block.status)
            marks = [(c.kind, (c.source_chars,), (c.target_chars,)) for c in block.changes]
            if block.reasons and not marks:
                whole = "replaced"
            place = {"heading": " > ".join(block.place.headings)} | block.place._asdict()
            del place["headings"]
            for kind, old, new in [
                *[(whole or "moved", block.source, block.target)] * bool(whole or block.moved),
                *marks,
            ]:
                sides = _quote("source", self.source, old) | _quote("target", self.target, new)
                records.append(about | {"kind": kind} | sides | place)
        return records

    def __repr__(self) -> str:
        return f"<Diff: {self.summary()}>"

    def summary(self) -> str:
        counts = [f"{count:,} {name}" for name, count in self.counts().items() if count]
        if self.uncompared:
            counts.append(f"{len(self.uncompared):,} not compared")
        return ", ".join(counts) or "no differences"


def _quote(name: str, text: str, spans: tuple[Span, ...]) -> dict[str, Any]:
    start, end = (spans[0][0], spans[-1][1]) if spans else (None, None)
    words = text[start:end] if spans else ""
    return {f"{name}_text": words, f"{name}_start": start, f"{name}_end": end}
