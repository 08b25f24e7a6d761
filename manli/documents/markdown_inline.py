"""The words of one Markdown paragraph, heading or cell, each with its range as typed."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from markdown_it.token import Token

from manli.documents import marks
from manli.documents.drafts import Piece

_TASK_BOX = re.compile(r"\[([ xX])\](?=\s)")


def keeping_address(rule: Callable[[Any, bool], bool]) -> Callable[[Any, bool], bool]:
    """The parser's rule for a link or an image, which also notes what follows the words."""

    def noting(state: Any, silent: bool) -> bool:
        start = state.pos
        if (found := rule(state, silent)) and not silent:
            end, bracket = state.pos, start + (state.src[start] == "!")
            words_end = state.md.helpers.parseLinkLabel(state, bracket)
            state.tokens[-1].meta["address"] = state.src[words_end:end]
        return found

    return noting


def inline_pieces(content: str, tokens: Iterable[Token], in_item: bool = False) -> list[Piece]:
    """Their ranges count in `content`, and a piece that has one stays on its line."""
    reader = _Reader(content)
    reader.read(tokens)
    pieces = reader.pieces
    if in_item and (box := _TASK_BOX.match(content)) and pieces[0].text.startswith(box[0]):
        rest = Piece(pieces[0].text[3:], 3, pieces[0].end)
        pieces[:1] = Piece(marks.UNTICKED if box[1] == " " else marks.TICKED, 0, 3), rest
    return pieces


class _Reader:
    """The parser gives no ranges, so every token is stepped over in turn, markup too."""

    def __init__(self, content: str) -> None:
        self._content, self._at = content, 0
        self.pieces: list[Piece] = []

    def read(self, tokens: Iterable[Token]) -> None:
        link = None
        for token in tokens:
            if token.type in ("softbreak", "hardbreak"):
                self._put(" ", "\n")
            elif token.type == "text_special":
                self._put(token.content, token.markup)
            elif token.type in ("s_open", "s_close"):
                self._put(marks.STRUCK if token.nesting > 0 else marks.END, token.markup)
            elif token.markup == "autolink":
                self._step("<" if token.nesting > 0 else ">")
            elif token.type == "link_open":
                link = token
                self._step("[")
            elif token.type == "link_close" and link:
                self._address(link, token.meta["address"])
            elif token.type == "image":
                self._step("![")
                self.read(token.children or ())
                self._address(token, token.meta["address"])
            elif token.type == "code_inline":
                self._code(token)
            elif token.nesting:
                self._step(token.markup)
            else:
                self._lines(token.content)

    def _code(self, token: Token) -> None:
        self._step(token.markup)
        unpadded = self._content[self._at : self._at + len(token.content) + 1]
        self._at += unpadded.replace("\n", " ") != f"{token.content}`"
        self._lines(self._content[self._at : self._at + len(token.content)])
        self._step(token.markup)

    def _address(self, token: Token, address: str) -> None:
        start, end = self._step(address)
        pieces = [Piece(" (", start, start + 2)]
        at = start + 2
        parts = filter(None, (str(token.attrs.get(name, "")) for name in ("href", "src", "title")))
        for k, part in enumerate(parts):
            found = self._content.find(part, at, end) if "\n" not in part else -1
            span = (found, found + len(part)) if found >= 0 else (at, end - 1)
            pieces += [Piece(" " * bool(k), at, at), Piece(part, *span)]
            at = span[1]
        pieces.append(Piece(")", end - 1, end))
        self.pieces += [piece._replace(unprinted=True) for piece in pieces]

    def _lines(self, text: str) -> None:
        for k, line in enumerate(text.split("\n")):
            if k:
                self._put(" ", "\n")
            self._put(line, line)

    def _put(self, text: str, typed: str) -> None:
        if text:
            self.pieces.append(Piece(text, *self._step(typed)))

    def _step(self, typed: str) -> tuple[int, int]:
        start = self._content.find(typed, self._at)
        if start < 0:
            return self._at, self._at
        self._at = start + len(typed)
        return start, self._at
