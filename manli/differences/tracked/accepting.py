"""Accepting the tracked changes that the new version came with, as its reader did."""

from lxml import etree

from manli.documents.word.names import REMOVED, Element, W, child

_RECORDS = (
    *("rPrChange", "pPrChange", "sectPrChange", "tblPrChange", "tblPrExChange", "tblGridChange"),
    *("trPrChange", "tcPrChange", "numberingChange", "cellIns", "cellMerge"),
    *(f"move{way}Range{end}" for way in ("From", "To") for end in ("Start", "End")),
)


def accept_all(root: Element) -> None:
    """Otherwise, rejecting all changes would go back past the old version."""
    for mark in list(root.iter(*REMOVED, f"{W}cellDel")):
        settings = mark.getparent()
        if settings.tag in (f"{W}trPr", f"{W}tcPr"):
            _remove(settings.getparent())
        elif settings.tag == f"{W}rPr" and settings.getparent().tag == f"{W}pPr":
            settings.remove(mark)
            _run_on(settings.getparent().getparent())
        else:
            settings.remove(mark)
    etree.strip_elements(root, *(W + name for name in _RECORDS))
    etree.strip_tags(root, f"{W}ins", f"{W}moveTo")
    for table in list(root.iter(f"{W}tbl")):
        if next(table.iter(f"{W}tr"), None) is None:
            _remove(table)


def _run_on(paragraph: Element) -> None:
    following = next(paragraph.itersiblings(f"{W}p", f"{W}tbl"), None)
    if following is not None and following.tag == f"{W}p":
        start = int(child(following, "pPr") is not None)
        following[start:start] = [each for each in paragraph if each.tag != f"{W}pPr"]
        _remove(paragraph)


def _remove(element: Element) -> None:
    if element.getparent() is not None:
        element.getparent().remove(element)
