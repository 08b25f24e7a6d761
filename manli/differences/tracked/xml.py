"""Making Word's elements."""

import re
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count

from lxml import etree

from manli.documents.word.names import Element, W, child

DATE = "%Y-%m-%dT%H:%M:%SZ"
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_MARK = re.compile(r"\[(struck|hidden): ([^\]]*)\]|(?<=\w)([\^_])\(([^)]*)\)")
_LOOKS = {
    "struck": ("strike", {}),
    "hidden": ("vanish", {}),
    "^": ("vertAlign", {"val": "superscript"}),
    "_": ("vertAlign", {"val": "subscript"}),
}
# These change what a run says, so deleted text must not take them from its neighbour.
_TELLING = ("strike", "dstrike", "vanish", "vertAlign", "position", "rStyle", "ins", "del")


def element(name: str, /, *children: Element, **attributes: object) -> Element:
    values = {W + key: _NOT_IN_XML.sub("\ufffd", str(value)) for key, value in attributes.items()}
    made = etree.Element(W + name, values, nsmap={"w": W[1:-1]})
    made.extend(each for each in children if each is not None)
    return made


def set_text(holder: Element, text: str) -> Element:
    holder.text = _NOT_IN_XML.sub("\ufffd", text)
    holder.set(_XML_SPACE, "preserve")
    return holder


def run(text: str, settings: Element = None, holder: str = "t") -> Element:
    made = element("r", deepcopy(settings))
    for part in filter(None, re.split(r"(\n|\t)", text)):
        special = {"\n": "br", "\t": "tab"}.get(part)
        made.append(element(special) if special else set_text(element(holder), part))
    return made


def runs_like(text: str, model: Element, holder: str, *, marks: bool) -> list[Element]:
    """In the formatting of the `model` run. With `marks`, "[struck: x]" is a struck x again."""
    settings = deepcopy(child(model, "rPr"))
    for setting in list(settings) if settings is not None else ():
        is_symbols = re.search("ings|Symbol", setting.get(f"{W}ascii", ""))
        if is_symbols or setting.tag.removeprefix(W) in _TELLING:
            settings.remove(setting)
    runs, at = [], 0
    for mark in _MARK.finditer(text) if marks else ():
        name, attributes = _LOOKS[mark[1] or mark[3]]
        look = element("rPr", element(name, **attributes))
        runs += [run(text[at : mark.start()], settings, holder)] * (at < mark.start())
        runs.append(run(mark[2] or mark[4] or "", look, holder))
        at = mark.end()
    return runs + [run(text[at:], settings, holder)] * (at < len(text))


def settings_of(parent: Element, name: str) -> Element:
    """Its ``pPr``, ``trPr`` or ``tcPr``, which is made if need be."""
    if (found := child(parent, name)) is None:
        parent.insert(int(child(parent, "tblPrEx") is not None), found := element(name))
    return found


def paragraph_like(model: Element) -> Element:
    """An empty one with the same formatting, which does not end a section."""
    settings = deepcopy(child(model, "pPr"))
    if settings is not None:
        names = ("sectPr", "pPrChange", "ins", "del", "framePr")
        etree.strip_elements(settings, *(W + name for name in names))
    return element("p", settings)


class Reviser:
    """Signs and numbers the revisions."""

    def __init__(self, author: str, first_id: int) -> None:
        self._author, self.ids = author, count(first_id)
        self._date = datetime.now(UTC).strftime(DATE)

    def signed(self, tag: str, /, *children: Element, **attributes: object) -> Element:
        signature = {"id": next(self.ids), "author": self._author, "date": self._date}
        return element(tag, *children, **signature, **attributes)

    def mark_paragraph(self, paragraph: Element, kind: str) -> None:
        """Its closing mark was inserted or deleted."""
        settings = settings_of(paragraph, "pPr")
        if (mark := child(settings, "rPr")) is None:
            later = next(settings.iterchildren(f"{W}sectPr", f"{W}pPrChange"), None)
            mark = element("rPr")
            settings.insert(len(settings) if later is None else settings.index(later), mark)
        if child(mark, kind) is None:
            mark.insert(0, self.signed(kind))

    def mark_row(self, row: Element, kind: str) -> None:
        if child(settings := settings_of(row, "trPr"), kind) is None:
            settings.append(self.signed(kind))

    def wrap(self, run: Element, kind: str) -> Element:
        """Marks a run as inserted or moved here, unless it is marked. Gives what holds it."""
        if run.getparent().tag in (f"{W}ins", f"{W}del", f"{W}moveTo", f"{W}moveFrom"):
            return run.getparent()
        wrapper = run.getprevious()
        if wrapper is None or wrapper.tag != W + kind or kind == "moveTo":
            run.addprevious(wrapper := self.signed(kind))
        wrapper.append(run)
        return wrapper

    def name_move(self, first: Element, last: Element, kind: str, move: int) -> None:
        """The two ends of a move are known by the name that they share."""
        first.addprevious(start := self.signed(f"{kind}RangeStart", name=f"move{move}"))
        last.addnext(element(f"{kind}RangeEnd", id=start.get(f"{W}id")))
