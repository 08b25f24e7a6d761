"""How the prose shows what a reader sees and plain letters do not say, alike in every format."""

import re

TICKED, UNTICKED = "☒", "☐"
NOTE = "[note]"
"""Where a footnote is called. Its number is left out, since each new note would change it."""
STRUCK, HIDDEN, END = "[struck: ", "[hidden: ", "]"

_RAISED = dict(zip("0123456789+-−=()n ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ ", strict=True))
_LOWERED = dict(zip("0123456789+-−=() ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ ", strict=True))
_SAME_ON_THE_LINE = re.compile(r"\s*(?:st|nd|rd|th|[®™©*†‡°,.]*)\s*")


def shifted(text: str, raised: bool) -> tuple[str, str, str]:
    """Raised or lowered text, between what opens and closes it: 10⁶, H₂O, x^(a), but 1st."""
    small = _RAISED if raised else _LOWERED
    if _SAME_ON_THE_LINE.fullmatch(text):
        return "", text, ""
    if all(character in small for character in text):
        return "", "".join(small[character] for character in text), ""
    return "^(" if raised else "_(", text, ")"
