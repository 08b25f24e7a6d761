"""The text of a Word file, as it reads with all tracked changes accepted."""

import zlib
from collections.abc import Iterator
from itertools import chain
from typing import Any
from zipfile import BadZipFile, ZipFile

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from lxml.etree import XMLSyntaxError

from manli.documents.assembling import from_file
from manli.documents.document import CELL_BREAK, PARAGRAPH_BREAK, Document
from manli.documents.drafts import Draft, Piece
from manli.errors import InputError, LimitError

_PARAGRAPH, _RUN, _ROW, _CELL = map(qn, ("w:p", "w:r", "w:tr", "w:tc"))
_MATH_TEXT = qn("m:t")
# A text box is stored twice, the second time for old programs.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_LEFT_OUT = (qn("w:del"), qn("w:moveFrom"), _FALLBACK)
_AFTER_THE_BODY = (
    RELATIONSHIP_TYPE.FOOTNOTES,
    RELATIONSHIP_TYPE.ENDNOTES,
    RELATIONSHIP_TYPE.HEADER,
    RELATIONSHIP_TYPE.FOOTER,
)
_UNREADABLE = (
    *(BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(XMLSyntaxError, KeyError, ValueError, AttributeError),
)


def read_word(path: str, most_bytes: int) -> Document:
    """The body with its tables and text boxes, and then notes, headers and footers."""
    with open(path, "rb") as file:
        try:
            parts = ZipFile(file).infolist()
            size = sum(part.file_size for part in parts if part.filename.endswith(".xml"))
            roots = list(_roots(docx.Document(file))) if size <= most_bytes else None
        except _UNREADABLE:
            raise InputError(
                f"{path}: not a Word file, or one that is damaged or has a password"
            ) from None
    if roots is None:
        raise LimitError(f"{path}: it unpacks to {size:,} bytes; split it or raise --max-chars")
    drafts: list[Draft] = []
    for separator, paragraph, words in chain.from_iterable(map(_paragraphs, roots)):
        if drafts and separator != PARAGRAPH_BREAK:
            drafts[-1].pieces.append(Piece(separator + words))
        elif (paragraph.style or "").startswith(("Heading", "Title")):
            drafts.append(Draft("heading", [Piece(words)], level=1))
        else:
            drafts.append(Draft("paragraph", [Piece(words)]))
    return from_file(drafts, "docx")


def _roots(document: Any) -> Iterator[Any]:
    yield _with_addresses(document.element, document.part)
    for kind in _AFTER_THE_BODY:
        parts = [link.target_part for link in document.part.rels.values() if link.reltype == kind]
        for part in sorted(parts, key=lambda part: part.partname):
            yield _with_addresses(parse_xml(part.blob), part)


def _with_addresses(root: Any, part: Any) -> Any:
    """A link that leads elsewhere is a change, though its words are the same."""
    for link in root.iter(qn("w:hyperlink")):
        if link.rId in part.rels and (address := part.rels[link.rId].target_ref) != link.text:
            link.append(run := OxmlElement("w:r"))
            run.text = f" ({address})"
    return root


def _paragraphs(root: Any) -> Iterator[tuple[str, Any, str]]:
    """Each with the separator before it, and its text. A row of a table reads as one line."""
    last_cell, runs_on = None, False
    for paragraph in root.iter(_PARAGRAPH):
        if text := _text_of(paragraph):
            cell = next(paragraph.iterancestors(_CELL), None)
            same_row = cell is not last_cell and _row_of(cell) is _row_of(last_cell)
            yield "" if runs_on else CELL_BREAK if same_row else PARAGRAPH_BREAK, paragraph, text
            last_cell, runs_on = cell, True
        # A tracked deletion of the paragraph's mark joins it to the next.
        runs_on = runs_on and bool(paragraph.xpath("w:pPr/w:rPr/w:del"))


def _row_of(cell: Any) -> Any:
    return None if cell is None else next(cell.iterancestors(_ROW), None)


def _text_of(paragraph: Any) -> str:
    # The library's own paragraph.text misses tracked insertions, fields and content controls.
    return "".join(
        run.text or ""
        for run in paragraph.iter(_RUN, _MATH_TEXT)
        if next(run.iterancestors(_PARAGRAPH)) is paragraph
        and next(run.iterancestors(*_LEFT_OUT), None) is None
    )
