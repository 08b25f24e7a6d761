"""The tree of a Markdown text, with the place of each character in the text as typed."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.token import Token

from manli.documents.assembling import from_markup
from manli.documents.document import PARAGRAPH_BREAK, Document
from manli.documents.drafts import DEEPEST, Draft, Piece, row_of
from manli.documents.markdown_inline import inline_pieces, keeping_address
from manli.documents.outline import outlined
from manli.documents.plain import cell_spans

_LINE_END = re.compile(r"\r\n?|\n")
_NOTE = re.compile(r"\[\^([^\]\s]+)\]:[ \t]*")
_INTERRUPTS = {"alt": ["paragraph", "reference"]}


class _Parser(MarkdownIt):
    """Leaves addresses as they were typed, so that they can be found in the text."""

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


def read_markdown(text: str) -> Document:
    """Emphasis, heading marks, bullets and quote marks go. Code and links' addresses stay."""
    reader = _Reader(text)
    return from_markup(text, outlined(reader.blocks(iter(_parser().parse(text)))), "markdown")


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"maxNesting": DEEPEST + 10})
    # So a link's definition stays in the prose, and an escape stays a token of its own.
    parser.enable(["table", "strikethrough"]).disable(["reference", "text_join"])
    parser.block.ruler.at("table", _table_with_lines, _INTERRUPTS)  # type: ignore[arg-type]
    parser.block.ruler.before("table", "too_deep", _paragraph_if_deep)
    parser.block.ruler.before("lheading", "note", _note, _INTERRUPTS)  # type: ignore[arg-type]
    parser.inline.ruler.at("link", keeping_address(rules_inline.link))
    parser.inline.ruler.at("image", keeping_address(rules_inline.image))
    return parser


def _line(state: Any, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _paragraph_if_deep(state: Any, start: int, end: int, silent: bool) -> bool:
    """The parser would drop whatever is nested past its limit."""
    return state.level >= DEEPEST and rules_block.paragraph(state, start, end, silent)


def _note(state: Any, start: int, end: int, silent: bool) -> bool:
    """Each footnote starts a paragraph."""
    is_note = bool(_NOTE.match(_line(state, start)))
    return is_note and (silent or rules_block.paragraph(state, start, end, silent))


def _table_with_lines(state: Any, start: int, end: int, silent: bool) -> bool:
    """The parser drops the cells beyond the header's, so each row is cut up anew."""
    before = len(state.tokens)
    found = rules_block.table(state, start, end, silent)
    rows = [token for token in state.tokens[before:] if token.type == "tr_open"]
    if rows:
        table = Token("table", "table", 0)
        table.meta["rows"] = [(row.map[0], _line(state, row.map[0])) for row in rows]
        state.tokens[before:] = [table]
    return found


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text.replace("\0", "\ufffd")
        self._lines = [0, *(end.end() for end in _LINE_END.finditer(text)), len(text), len(text)]

    def blocks(self, tokens: Iterator[Token], in_item: bool = False) -> list[Draft]:
        """Up to the token that closes their container."""
        blocks: list[Draft] = []
        for token in tokens:
            line = token.map[0] if token.map else 0
            if token.nesting < 0:
                break
            if token.type in ("paragraph_open", "heading_open"):
                inline, _ = next(tokens), next(tokens)
                blocks.append(self._paragraph(token, inline, line, in_item and not blocks))
            elif token.type.endswith("list_open"):
                blocks.append(self._list(token, tokens))
            elif token.type == "blockquote_open":
                blocks += self.blocks(tokens)
            elif token.type == "table":
                rows = [self._row(*row) for row in token.meta["rows"]]
                rows[0].header = True
                blocks.append(Draft("table", children=rows))
            elif token.type == "html_block":
                blocks.append(Draft("paragraph", self._verbatim(token.content, line)))
            elif token.type in ("fence", "code_block"):
                info = [p._replace(unprinted=True) for p in self._verbatim(token.info, line)]
                code = self._verbatim(token.content, line + (token.type == "fence"))
                gap = [Piece(PARAGRAPH_BREAK)] if info and code else []
                blocks.append(Draft("code", [*info, *gap, *code]))
        return blocks

    def _paragraph(self, opening: Token, inline: Token, line: int, in_item: bool) -> Draft:
        pieces = inline_pieces(inline.content, inline.children or (), in_item)
        draft = Draft("paragraph", self._placed(pieces, inline.content, line))
        if opening.type == "heading_open":
            draft.kind, draft.level = "heading", int(opening.tag[1])
        elif inline.content.startswith("[^") and (note := _NOTE.match(draft.text)):
            draft.kind, draft.label, draft.typed_label = "note", note[1], note.end()
        return draft

    def _list(self, opening: Token, tokens: Iterator[Token]) -> Draft:
        """An item has the number that it is shown with, whichever was typed."""
        items: list[Draft] = []
        while next(tokens).nesting > 0:
            number = int(opening.attrs.get("start", 1)) + len(items)
            label = f"{number}{opening.markup}" if opening.tag == "ol" else "•"
            item = Draft("item", label=label, level=opening.level // 2 + 1)
            items.append(item.hold(self.blocks(tokens, in_item=True)))
        return Draft("list", children=items)

    def _row(self, line: int, content: str) -> Draft:
        content, cells = content.strip(), []
        offset = self._start(content, line)
        for start, end in cell_spans(content, 0, len(content)):
            tokens = _parser().inline.parse(content[start:end], _parser(), {}, [])
            pieces, shift = inline_pieces(content[start:end], tokens), offset + start
            cells.append(
                Draft(
                    "cell", [p._replace(start=p.start + shift, end=p.end + shift) for p in pieces]
                )
            )
        return row_of(cells)

    def _verbatim(self, content: str, line: int) -> list[Piece]:
        parts = re.finditer(r"\n|[^\S\n]+|\S(?:.*\S)?", content.rstrip())
        return self._placed([Piece(part[0], *part.span()) for part in parts], content, line)

    def _placed(self, pieces: list[Piece], content: str, first_line: int) -> list[Piece]:
        """`content` is what the parser left of these lines: the end of each."""
        starts, shifts, at = [], [], 0
        for line, words in enumerate(content.split("\n"), first_line):
            margin = len(words) - len(words.lstrip())
            starts.append(at)
            shifts.append((self._start(words.strip(), line), at + margin, len(words.strip())))
            at += len(words) + 1

        def in_text(at: int) -> int:
            start, words_start, length = shifts[bisect_right(starts, at) - 1]
            return start + min(max(at - words_start, 0), length)

        return [p._replace(start=in_text(p.start), end=in_text(p.end)) for p in pieces]

    def _start(self, words: str, line: int) -> int:
        start, end = (self._lines[min(k, len(self._lines) - 1)] for k in (line, line + 1))
        return max(self._text.rfind(words, start, end), start) if words else start
