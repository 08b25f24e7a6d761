"""Opening a PDF file, and refusing one that has no text to read."""

import logging
import re
import zlib
from contextlib import closing, suppress
from threading import Lock

import pypdfium2 as pdfium
from pypdfium2 import raw

from manli.documents.document import Document
from manli.documents.options import check_length
from manli.documents.pdf.layout import laid_out
from manli.documents.pdf.letters import read_page
from manli.documents.pdf.page import Page
from manli.errors import InputError
from manli.formats.packing import check_unpacked
from manli.limits import Limits

logger = logging.getLogger("manli")

_PDFIUM = Lock()
"""It must not be called from two threads at once."""
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_CHUNK_BYTES = 1 << 14
_MOST_LETTERS_ON_A_SCAN = 100
"""Scanners stamp a date or a number on the picture."""
_OCR = "run text recognition (OCR) on it first"


def read_pdf(data: bytes, name: str, max_chars: int, limits: Limits) -> Document:
    _check_streams(data, name, limits)
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as file:
            pages = _pages(file, name, max_chars)
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise InputError(f"{name} has a password; save a copy without one") from None
        raise InputError(f"{name}: not a PDF file, or one that is damaged") from None
    scans = [number for number, page in enumerate(pages, 1) if _is_scan(page)]
    text = "".join(
        line.text for k, page in enumerate(pages, 1) for line in page.lines if k not in scans
    )
    if not text and any(page.pictures for page in pages):
        raise InputError(f"{name} is a scan, with pictures of pages and no text; {_OCR}")
    if 2 * len(re.findall("[\ue000-\uf8ff\ufffd]", text)) > len(text):
        raise InputError(f"{name}: its fonts do not say which letters they show; {_OCR}")
    if scans:
        shown = ", ".join(map(str, scans[:10])) + ", ..." * (len(scans) > 10)
        logger.warning("%s: no text can be read in the picture that fills page %s", name, shown)
    return laid_out(pages)


def _pages(file: pdfium.PdfDocument, name: str, max_chars: int) -> list[Page]:
    pages, chars = [], 0
    file.init_forms()
    for k in range(len(file)):
        page = file[k]
        if _has_entries(page):
            # What was typed or ticked in a form becomes a part of the page, once it is loaded anew.
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
            page.close()
            page = file[k]
        with closing(page):
            pages.append(read_page(page, k + 1))
        chars += sum(len(line.text) for line in pages[-1].lines)
        check_length(chars, name, max_chars)
    return pages


def _has_entries(page: pdfium.PdfPage) -> bool:
    kinds = set()
    for k in range(raw.FPDFPage_GetAnnotCount(page)):
        kinds.add(raw.FPDFAnnot_GetSubtype(annotation := raw.FPDFPage_GetAnnot(page, k)))
        raw.FPDFPage_CloseAnnot(annotation)
    return bool(kinds - {raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_POPUP})


def _is_scan(page: Page) -> bool:
    areas = ((box.right - box.left) * (box.bottom - box.top) for box, _ in page.pictures)
    letters = sum(len(line.text) for line in page.lines)
    share = 0.8 if letters else 0.4
    return letters <= _MOST_LETTERS_ON_A_SCAN and sum(areas) > share * page.width * page.height


def _check_streams(data: bytes, name: str, limits: Limits) -> None:
    """PDFium unpacks a page whole, however large. Pictures are never unpacked."""
    size = at = 0
    while stream := _STREAM.search(data, at):
        at, unpacker = stream.end(), zlib.decompressobj()
        if re.search(rb"/Subtype\s*/Image", data[max(at - 400, 0) : at].rpartition(b"obj")[2]):
            continue
        with suppress(zlib.error):
            for start in range(at, len(data), _CHUNK_BYTES):
                size += len(unpacker.decompress(data[start : start + _CHUNK_BYTES]))
                check_unpacked(name, size, limits)
                if unpacker.eof:
                    break
