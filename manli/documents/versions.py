"""Two versions of a document, without the differences that only their formats make."""

import re
from dataclasses import replace

from manli.documents.document import Document

_OUTSIDE = re.compile(r" \([a-zA-Z]+:")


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
    """A page shows the capitals that a style made, and of addresses only those it links to."""
    if pdf.input_format != "pdf" or document.input_format == "pdf":
        return document
    letters = list(document.prose)
    for start, end in document.capitals:
        letters[start:end] = (c.upper() if len(c.upper()) == 1 else c for c in letters[start:end])
    linked = {pdf.prose[start:end] for start, end in pdf.unprinted}
    for start, end in document.unprinted:
        address = document.prose[start:end]
        if not (linked and _OUTSIDE.match(address) or address in linked):
            letters[start:end] = " " * (end - start)
    return replace(document, prose="".join(letters))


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
