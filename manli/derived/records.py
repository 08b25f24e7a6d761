"""Results as lists of flat dicts, which ``pandas.DataFrame`` takes as they are."""

from typing import Any

from manli.alignment import Alignment
from manli.derived.changes import chars_or_place
from manli.errors import unknown_name
from manli.text import Span, Tokens


def alignment_records(alignment: Alignment, of: str) -> list[dict[str, Any]]:
    """One record for each edit, change or link."""
    source, target = alignment.source, alignment.target

    def sides(old: tuple[Span, ...], new: tuple[Span, ...]) -> dict[str, Any]:
        return _side("source", source, old) | _side("target", target, new)

    if of == "edits":
        return [
            {"type": edit.type}
            | sides(edit.source_parts, edit.target_parts)
            | {"score": edit.score, "confidence": edit.confidence, "relation": edit.relation}
            for edit in alignment.edits
        ]
    if of == "changes":
        return [{"kind": c.kind} | sides((c.source,), (c.target,)) for c in alignment.changes]
    if of == "links":
        return [sides(((i, i + 1),), ((j, j + 1),)) for i, j in alignment.links]
    raise unknown_name("kind of record", of, ("edits", "changes", "links"))


def _side(name: str, text: Tokens, parts: tuple[Span, ...]) -> dict[str, Any]:
    tokens = (parts[0][0], parts[-1][1]) if parts else None
    chars = chars_or_place(text, tokens) if tokens else None
    words = " … ".join(text.phrase(part) for part in parts if part[0] < part[1])
    columns = "text", "token_start", "token_end", "start", "end"
    values = words, *(tokens or (None, None)), *(chars or (None, None))
    return {f"{name}_{column}": value for column, value in zip(columns, values, strict=True)}
