"""Reading a document in the format that its name or its first bytes show."""

import os
import re
from contextlib import suppress

from manli._util.files import uncompressed_name
from manli.documents.document import Document
from manli.documents.json_text import NotJson, read_json
from manli.documents.options import FILE_FORMATS, check_length
from manli.documents.plain import read_plain
from manli.errors import InputError, ResourceError
from manli.formats.opening import read_bytes, text_of
from manli.limits import Limits

_BY_SUFFIX = {
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".docx", ".docm", ".dotx", ".dotm"), "docx"),
    ".pdf": "pdf",
}
_MAGIC = {b"PK\x03\x04": "docx", b"%PDF-": "pdf"}
_HTML_START = re.compile(r"(?i)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html[\s>])")
_BYTES_PER_CHARACTER = 4


def read_document(
    path: str,
    input_format: str | None,
    encoding: str | None,
    max_chars: int,
    limits: Limits | None = None,
    *,
    as_source: bool = False,
) -> Document:
    """With `as_source`, a text of no known format is read as `source_document` reads it."""
    name, suffix = "standard input" if path == "-" else path, uncompressed_name(path).suffix.lower()
    limits = limits or Limits()
    _check_size(path, input_format or _BY_SUFFIX.get(suffix), max_chars)
    data = read_bytes(path, limits)
    input_format = input_format or _by_magic(data) or _BY_SUFFIX.get(suffix)
    # git compares a new file with an empty one.
    if input_format in FILE_FORMATS and path != os.devnull:
        document = _read_file(data, input_format, name, max_chars, limits)
        check_length(len(document.text), name, max_chars)
        return document
    check_length(len(data) // _BYTES_PER_CHARACTER, name, max_chars)
    text = text_of(data, name, encoding)
    check_length(len(text), name, max_chars)
    if not input_format and suffix in (".json", ".jsonl"):
        with suppress(NotJson):
            return read_json(text)
    if not input_format and suffix != ".txt" and _HTML_START.match(text):
        input_format = "html"
    if not input_format and as_source:
        from manli.documents.source import source_document

        return source_document(text)
    return document_of(text, input_format, name, max_chars)


def document_of(text: str, input_format: str | None, name: str, max_chars: int) -> Document:
    check_length(len(text), name, max_chars)
    if input_format == "markdown":
        from manli.documents.markdown import read_markdown

        return read_markdown(text)
    if input_format == "html":
        from manli.documents.html import read_html

        return read_html(text)
    if input_format == "json":
        try:
            return read_json(text)
        except NotJson as error:
            line = text.count("\n", 0, error.at) + 1
            raise InputError(f"{name}, line {line}: not JSON: {error}") from None
    return read_plain(text)


def _by_magic(data: bytes) -> str | None:
    return next((name for magic, name in _MAGIC.items() if data.startswith(magic)), None)


def _check_size(path: str, input_format: str | None, max_chars: int) -> None:
    """A text that is far too long is refused unread."""
    if input_format not in FILE_FORMATS and os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            if not _by_magic(file.read(8)):
                check_length(os.path.getsize(path) // _BYTES_PER_CHARACTER, path, max_chars)


def _read_file(
    data: bytes, input_format: str, name: str, max_chars: int, limits: Limits
) -> Document:
    if input_format == "docx":
        from manli.documents.word import read_word

        return read_word(data, name, limits)
    try:
        from manli.documents.pdf import read_pdf
    except ModuleNotFoundError as error:
        raise ResourceError(
            f"{name} is a PDF file, which needs {error.name}; run pip install 'manli[pdf]'"
        ) from None
    return read_pdf(data, name, max_chars, limits)
