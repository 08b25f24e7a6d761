"""From bytes to text, in UTF-8 or else in the encoding that charset_normalizer finds."""

import codecs
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from manli.errors import UsageError

UNDECODED = re.compile("[\udc80-\udcff]")
"""A byte that could not be decoded stays in the text, so that only its row is refused."""

# Given a free choice, the library misreads a third of small English files in Windows-1252.
_USUAL = ["ascii", "utf_8", "cp1252", "utf_16", "utf_32"]
_UNMARKED = ["utf_16_le", "utf_16_be"]
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:....)+(?<=[\0- ])")


def decoded(
    blocks: Iterable[bytes], encoding: str | None, warn: Callable[[str], None]
) -> Iterator[str]:
    """Without an `encoding`, the first block that is more than ASCII settles it."""
    decoder = _decoder(encoding) if encoding else None
    rest = iter(blocks)
    following = next(rest, b"")
    while block := following:
        following = next(rest, b"")
        if decoder is None:
            if following and (whole := _WHOLE_CHARACTERS.match(block)):
                block, following = whole[0], block[whole.end() :] + following
            if (found := _encoding_of(block, not following)) == "cp1252":
                warn("not UTF-8, so read as Windows-1252; give --encoding if that is wrong")
            decoder = None if found == "ascii" else _decoder(found)
        yield decoder.decode(block, final=not following) if decoder else block.decode("ascii")


def _encoding_of(sample: bytes, is_last: bool) -> str:
    # Windows-1252 can read nearly any bytes, and the library may like that reading better.
    if sample.startswith(codecs.BOM_UTF8):
        return "utf_8"
    if b"\0" not in sample:
        with suppress(UnicodeError):
            codecs.getincrementaldecoder("utf_8")().decode(sample, final=is_last)
            return "ascii" if sample.isascii() else "utf_8"

    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    declared = sample.startswith(b"<?xml") and any_specified_encoding(sample[:100])
    candidates = _USUAL + _UNMARKED * (b"\0" in sample)
    if declared and declared != "latin_1" and not declared.startswith("utf"):
        candidates = ["ascii", "utf_8", declared]
    # Links, markup and control characters look like a mess to the library, and are still text.
    matches = from_bytes(sample, cp_isolation=candidates, threshold=math.inf)
    names = [match.encoding for match in matches] or ["utf_8"]
    return "utf_8" if names[0] == "cp1252" and "utf_8" in names else names[0]


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise UsageError(
            f"unknown encoding {encoding!r}; try utf-8, utf-16, cp1252 or mac-roman"
        ) from None
    return codecs.getincrementaldecoder(encoding)("surrogateescape")
