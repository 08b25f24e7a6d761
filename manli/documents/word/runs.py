"""The words of Word's paragraphs, each piece with the element that it came from."""

from collections.abc import Callable, Sized
from dataclasses import dataclass, field

from manli.documents import marks
from manli.documents.drafts import Draft, Piece
from manli.documents.marks import PLAIN, Look
from manli.documents.symbols import in_font, symbol
from manli.documents.tree import Attachment
from manli.documents.word import drawings
from manli.documents.word.equations import linear
from manli.documents.word.fields import Field, address_after
from manli.documents.word.names import MC, REMOVED, Element, M, R, W, child, is_on, local, value
from manli.documents.word.package import Package
from manli.documents.word.styles import Properties, Styles, properties

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LEAST_SHIFT = 4
"""In half points. Less only straightens a line."""


@dataclass
class Content:
    """Of one paragraph."""

    pieces: list[tuple[Piece, Look]] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    boxes: list[Draft] = field(default_factory=list)
    """What its text boxes and diagrams say."""


@dataclass
class Findings:
    """Of the whole file."""

    notes: list[tuple[str, str]] = field(default_factory=list)
    """The kind and id of each note that is called."""
    capitals: set[Element] = field(default_factory=set)


class Runs:
    """Reads the paragraphs of one part in order, since a field may cover several."""

    def __init__(
        self,
        package: Package,
        part: str,
        styles: Styles,
        findings: Findings,
        read_box: Callable[[Element], list[Draft]],
    ) -> None:
        self._package, self._part, self._styles = package, part, styles
        self._findings, self._read_box = findings, read_box
        self._fields: list[Field] = []
        self._content = Content()

    def read(self, paragraph: Element, style_id: str, content: Content) -> None:
        self._content = content
        self._children(paragraph, self._styles.inherited(style_id, "rPr"), PLAIN)
        # An instruction that never ends would hide the rest of the document.
        if self._fields and next(paragraph.iter(f"{W}instrText", f"{W}fldChar"), None) is None:
            self._fields = [each for each in self._fields if each.shows_result]

    def _children(self, parent: Element, style: Properties, look: Look) -> None:
        for element in parent:
            self._element(element, style, look)

    def _element(self, element: Element, style: Properties, look: Look) -> None:
        name = local(element)
        if element.tag in REMOVED or name.endswith("Pr"):
            return
        if element.tag.startswith(M):
            self._add(linear(element), element, look)
        elif name == "r":
            if (own := child(element, "rPr")) is not None:
                style = (
                    style | self._styles.inherited(value(own, "rStyle"), "rPr") | properties(own)
                )
            self._children(element, style, _look(style) if style else PLAIN)
        elif name == "t":
            font = style[f"{W}rFonts"].get(f"{W}ascii", "") if f"{W}rFonts" in style else ""
            self._add(in_font(element.text or "", font), element, look)
            if is_on(style.get(f"{W}caps")) or is_on(style.get(f"{W}smallCaps")):
                self._findings.capitals.add(element)
        elif name in _CHARACTERS:
            self._add(_CHARACTERS[name], element, look)
        elif name in ("sym", "symEx"):
            given = {key.rpartition("}")[2]: text for key, text in element.attrib.items()}
            self._add(symbol(int(given.get("char", "0"), 16), given.get("font", "")), element, look)
        elif name in ("footnoteReference", "endnoteReference"):
            self._findings.notes.append((name.removesuffix("Reference"), element.get(f"{W}id")))
            self._add(marks.NOTE, element, look._replace(shift=0))
        elif name in ("fldChar", "instrText", "fldSimple"):
            self._field(element, style, look)
        elif name in ("drawing", "pict", "object", "contentPart"):
            self._drawing(element)
        else:
            self._container(element, style, look)

    def _container(self, element: Element, style: Properties, look: Look) -> None:
        pieces, start = self._content.pieces, len(self._content.pieces)
        if element.tag == f"{MC}AlternateContent":
            # The choices say the same thing for different programs.
            found: tuple[Sized, ...] = self._content.attachments, self._content.boxes, pieces
            before = sum(map(len, found))
            for choice in element:
                if sum(map(len, found)) == before:
                    self._children(choice, style, look)
        elif (box := element.find(f"{W}sdtPr/{{*}}checkbox")) is not None:
            ticked = is_on(box.find("{*}checked"))
            self._add(marks.TICKED if ticked else marks.UNTICKED, element, look)
        else:
            self._children(element, style, look)
        if element.tag == f"{W}hyperlink" and len(pieces) > start:
            link = self._package.links(self._part).get(element.get(f"{R}id"))
            words = "".join(piece.text for piece, _ in pieces[start:])
            address = address_after(words, link.target if link else "", element.get(f"{W}anchor"))
            self._add(address, element, look, unprinted=True)

    def _field(self, element: Element, style: Properties, look: Look) -> None:
        step = element.get(f"{W}fldCharType") or local(element)
        if step == "begin":
            self._fields.append(Field(element))
        elif step == "fldSimple":
            self._fields.append(Field(element, element.get(f"{W}instr", ""), in_result=True))
            self._children(element, style, look)
        if not self._fields:
            return
        if step == "instrText":
            self._fields[-1].instruction += element.text or ""
        elif step == "separate":
            self._fields[-1].in_result = True
        elif step in ("end", "fldSimple"):
            ended = self._fields.pop()
            self._add(
                ended.ending(), ended.start, look._replace(shift=0), ended.name == "HYPERLINK"
            )

    def _drawing(self, drawing: Element) -> None:
        content, elements = self._content, list(drawings.contents(drawing))
        content.attachments += drawings.attachments(elements, self._package, self._part)
        for element in elements:
            if element.tag == drawings.TEXT_BOX:
                content.boxes += self._read_box(element)
            elif local(element) == "textpath" and (words := element.get("string")):
                content.boxes.append(Draft("paragraph", [Piece(words, source=drawing)]))
            elif link := self._package.links(self._part).get(element.get(f"{R}dm")):
                data = self._package.xml(link.target)
                content.boxes += () if data is None else drawings.diagram_items(data, drawing)

    def _add(self, text: str, source: Element, look: Look, unprinted: bool = False) -> None:
        if text and all(each.shows_result for each in self._fields[-8:]):
            self._content.pieces.append((Piece(text, 0, 0, source, unprinted), look))
            if self._fields and len(self._fields[-1].result) < 2000:
                self._fields[-1].result += text


def _look(style: Properties) -> Look:
    alignment, position = (value(style.get(W + name)) for name in ("vertAlign", "position"))
    shift = {"superscript": 1, "subscript": -1}.get(alignment, 0)
    if not shift and position.lstrip("-").isdecimal() and abs(int(position)) >= _LEAST_SHIFT:
        shift = 1 if int(position) > 0 else -1
    struck = is_on(style.get(f"{W}strike")) or is_on(style.get(f"{W}dstrike"))
    return Look(is_on(style.get(f"{W}vanish")), struck, shift)
