"""The comments of a redline."""

import posixpath

from lxml import etree

from manli.differences.tracked.base import Base
from manli.differences.tracked.text import Text
from manli.differences.tracked.xml import Reviser, element, run
from manli.documents.word.names import Element, R, W, child
from manli.documents.word.package import CONTENT_TYPES, Package, relationships_of
from manli.text import Span

_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"


class Comments:
    """They join any that the file has."""

    def __init__(self, base: Base, text: Text, reviser: Reviser) -> None:
        self._base, self._text, self._reviser = base, text, reviser
        self._root: Element = None

    def add(self, lines: list[str], span: Span | None, quote: str = "") -> None:
        """Word allows none in a header, a text box or a note. Those go where the reader will
        pass them, and `quote` what they are about.
        """
        comment = self._reviser.signed("comment")
        number = comment.get(f"{W}id")
        start, end = (element(f"commentRange{side}", id=number) for side in ("Start", "End"))
        if span:
            self._text.place(start, span[0], span, before=True)
            self._text.place(end, span[1], span, before=False)
        if not (self._is_in_body(start) and self._is_in_body(end)):
            paragraph = self._nearest_paragraph(start, span)
            paragraph.extend([start, end])
            lines = [*lines, quote]
        end.addnext(element("r", element("commentReference", id=number)))
        comment.extend(element("p", run(line)) for line in lines if line)
        if self._root is None:
            self._root = _comments_of(self._base.package)
        self._root.append(comment)

    def _is_in_body(self, mark: Element) -> bool:
        around = list(mark.iterancestors(f"{W}body", f"{W}txbxContent"))
        return around == [self._base.body]

    def _nearest_paragraph(self, mark: Element, span: Span | None) -> Element:
        drawing = self._text.drawing_at(span[0]) if span else None
        around = (mark if drawing is None else drawing).iterancestors(f"{W}p")
        if paragraphs := list(filter(self._is_in_body, around)):
            return paragraphs[0]
        body = self._base.body
        if (last := next(body.iterchildren(f"{W}p", reversed=True), None)) is None:
            body.insert(len(body) - (child(body, "sectPr") is not None), last := element("p"))
        return last


def existing_comments(package: Package) -> Element:
    return package.xml(package.related(package.main, "comments"))


def _comments_of(package: Package) -> Element:
    if (root := existing_comments(package)) is not None:
        return root
    name = posixpath.join(posixpath.dirname(package.main), "comments.xml")
    package.put(name, root := element("comments"))
    if (links := package.xml(relationships_of(package.main))) is None:
        links = etree.fromstring(f'<Relationships xmlns="{_RELATIONSHIPS}"/>')
        package.put(relationships_of(package.main), links)
    kind = f"{R[1:-1]}/comments"
    for dangling in [link for link in links if link.get("Type") == kind]:
        links.remove(dangling)
    _add_entry(links, "Relationship", Id="rIdRedline", Type=kind, Target="comments.xml")
    types = package.xml(CONTENT_TYPES)
    if all(entry.get("PartName") != f"/{name}" for entry in types):
        _add_entry(types, "Override", PartName=f"/{name}", ContentType=_CONTENT_TYPE)
    return root


def _add_entry(listing: Element, tag: str, **attributes: str) -> None:
    etree.SubElement(listing, etree.QName(etree.QName(listing).namespace, tag), attributes)
