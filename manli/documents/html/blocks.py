"""From a page's elements to the tree."""

from collections.abc import Iterator

from manli.documents import marks
from manli.documents.assembling import from_markup
from manli.documents.document import Document
from manli.documents.drafts import Draft, Piece
from manli.documents.html import objects
from manli.documents.html.elements import BLOCKS, HEADINGS, Element, parse, text_pieces
from manli.documents.html.looks import Looks
from manli.documents.marks import PLAIN, Look
from manli.documents.numerals import lettered, roman
from manli.documents.outline import outlined
from manli.documents.plain import has_header
from manli.documents.tree import Attachment, Kind

_UNSEEN = frozenset({"script", "style", "template", "datalist", "rp"})
_NUMERALS = {"a": lettered, "i": roman}
_WIDEST_TABLE = 1000


def read_html(text: str) -> Document:
    root = parse(text)
    blocks = _Flow(text, Looks(text, root)).blocks([root], PLAIN)
    return from_markup(text, outlined(blocks), "html")


class _Flow:
    """Gathers words until an element ends the paragraph."""

    def __init__(self, text: str, looks: Looks, in_code: bool = False) -> None:
        self._text, self._looks, self._in_code = text, looks, in_code
        self._blocks: list[Draft] = []
        self._pieces: list[tuple[Piece, Look]] = []
        self._attachments: list[Attachment] = []

    def blocks(self, elements: list[Element], look: Look) -> list[Draft]:
        for element in elements:
            self._read(element, look)
        self._end_paragraph()
        return self._blocks

    def _inside(self, element: Element, look: Look) -> list[Draft]:
        flow = _Flow(self._text, self._looks, self._in_code or element.tag == "pre")
        return flow.blocks(element.children, look)

    def _read(self, element: Element, outer: Look) -> None:
        tag = element.tag
        if not tag:
            for piece in text_pieces(self._text, element, self._in_code):
                self._add(piece, outer)
            return
        look = self._looks.of(element, outer)
        if tag in BLOCKS or tag == "title":
            self._end_paragraph()
            self._blocks += self._block(element, look)
        elif tag == "br":
            self._add(Piece("\n", element.start, element.end), look)
        elif tag in objects.CONTROLS:
            self._add(Piece(objects.shown(self._text, element), element.start, element.end), look)
        elif tag in objects.EMBEDDED:
            self._attachments.append(objects.embedded(self._text, element))
        elif tag not in _UNSEEN:
            for child in element.children:
                self._read(child, look)
            if tag == "a" and (address := element.attributes.get("href", "").strip()):
                words = objects.words(self._text, element)
                shown = Piece(marks.shown_address(words, address), unprinted=True)
                self._add(shown, look._replace(shift=0))

    def _add(self, piece: Piece, look: Look) -> None:
        after_space = not self._pieces or self._pieces[-1][0].text[-1] in " \n"
        if after_space and not self._in_code and piece.text.startswith(" "):
            piece = Piece(piece.text[1:], min(piece.start + 1, piece.end), piece.end)
        if piece.text:
            self._pieces.append((piece, look))

    def _end_paragraph(self) -> None:
        if self._pieces or self._attachments:
            pieces = list(marks.marked(self._pieces))
            kind: Kind = "code" if self._in_code else "paragraph"
            self._blocks.append(Draft(kind, pieces, attachments=self._attachments))
            self._pieces, self._attachments = [], []

    def _block(self, element: Element, look: Look) -> list[Draft]:
        if element.tag == "table":
            return self._table(element, look)
        blocks = self._inside(element, look)
        if element.tag in HEADINGS:
            for block in (block for block in blocks if block.kind == "paragraph"):
                block.kind, block.level = "heading", int(element.tag[1])
        elif element.tag == "title":
            return [Draft("note", margin=True).hold(blocks)]
        elif element.tag == "li":
            return [Draft("item", label="•", level=1, source=element).hold(blocks)]
        elif element.tag in ("ul", "ol", "menu"):
            return _listed(element, blocks)
        return blocks

    def _table(self, table: Element, look: Look) -> list[Draft]:
        """A browser shows a caption, and whatever is in no cell, above the table."""
        rows: list[Draft] = []
        above: list[Draft] = []
        covered: dict[int, int] = {}
        for row, row_look, in_head in self._rows(table, look):
            if row.tag != "tr":
                above += _Flow(self._text, self._looks).blocks([row], row_look)
                continue
            cells, column = [], 0
            for element in row.children:
                if element.tag not in ("td", "th"):
                    above += _Flow(self._text, self._looks).blocks([element], row_look)
                    continue
                while covered.get(column, 0) > len(rows):
                    column += 1
                columns = (
                    column,
                    column + min(max(_number(element, "colspan", 1), 1), _WIDEST_TABLE),
                )
                if (height := _number(element, "rowspan", 1)) > 1:
                    covered |= dict.fromkeys(range(*columns), len(rows) + height)
                blocks = self._inside(element, self._looks.of(element, row_look))
                cells.append(Draft("cell", columns=columns, source=element).hold(blocks))
                column = columns[1]
            headings = all(cell.source.tag == "th" for cell in cells if cell.text.strip())
            headings = headings and any(cell.source.tag == "th" for cell in cells)
            rows.append(Draft("row", children=cells, header=in_head or headings))
        if rows and not any(element.tag in ("th", "thead") for element in table.walk()):
            rows[0].header = has_header(rows)
        return [*above, Draft("table", children=rows)]

    def _rows(self, holder: Element, look: Look) -> Iterator[tuple[Element, Look, bool]]:
        for element in holder.children:
            if element.tag in ("thead", "tbody", "tfoot", "form"):
                yield from self._rows(element, self._looks.of(element, look))
            else:
                row_look = self._looks.of(element, look) if element.tag == "tr" else look
                yield element, row_look, holder.tag == "thead"


def _listed(element: Element, blocks: list[Draft]) -> list[Draft]:
    """With the numbers that a browser gives. A list straight inside a list is the last item's."""
    step = -1 if "reversed" in element.attributes else 1
    items = sum(block.kind == "item" for block in blocks)
    count, style = (
        _number(element, "start", items if step < 0 else 1),
        element.attributes.get("type", ""),
    )
    found: list[Draft] = []
    for block in blocks:
        in_list = bool(found) and found[-1].kind == "list" and found[-1].source is element
        if block.kind != "item":
            (found[-1].children[-1].children if in_list else found).append(block)
            continue
        if element.tag == "ol":
            count = _number(block.source, "value", count)
            numeral = _NUMERALS.get(style.lower(), str)(count)
            block.label, count = f"{numeral.upper() if style.isupper() else numeral}.", count + step
        if not in_list:
            found.append(Draft("list", source=element))
        found[-1].children.append(block)
    for inner in (each for block in found for item in block.children for each in item.children):
        _deepen(inner)
    return found


def _deepen(block: Draft) -> None:
    block.level += block.kind == "item"
    for child in block.children:
        _deepen(child)


def _number(element: Element, attribute: str, default: int) -> int:
    try:
        return int(element.attributes.get(attribute, "")[:9])
    except ValueError:
        return default
