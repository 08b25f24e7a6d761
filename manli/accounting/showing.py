"""What a judge is shown: agreed facts in one form, and an edit alone in a short context."""

from collections.abc import Iterable, Sequence

from manli.accounting.pairing import Gap, Pairing
from manli.accounting.units import Unit
from manli.text import Span

_CONTEXT = 6
"""Units on each side of an edit."""


def rewritten(string: str, replacements: Iterable[tuple[Span, str]]) -> str:
    for (start, end), words in sorted(replacements, reverse=True):
        string = string[:start] + words + string[end:]
    return string


def alone(units: Sequence[Unit], start: int, end: int, instead: Sequence[Unit]) -> tuple[str, str]:
    """The words round ``units[start:end]``, as they are and with others in their place."""
    first, last = max(start - _CONTEXT, 0), end + _CONTEXT
    # A short rest of the sentence does less harm than a cut.
    before = units[0 if first < _CONTEXT // 2 else first : start]
    after = units[end : len(units) if len(units) - last < _CONTEXT // 2 else last]
    one, other = (_joined([before, middle, after]) for middle in (units[start:end], instead))
    return one, other


def revision_alone(pairing: Pairing, gap: Gap) -> tuple[str, str]:
    return alone(pairing.old, gap.at[0], gap.at[0] + len(gap.old), gap.new)


def _joined(parts: Iterable[Sequence[Unit]]) -> str:
    words = ""
    for part in filter(None, parts):
        piece = part[0].parse.phrase((part[0].tokens[0], part[-1].tokens[1]))
        is_attached = piece[0] in ".,;:!?)-" or piece[:2] in ("'s", "’s") or words[-1:] in "(-"
        words += piece if is_attached else f" {piece}"
    return words
