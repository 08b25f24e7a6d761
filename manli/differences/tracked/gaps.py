"""What lies between two stretches that are kept, and how much of it the versions share."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from manli.differences.tracked.kept import Stretch
from manli.documents.tree import Leaf


@dataclass
class Gap:
    """In one version. Each part is None where the gap does not reach into such a paragraph."""

    tail: Stretch | None = None
    """The rest of the paragraph in which the gap starts; or the whole gap, if it ends there."""
    closes: bool = False
    """Whether the end of that paragraph is in the gap."""
    paragraphs: list[Leaf] = field(default_factory=list)
    head: Stretch | None = None
    """The start of the paragraph in which it ends."""


class Paragraphs:
    """The leaves of one version, from one table that stays to the next."""

    def __init__(self, leaves: Sequence[Leaf]) -> None:
        self.leaves = list({leaf.node: leaf for leaf in leaves}.values())
        self._places = {leaf.node: k for k, leaf in enumerate(self.leaves)}

    def gap(self, left: Stretch | None, right: Stretch | None) -> Gap:
        if left and right and left.leaf is right.leaf:
            return Gap(Stretch(left.leaf, left.end, right.start))
        first = self._places[left.leaf.node] + 1 if left else 0
        end = self._places[right.leaf.node] if right else len(self.leaves)
        return Gap(
            Stretch(left.leaf, left.end, left.leaf.span[1]) if left else None,
            bool(left),
            self.leaves[first:end],
            Stretch(right.leaf, right.leaf.span[0], right.start) if right else None,
        )


def without_shared_space(
    old: Stretch, new: Stretch, proses: tuple[str, str]
) -> tuple[Stretch, Stretch]:
    """White space that both start or end with is kept, whatever its kind and length."""
    sides = [old, new]
    texts = [prose[side.start : side.end] for prose, side in zip(proses, sides, strict=True)]
    if all(text[:1].isspace() for text in texts):
        texts = [text.lstrip() for text in texts]
        sides = [s._replace(start=s.end - len(text)) for s, text in zip(sides, texts, strict=True)]
    if all(text[-1:].isspace() for text in texts):
        lengths = (len(text.rstrip()) for text in texts)
        sides = [s._replace(end=s.start + size) for s, size in zip(sides, lengths, strict=True)]
    return sides[0], sides[1]
