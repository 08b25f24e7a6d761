"""The prose of a Markdown text, with the place of each character in the text as typed."""

import re
from array import array
from collections.abc import Iterable

from markdown_it import MarkdownIt
from markdown_it.token import Token

from manli.documents.document import CELL_BREAK, PARAGRAPH_BREAK, Document

_LINE_END = re.compile(r"\r\n?|\n")
_WORD_OR_SPACE = re.compile(r"\S+|\s+")
# The parser drops whatever is nested deeper.
_MOST_NESTING = 100


class _Parser(MarkdownIt):
    """Leaves addresses as they were typed, so that they can be found in the text."""

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


def read_markdown(text: str) -> Document:
    """Emphasis, heading marks, bullets and quote marks go. Code and links' addresses stay."""
    parser = _Parser("commonmark", {"maxNesting": _MOST_NESTING}).enable("table")
    # So a link's definition stays in the prose, and an escape stays a token of its own.
    parser.disable(["reference", "text_join"])
    lines = [0, *(end.end() for end in _LINE_END.finditer(text)), len(text)]
    prose, in_row = _Prose(text), False
    for token in parser.parse(text):
        in_row = token.type == "tr_open" or (in_row and token.type != "tr_close")
        if token.type == "tr_close":
            prose.separate(PARAGRAPH_BREAK)
        elif token.type == "heading_open":
            prose.start_heading()
        if not token.map or not (token.content or token.info) or token.nesting:
            continue
        prose.enter(lines[token.map[0]], lines[token.map[1]])
        if token.type == "inline":
            prose.skip_to(token.content.partition("\n")[0])
            _add_inline(prose, token.children or ())
        elif token.type == "html_block":
            prose.add(token.content)
        else:
            for line in (token.info, *token.content.split("\n")):
                prose.add(line.strip())
                prose.separate(PARAGRAPH_BREAK)
        prose.separate(CELL_BREAK if in_row else PARAGRAPH_BREAK)
    return prose.document()


def _add_inline(prose: "_Prose", tokens: Iterable[Token]) -> None:
    link = None
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            prose.add(" ")
        elif token.type == "text_special":
            prose.put(token.content, typed=token.markup)
        elif token.type == "link_open":
            link = None if token.markup == "autolink" else token
        elif token.type == "link_close" and link:
            _add_address(prose, link)
        elif token.type == "image":
            _add_inline(prose, token.children or ())
            _add_address(prose, token)
        else:
            prose.add(token.content)


def _add_address(prose: "_Prose", token: Token) -> None:
    parts = (str(token.attrs.get(name, "")) for name in ("href", "src", "title"))
    for piece in (" (", " ".join(filter(None, parts)), ")"):
        prose.add(piece)


class _Prose:
    """Grows piece by piece. The parser gives only line numbers, so each piece is looked up."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._pieces: list[str] = []
        self._starts, self._ends = array("q"), array("q")
        self._at = self._end = 0
        self._separator = ""
        self._headings: set[int] = set()

    def enter(self, start: int, end: int) -> None:
        self._at, self._end = max(self._at, start), end

    def skip_to(self, typed: str) -> None:
        self._at = max(self._text.find(typed, self._at, self._end), self._at)

    def separate(self, separator: str) -> None:
        """It is written only if more follows."""
        if self._pieces and self._separator != PARAGRAPH_BREAK:
            self._separator = separator

    def start_heading(self) -> None:
        self._headings.add(len(self._starts) + len(self._separator))

    def add(self, content: str) -> None:
        for piece in _WORD_OR_SPACE.findall(content):
            self.put(piece, typed="" if piece.isspace() else piece)

    def put(self, piece: str, typed: str) -> None:
        if separator := self._separator:
            self._separator = ""
            self.put(separator, typed="")
        start = self._text.find(typed, self._at, self._end)
        start, self._at = (self._at, self._at) if start < 0 else (start, start + len(typed))
        self._pieces.append(piece)
        if self._at - start == len(piece):
            self._starts.extend(range(start, self._at))
            self._ends.extend(range(start + 1, self._at + 1))
        else:
            self._starts.extend([start] * len(piece))
            self._ends.extend([self._at] * len(piece))

    def document(self) -> Document:
        origins = self._starts, self._ends
        return Document(self._text, "".join(self._pieces), origins, frozenset(self._headings))
