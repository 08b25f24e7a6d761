"""JSON as records, lists and values, each value with its range in the text as given.

The standard library gives no ranges, so it only decodes the escapes. JSON Lines and the way
that Python prints a dict are read too, since both turn up as the output of tools.
"""

import json
import re
from collections.abc import Iterator

from manli.documents.assembling import from_markup
from manli.documents.document import Document
from manli.documents.drafts import DEEPEST, Draft, Piece, typed

_SPACE = re.compile(r"[\s\ufeff]*")
_STRING = re.compile(r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'""")
_BARE = re.compile(r"-?(?:\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|Infinity)|[Tt]rue|[Ff]alse|null|None|NaN")
_ESCAPE = re.compile(
    r"\\u(?i:d[89ab][\da-f]{2})\\u(?i:d[c-f][\da-f]{2})"
    r"|\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[\"'\\/bfnrt])"
)
_CLOSING = {"{": "}", "[": "]"}


class NotJson(ValueError):
    def __init__(self, cause: str, at: int) -> None:
        super().__init__(cause)
        self.at = at


def read_json(text: str) -> Document:
    values, at = [], _skip(text, 0)
    while at < len(text):
        value, at = json_value(text, at)
        values.append(value)
        at = _skip(text, at)
    return from_markup(text, values, "json")


def json_value(text: str, at: int, depth: int = 0) -> tuple[Draft, int]:
    """The value that starts here, and where it ends."""
    if string := _STRING.match(text, at):
        pieces = list(_unescaped(text, at + 1, string.end() - 1))
        value = Draft("value", pieces)
        if not value.text.strip():
            value.pieces = [typed(text, *string.span())]
        return value, string.end()
    if bare := _BARE.match(text, at):
        return Draft("value", [typed(text, *bare.span())]), bare.end()
    if not (closing := _CLOSING.get(text[at : at + 1])):
        raise NotJson("a value is expected", at)
    if depth >= DEEPEST:
        raise NotJson(f"it is nested more than {DEEPEST} deep", at)
    start, at, children = at, _skip(text, at + 1), []
    while not text.startswith(closing, at):
        key, at = _key(text, at) if closing == "}" else ("", at)
        child, at = json_value(text, at, depth + 1)
        child.label = key
        children.append(child)
        if text.startswith(",", at := _skip(text, at)):
            at = _skip(text, at + 1)
        elif not text.startswith(closing, at):
            raise NotJson(f"a comma or {closing} is expected", at)
    if not children:
        return Draft("value", [Piece(text[start] + closing, start, at + 1)]), at + 1
    return Draft("record" if closing == "}" else "list", children=children), at + 1


def _key(text: str, start: int) -> tuple[str, int]:
    if not (_STRING.match(text, start) or _BARE.match(text, start)):
        raise NotJson("a key is expected", start)
    key, at = json_value(text, start)
    if not text.startswith(":", at := _skip(text, at)):
        raise NotJson("a colon is expected", at)
    return key.text, _skip(text, at + 1)


def _unescaped(text: str, start: int, end: int) -> Iterator[Piece]:
    for escape in _ESCAPE.finditer(text, start, end):
        yield typed(text, start, escape.start())
        written = escape[0].replace("\\x", "\\u00").replace("\\'", "'")
        character = json.loads(f'"{written}"')
        # Half of a surrogate pair could not be printed.
        yield Piece("\ufffd" if "\ud800" <= character <= "\udfff" else character, *escape.span())
        start = escape.end()
    yield typed(text, start, end)


def _skip(text: str, at: int) -> int:
    return _SPACE.match(text, at).end()  # type: ignore[union-attr]
