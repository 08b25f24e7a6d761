"""The parts without text, such as pictures and charts, in which two versions differ."""

import logging
from collections import Counter, defaultdict, deque

from manli.differences.blocks import Uncompared
from manli.documents.document import Document
from manli.documents.tree import Attachment

logger = logging.getLogger("manli")


def uncompared(old: Document, new: Document) -> list[Uncompared]:
    if old.input_format != new.input_format and old.attachments and new.attachments:
        logger.warning("the formats differ, so pictures and the like were only counted")
    found = []
    for before, after in differing_parts(old, new):
        places = _in_text(old, before), _in_text(new, after)
        if after:
            found.append(Uncompared("changed" if before else "added", *after[:2], *places))
        elif before:
            found.append(Uncompared("deleted", *before[:2], *places))
    return found


def differing_parts(
    old: Document, new: Document
) -> list[tuple[Attachment | None, Attachment | None]]:
    """Each as it was and as it is. Each format stores the same picture in its own way."""
    alike = old.input_format == new.input_format
    lost: dict[str, deque[Attachment]] = defaultdict(deque)
    for part in _lacking(old, new):
        lost[part.kind if alike else ""].append(part)
    found: list[tuple[Attachment | None, Attachment | None]] = []
    for part in _lacking(new, old):
        rivals = lost[part.kind if alike else ""]
        before = rivals.popleft() if rivals else None
        if alike or not before:
            found.append((before, part))
    return found + [(part, None) for parts in lost.values() for part in parts]


def _lacking(document: Document, other: Document) -> list[Attachment]:
    spare = Counter(part.digest for part in other.attachments)
    found = []
    for part in document.attachments:
        spare[part.digest] -= 1
        if spare[part.digest] < 0:
            found.append(part)
    return found


def _in_text(document: Document, part: Attachment | None) -> int | None:
    return document.in_text((part.at, part.at))[0] if part else None
