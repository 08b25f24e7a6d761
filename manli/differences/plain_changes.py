"""Changes that need no aligner: a new number, or white space inside what was one word."""

import re
from collections.abc import Iterable
from dataclasses import replace

from manli.derived.changes import Change, ChangeKind, chars_or_place
from manli.text import Span, Tokens

_TOKEN = re.compile(r"\w+(?:\.\w+)*|\S")
_KINDS: dict[str, ChangeKind] = {"replace": "replaced", "insert": "inserted", "delete": "deleted"}


def plain_tokens(text: str) -> Tokens:
    found = list(_TOKEN.finditer(text))
    return Tokens(text, tuple(each[0] for each in found), tuple(each.span() for each in found))


def plain_changes(old: Tokens, new: Tokens) -> tuple[Change, ...]:
    from rapidfuzz.distance import Levenshtein

    marks: list[tuple[ChangeKind, Span, Span]] = []
    for tag, *ends in Levenshtein.opcodes(old.tokens, new.tokens).as_list():
        before, after = (ends[0], ends[1]), (ends[2], ends[3])
        if tag == "equal":
            continue
        if marks and (marks[-1][1][1], marks[-1][2][1]) == (before[0], after[0]):
            marks[-1] = "replaced", (marks[-1][1][0], before[1]), (marks[-1][2][0], after[1])
        else:
            marks.append((_KINDS[tag], before, after))
    return tuple(
        Change(kind, a, b, chars_or_place(old, a), chars_or_place(new, b)) for kind, a, b in marks
    )


def shifted(changes: Iterable[Change], tokens: Span, chars: Span) -> list[Change]:
    """`tokens` and `chars` say how far, in the old text and in the new."""
    return [
        replace(
            change,
            source=moved_by(change.source, tokens[0]),
            target=moved_by(change.target, tokens[1]),
            source_chars=moved_by(change.source_chars, chars[0]),
            target_chars=moved_by(change.target_chars, chars[1]),
        )
        for change in changes
    ]


def moved_by(span: Span, distance: int) -> Span:
    return span[0] + distance, span[1] + distance
