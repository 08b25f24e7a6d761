"""How the prose shows what a reader sees and plain letters do not say, alike in every format."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from manli.documents.drafts import Piece

TICKED, UNTICKED = "☒", "☐"
NOTE = "[note]"
"""Where a footnote is called. Its number is left out, since each new note would change it."""
STRUCK, HIDDEN, END = "[struck: ", "[hidden: ", "]"

_RAISED = dict(zip("0123456789+-−=()n ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ ", strict=True))
_LOWERED = dict(zip("0123456789+-−=() ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ ", strict=True))
_SAME_ON_THE_LINE = re.compile(r"\s*(?:st|nd|rd|th|[®™©*†‡°,.]*)\s*")
_SCHEME = re.compile("^(?:https?://|mailto:)")


class Look(NamedTuple):
    """The formatting that can change what words mean."""

    hidden: bool = False
    struck: bool = False
    shift: int = 0
    """1 if raised, and -1 if lowered."""


PLAIN = Look()


def marked(pieces: Iterable[tuple[Piece, Look]], trait: int = 0) -> Iterator[Piece]:
    """The pieces, with marks round each stretch that has a trait of a look."""
    for value, group in groupby(pieces, key=lambda pair: pair[1][trait]):
        is_shift, pairs = trait == len(PLAIN) - 1, list(group)
        inner = [piece for piece, _ in pairs] if is_shift else list(marked(pairs, trait + 1))
        text = "".join(piece.text for piece in inner) if value else ""
        if not text.strip():
            yield from inner
            continue
        opening, shown, closing = (
            shifted(text, value > 0) if is_shift else ((HIDDEN, STRUCK)[trait], text, END)
        )
        at = 0
        for k, piece in enumerate(inner):
            inner[k] = piece._replace(text=shown[at : (at := at + len(piece.text))])
        worded = [k for k, piece in enumerate(inner) if piece.text.strip()]
        first, last = inner[worded[0]], inner[worded[-1]]
        if opening:
            inner.insert(worded[-1] + 1, Piece(closing, last.end, last.end))
            inner.insert(worded[0], Piece(opening, first.start, first.start))
        yield from inner


def shifted(text: str, raised: bool) -> tuple[str, str, str]:
    """Raised or lowered text, between what opens and closes it: 10⁶, H₂O, x^(a), but 1st."""
    small = _RAISED if raised else _LOWERED
    if _SAME_ON_THE_LINE.fullmatch(text):
        return "", text, ""
    if all(character in small for character in text):
        return "", "".join(small[character] for character in text), ""
    return "^(" if raised else "_(", text, ")"


def shown_address(words: str, address: str) -> str:
    """What follows a link's words: one that leads elsewhere is a change, though they are not."""
    plain = [_SCHEME.sub("", text.strip()).rstrip("/") for text in (words, address)]
    return f" ({address})" if address and plain[0] != plain[1] else ""


def grouped(text: str) -> str:
    """A part of an equation, in brackets unless it is plainly one thing."""
    return text if re.fullmatch(r"\w?|[\d.]+|\([^()]*\)", text) else f"({text})"


def script(text: str, raised: bool) -> str:
    """An equation's index or exponent, where even a star or a comma means something."""
    opening, shown, closing = shifted(text, raised)
    on_the_line = text.strip() and not opening and shown == text
    return f"{'^' if raised else '_'}({text})" if on_the_line else opening + shown + closing
