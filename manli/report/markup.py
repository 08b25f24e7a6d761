"""The smallest pieces of every page."""

import html
import re
import unicodedata
from functools import cache
from importlib.resources import files

# Controls and lone surrogates cannot be written; direction overrides would reorder the page.
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def escape(value: object) -> str:
    """The only way by which a user's text enters a page."""
    return html.escape(_UNPRINTABLE.sub("\ufffd", str(value)))


def direction(text: str) -> str:
    """By most of the letters. A browser goes by the first, which may be a foreign name's."""
    kinds = [] if text.isascii() else list(map(unicodedata.bidirectional, text))
    return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"


@cache
def asset(name: str) -> str:
    return (files("manli.report") / "assets" / name).read_text(encoding="utf-8")


def counted(number: int, noun: str) -> str:
    return f"<b>{number:,}</b> {noun}{'' if number == 1 else 's'}"
