"""Last touches, without which a word processor would reject too little or too much."""

from datetime import datetime, timedelta

from manli.differences.tracked.xml import DATE, Reviser, element, set_text
from manli.documents.word.names import Element, R, W, child
from manli.documents.word.package import Link

_REVISIONS = tuple(W + name for name in ("ins", "del", "moveTo", "moveFrom"))
_APART = timedelta(minutes=2)


def track_new_links(root: Element, links: dict[str, Link], reviser: Reviser) -> None:
    """A link's element cannot be inserted, so it becomes a field, as it does in Word."""
    for link in list(root.iter(f"{W}hyperlink")):
        words = [run for run in link.iter(f"{W}r") if child(run, "commentReference") is None]
        target, anchor = links.get(link.get(f"{R}id")), link.get(f"{W}anchor")
        if words and all(run.getparent().tag in (f"{W}ins", f"{W}moveTo") for run in words):
            code = " HYPERLINK" + (f' "{target.target}"' if target else "")
            code += f' \\l "{anchor}" ' if anchor else " "
            begin, separate, end = (
                element("r", element("fldChar", fldCharType=step))
                for step in ("begin", "separate", "end")
            )
            instruction = element("r", set_text(element("instrText"), code))
            opening = reviser.signed("ins", begin, instruction, separate)
            parent = link.getparent()
            at = parent.index(link)
            parent[at : at + 1] = [opening, *link, reviser.signed("ins", end)]


def keep_revisions_apart(root: Element) -> None:
    """LibreOffice joins two revisions of the same minute across the end of a paragraph, and
    then takes that end for a part of them. So the second is dated a little earlier.
    """
    is_early = is_open = False
    for paragraph in root.iter(f"{W}p"):
        content = list(paragraph.iterchildren(f"{W}r", *_REVISIONS))
        content = [each for each in content if child(each, "commentReference") is None]
        is_early ^= is_open and (not content or content[0].tag in _REVISIONS)
        for revision in paragraph.iter(*_REVISIONS) if is_early else ():
            made = datetime.strptime(revision.get(f"{W}date"), DATE)
            revision.set(f"{W}date", (made - _APART).strftime(DATE))
        is_marked = any(child(paragraph, "pPr", "rPr", kind) is not None for kind in ("ins", "del"))
        is_open = bool(content) and content[-1].tag in _REVISIONS and not is_marked
