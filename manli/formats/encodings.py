"""Finding a file's encoding from its bytes."""

import codecs
import re
from collections.abc import Callable

from manli.errors import UsageError

UNDECODED = re.compile("[\udc80-\udcff]")
"""A byte that could not be decoded stays in the text, so that only its row is refused."""

_DECODED = re.compile("[^\x00-\x7f\udc80-\udcff]")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")


class Decoder:
    """Reads UTF-8 unless told or shown otherwise, and Windows-1252 in lines that are not."""

    def __init__(self, start: bytes, encoding: str | None, warn: Callable[[str], None]) -> None:
        named = encoding or _evident_encoding(start)
        if not _is_encoding(named or "utf-8"):
            raise UsageError(f"unknown encoding {named!r}; try utf-8, utf-16, cp1252 or mac-roman")
        self._decoder = codecs.getincrementaldecoder(named or "utf-8")("surrogateescape")
        self._guessing = named is None
        self._legacy = False
        self._warn = warn

    def decode(self, data: bytes, final: bool = False) -> str:
        text = self._decoder.decode(data, final)
        if self._guessing and not text.isascii() and UNDECODED.search(text):
            return "\n".join(map(self._mended, text.split("\n")))
        return text

    def _mended(self, line: str) -> str:
        # Valid UTF-8 beside invalid bytes is damage, unless the file is known to be Windows-1252.
        if not UNDECODED.search(line) or (_DECODED.search(line) and not self._legacy):
            return line
        self._legacy = True
        self._warn("not UTF-8, so read as Windows-1252; give --encoding if that is wrong")
        return line.encode("utf-8", "surrogateescape").decode("cp1252", "surrogateescape")


def _evident_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    # English in UTF-16 has a zero in every other byte.
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > max(len(start) // 8, 4 * min(even, odd), 1):
        return "utf-16-be" if even > odd else "utf-16-le"
    if (declared := _DECLARED.match(start)) and _is_encoding(name := declared[1].decode()):
        # Editors change the bytes and leave the declaration, so the common ones are found anew.
        name = codecs.lookup(name).name
        return None if name.startswith("utf") or name in ("ascii", "iso8859-1", "cp1252") else name
    return None


def _is_encoding(name: str) -> bool:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        return False
    return True
