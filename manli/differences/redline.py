"""The old and the new words of a block, merged into one line."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from manli.derived.changes import Change
from manli.differences.blocks import Piece, PieceKind
from manli.text import Span, Tokens


def redline(source: Tokens, target: Tokens, changes: Sequence[Change]) -> tuple[Piece, ...]:
    """A moved phrase shows at both of its places, each with its own side of any inner change."""
    old = _kinds(len(source), [(c.kind, c.source) for c in changes], "moved_from", "deleted")
    new = _kinds(len(target), [(c.kind, c.target) for c in changes], "moved_to", "inserted")
    groups = groupby(_merged(source, target, old, new), lambda piece: piece.kind)
    pieces: list[Piece] = []
    for kind, group in groups:
        text = "".join(piece.text for piece in group)
        # A space that stood before a marked phrase is not part of the mark.
        if kind != "kept" and text[0] == " ":
            pieces.append(Piece("kept", " "))
        pieces.append(Piece(kind, text if kind == "kept" else text.lstrip(" ")))
    return tuple(joined(pieces))


def joined(pieces: list[Piece]) -> list[Piece]:
    """With neighbours of one kind made one."""
    if len(pieces) < 2:
        return pieces
    groups = groupby(pieces, lambda piece: piece.kind)
    return [Piece(kind, "".join(piece.text for piece in group)) for kind, group in groups]


def _kinds(
    size: int, marks: Iterable[tuple[str, Span]], moved: PieceKind, changed: PieceKind
) -> list[PieceKind]:
    kinds: list[PieceKind] = ["kept"] * size
    for kind, (start, end) in sorted(marks, key=lambda mark: mark[0] != "moved"):
        kinds[start:end] = [moved if kind == "moved" else changed] * (end - start)
    return kinds


def _merged(
    source: Tokens, target: Tokens, old: list[PieceKind], new: list[PieceKind]
) -> Iterator[Piece]:
    """One piece for each token, with the space before it."""
    i = j = 0
    while i < len(old) or j < len(new):
        removed = False
        while i < len(old) and old[i] != "kept":
            yield Piece(old[i], _spaced(source, i))
            i, removed = i + 1, True
        while j < len(new) and new[j] != "kept":
            # What replaces a phrase follows it closely, as in git.
            yield Piece(new[j], target.tokens[j] if removed else _spaced(target, j))
            j, removed = j + 1, False
        if j < len(new):
            after_removal = removed and _spaced(source, i)[0] == " "
            yield Piece("kept", f" {target.tokens[j]}" if after_removal else _spaced(target, j))
            i, j = i + 1, j + 1


def _spaced(text: Tokens, k: int) -> str:
    apart = k > 0 and text.offsets[k - 1][1] < text.offsets[k][0]
    return " " * apart + text.tokens[k]
