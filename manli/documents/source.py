"""A text in an unknown format, such as a passage that was retrieved for a language model.

It may be prose, Markdown, HTML, JSON, a transcript or a mixture. Markup is taken away only where it
can be nothing else, so no word is ever lost.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from manli.documents.assembling import from_markup
from manli.documents.delimited import delimited_tables
from manli.documents.document import Document
from manli.documents.drafts import Draft, Piece
from manli.documents.json_text import NotJson, json_value
from manli.documents.outline import MARKER, outlined
from manli.documents.plain import plain_blocks, with_bare_headings

_JSON_START = re.compile(
    r"""(?:^[ \t\ufeff]*(?:```\w*\s*)?|(?<=:)[ \t]*)(?P<value>\{\s*["']|\[\s*["'{])""", re.MULTILINE
)
_PAGE = re.compile(
    r"(?i)\s*<(?:!doctype html|html|body|article|section|div|table|[uod]l|p|h[1-6])[\s>]"
)
_JSON_END = re.compile(r"[ \t,]*(?:\s*```)?[ \t]*(?:[\r\n]|\Z)")
_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?[\])]?"
_TURN = re.compile(
    rf"(?:{_TIME}[ \t-]{{1,3}})?[*_\[#]{{0,2}}"
    r"(?P<speaker>[^\W\d_][\w.'’-]{0,24}(?: [\w.'’-]{1,24}){0,3}(?: \([^()\d][^()\n]{0,40}\))?)"
    rf"[*_\]#]{{0,2}}(?: {_TIME})? ?:[*_]{{0,2}}\s+(?=\S)"
)
_MOST_ITEM_WORDS = 8
_PERSONAL = re.compile(r"\b(?:I|[Ww]e|[Ll]et['’]s|me|my)\b")
_INLINE = re.compile(
    r"(?<![\w*\\])(?P<stars>\*{1,3})(?P<stressed>[^\s*](?:[^*]{0,500}[^\s*])?)(?P=stars)(?![\w*])"
    r"|(?<![\w\\])(?P<bars>_{1,2})(?P<lined>[^\s_][^_\n]{0,200} [^_\n]{0,200}[^\s_])(?P=bars)(?!\w)"
    r"|(?<![`\w])`(?P<code>[^`'\n]{1,200})`(?!`)"
    r"|(?<![\w\]])!?\[(?P<link>[^\[\]\n]{1,200})\](?=\((?:https?:|mailto:|[/#.])\S{0,500}\))"
    r"|(?P<wrap>[ \t]{0,80}(?:\r\n?|\n)[ \t]*)"
)


def source_document(text: str) -> Document:
    """Never fails."""
    if _PAGE.match(text) and text.rstrip().endswith(">"):
        from manli.documents.html import read_html

        return read_html(text)
    blocks: list[Draft] = []
    at = 0
    for draft, start, end in _data(text):
        blocks += [*_blocks(text, at, start), draft]
        at = end
    blocks += _blocks(text, at, len(text))
    return from_markup(text, blocks, "text")


def _data(text: str) -> Iterator[tuple[Draft, int, int]]:
    """The values and tables amid the prose, each with its range."""
    at = 0
    for value, start, end in _json_values(text):
        yield from delimited_tables(text, at, start)
        yield value, start, (at := end)
    yield from delimited_tables(text, at, len(text))


def _json_values(text: str) -> Iterator[tuple[Draft, int, int]]:
    """Each that has its lines to itself, but for a label before it or a fence round it."""
    at = 0
    while opening := _JSON_START.search(text, at):
        try:
            value, at = json_value(text, opening.start("value"))
        except NotJson as error:
            at = max(error.at, opening.end())
            continue
        if closing := _JSON_END.match(text, at):
            at = closing.end()
            yield value, opening.start(), at


def _blocks(text: str, start: int, end: int) -> list[Draft]:
    speakers = _speakers(text[start:end])

    def turn(line: str) -> re.Match[str] | None:
        match = _TURN.match(line) if speakers else None
        return match if match and match["speaker"] in speakers else None

    blocks = list(plain_blocks(text, (start, end), turn))
    last_turn = None
    found = []
    for block in blocks:
        if block.kind == "paragraph" and (match := turn(block.text)):
            piece = block.pieces[0]
            block.pieces = [Piece(piece.text[match.end() :], piece.start + match.end(), piece.end)]
            block.kind, block.label, last_turn = "turn", match["speaker"], block
        elif last_turn and block.kind == "paragraph" and _follows(text, last_turn, block):
            last_turn.children.append(block)
            continue
        found.append(block)
    _mark_bare_items(text, found)
    for block in with_bare_headings(found):
        _without_markup(block)
        if block.kind == "turn":
            block.children = outlined(block.children)
    return outlined(found)


def _mark_bare_items(text: str, blocks: list[Draft]) -> None:
    """Under a line that ends in a colon, short or indented lines are a list without bullets."""
    indents: list[int] = []
    for above, block in pairwise(blocks):
        words = block.text
        if block.kind != "paragraph" or not above.pieces or not _follows(text, above, block):
            indents.clear()
            continue
        if (
            above.text.endswith(":")
            and above.kind in ("paragraph", "item")
            and not MARKER.match(above.text)
        ):
            indents.append(above.indent)
        while len(indents) > 1 and indents[-1] >= block.indent:
            indents.pop()
        short = len(words.split()) <= _MOST_ITEM_WORDS and words[-1] not in ".:!?"
        if indents and (short or block.indent > indents[0]) and not MARKER.match(words):
            block.kind, block.level = "item", len(indents)
        else:
            indents.clear()


def _follows(text: str, before: Draft, block: Draft) -> bool:
    """Whether the block is on the very next line."""
    end, start = (before.children or [before])[-1].pieces[0].end, block.pieces[0].start
    return start - end < 20 and text[end:start].isspace() and text.count("\n", end, start) < 2


def _speakers(text: str) -> set[str]:
    """Empty unless the text is a transcript. "Colour: red" is a field, and keeps its name."""
    lines = [line.strip() for line in text.splitlines()]
    turns = [(m["speaker"], line[m.end() :]) for line in lines if (m := _TURN.match(line))]
    turns = [(name, words) for name, words in turns if name[0].isupper() or " " not in name]
    counts = Counter(name for name, _ in turns)
    spoken = sum(words[-1] in ".?!" or len(words.split()) > 5 for _, words in turns)
    personal = sum(bool(_PERSONAL.search(words)) for _, words in turns)
    alternate = len(turns) >= 2 * len(counts) or 3 * personal >= len(turns)
    is_transcript = len(counts) > 1 and 2 * spoken > len(turns) and alternate
    return set(counts) if is_transcript else set()


def _without_markup(block: Draft) -> None:
    if block.kind != "code":
        block.pieces = [part for piece in block.pieces for part in _inline(piece.text, piece.start)]
    for child in block.children:
        _without_markup(child)


def _inline(text: str, offset: int) -> Iterator[Piece]:
    at = 0
    for mark in _INLINE.finditer(text):
        yield Piece(text[at : mark.start()], offset + at, offset + mark.start())
        at, inner = mark.end(), mark.lastgroup or ""
        if inner == "wrap":
            yield Piece(" ", offset + mark.start(), offset + at)
        elif inner == "code":
            yield Piece(mark[inner], offset + mark.start(inner), offset + mark.end(inner))
        else:
            yield from _inline(mark[inner], offset + mark.start(inner))
        if inner == "link":
            yield Piece(" ", offset + at, offset + at)
    yield Piece(text[at:], offset + at, offset + len(text))
