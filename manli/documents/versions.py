"""Two versions of a document, without the differences that only their formats make."""

import re
from dataclasses import replace

from manli.documents.document import Document

_ANCHOR = re.compile(r"(?<=\S) \(#[^\W\d][^\s()]*\)")


def comparable(old: Document, new: Document) -> tuple[Document, Document]:
    """Ranges of the prose of a version that is no PDF stay as they are."""
    formats = {old.input_format, new.input_format}
    if "pdf" in formats:
        old, new = _printed(old, new), _printed(new, old)
        old, new = _beside(old, new), _beside(new, old)
    if "pdf" in formats or len(formats) > 1 and old.leaves and new.leaves:
        old, new = _without_margins(old), _without_margins(new)
    return old, new


def _beside(document: Document, other: Document) -> Document:
    return document.read_beside(other) if document.read_beside else document


def _printed(document: Document, pdf: Document) -> Document:
    """A page shows the capitals that a style made, and not the names of anchors."""
    if document.input_format in ("pdf", "text"):
        return document
    parts, at = [], 0
    for start, end in document.capitals:
        capitals = (c.upper() if len(c.upper()) == 1 else c for c in document.prose[start:end])
        parts += [document.prose[at:start], *capitals]
        at = end
    typed = set(_ANCHOR.findall(pdf.prose))
    prose = _ANCHOR.sub(
        lambda anchor: anchor[0] if anchor[0] in typed else " " * len(anchor[0]),
        "".join(parts) + document.prose[at:],
    )
    return replace(document, prose=prose)


def _without_margins(document: Document) -> Document:
    margins = {node for node in document.root.children if node.margin}
    if not margins:
        return document
    children = tuple(node for node in document.root.children if node not in margins)
    root = replace(document.root, children=children)
    leaves = tuple(
        leaf._replace(parents=(root, *leaf.parents[1:]))
        for leaf in document.leaves
        if margins.isdisjoint((leaf.node, *leaf.parents))
    )
    return replace(document, root=root, leaves=leaves)
