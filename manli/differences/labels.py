"""The two texts of a pair, each parted into its label and its words."""

from collections.abc import Sequence
from typing import NamedTuple

from manli.differences.passages import Pair
from manli.differences.versions import Sentence, Version, name_of
from manli.documents.outline import BULLETS
from manli.text import Span


class Side(NamedTuple):
    label: str
    """The number, bullet or key that is shown before the words."""
    typed: Span
    """Where the label is in the prose. It is empty for an automatic one."""
    start: int
    words: str


def sides_of(pair: Pair, old: Version, new: Version) -> tuple[Side, Side]:
    if pair.serial:
        return _all_label(old, pair.old), _all_label(new, pair.new)
    # Between two plain texts, a bullet is a character like any other.
    bullets = {old.document.input_format, new.document.input_format} != {"text"}
    return (
        _side(old, pair.old, _label_to_part(pair.old[0], pair.new[0], bullets)),
        _side(new, pair.new, _label_to_part(pair.new[0], pair.old[0], bullets)),
    )


def side_of(version: Version, sentence: Sentence) -> Side:
    """For one that only this version has."""
    return _side(version, [sentence], _number(sentence))


def is_renumbered(pair: Pair, old: Side, new: Side) -> bool:
    if pair.serial:
        return old.label != new.label
    before, after = pair.old[0], pair.new[0]
    shown = bool(_number(before) or _number(after))
    return shown and before.number != after.number and old.label != new.label


def _number(sentence: Sentence) -> str:
    return sentence.number if sentence.opens else ""


def _bullet(sentence: Sentence) -> str:
    label = sentence.leaf.node.label
    return label if sentence.opens and len(label) == 1 and label in BULLETS else ""


def _label_to_part(sentence: Sentence, other: Sentence, bullets: bool) -> str | tuple[str, ...]:
    """Its own, or the other version's, which this one's reader may have taken for a word."""
    if number := _number(sentence) or _number(other):
        return number
    return tuple(BULLETS) if bullets and _bullet(other) else ""


def _side(version: Version, run: Sequence[Sentence], label: str | tuple[str, ...]) -> Side:
    first, text = run[0], version.text(run)
    start = first.span[0]
    if _number(first) and start == first.leaf.span[0]:
        return Side(first.number, (start, start), start, text)
    if _number(first):
        length = len(text[: first.leaf.span[0] - start].rstrip())
    elif label and text.startswith(label):
        length = len(label) if isinstance(label, str) else 1
        length *= not text[length : length + 1].strip()
    else:
        length = 0
    words = text[length:].lstrip()
    shown = text[:length] or (name_of(first.leaf) if first.opens else "")
    return Side(shown, (start, start + length), start + len(text) - len(words), words)


def _all_label(version: Version, run: Sequence[Sentence]) -> Side:
    end = run[-1].span[1]
    return Side(version.text(run), (run[0].span[0], end), end, "")
