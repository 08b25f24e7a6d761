"""Reading a document in the format that its name shows."""

import os
from pathlib import Path
from zipfile import is_zipfile

from manli._util.files import uncompressed_name
from manli.documents.document import Document
from manli.documents.json_text import NotJson, read_json
from manli.documents.plain import read_plain
from manli.errors import InputError, LimitError
from manli.formats.opening import read_text

_BY_SUFFIX = {".md": "markdown", ".markdown": "markdown", ".docx": "docx"}
_BYTES_PER_CHARACTER = 4
_WORD_BYTES_PER_CHARACTER = 25


def read_document(
    path: str, input_format: str | None, encoding: str | None, max_chars: int
) -> Document:
    """`input_format` is text, markdown or docx."""
    input_format = input_format or _BY_SUFFIX.get(uncompressed_name(path).suffix.lower())
    if not input_format and Path(path).is_file() and is_zipfile(path):
        input_format = "docx"
    if input_format == "docx" and path != os.devnull:
        from manli.documents.word import read_word

        document = read_word(path, max_chars * _WORD_BYTES_PER_CHARACTER)
        _check_length(len(document.text), path, max_chars)
        return document
    if Path(path).is_file():
        _check_length(Path(path).stat().st_size // _BYTES_PER_CHARACTER, path, max_chars)
    return document_of(read_text(path, encoding), input_format, path, max_chars)


def document_of(text: str, input_format: str | None, name: str, max_chars: int) -> Document:
    _check_length(len(text), name, max_chars)
    if input_format == "markdown":
        from manli.documents.markdown import read_markdown

        return read_markdown(text)
    if input_format == "json":
        try:
            return read_json(text)
        except NotJson as error:
            line = text.count("\n", 0, error.at) + 1
            raise InputError(f"{name}, line {line}: not JSON: {error}") from None
    return read_plain(text)


def _check_length(chars: int, name: str, max_chars: int) -> None:
    if chars > max_chars:
        raise LimitError(
            f"{name}: past the limit of {max_chars:,} characters; split it or raise --max-chars"
        )
