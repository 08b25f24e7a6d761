"""The elements of a page. The standard library's parser is the one that tells where each is."""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser

from manli.documents.drafts import DEEPEST, Piece, typed


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


HEADINGS = _names("h1 h2 h3 h4 h5 h6")
BLOCKS = HEADINGS | _names(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form header hgroup hr legend li main menu nav ol p pre section "
    "summary table tbody td tfoot th thead tr ul"
)
_VOID = _names("area base br col embed hr img input link meta param source track wbr")
_CELLS, _SECTIONS = _names("td th caption"), _names("thead tbody tfoot")
_TABLE_PARTS = _CELLS | _SECTIONS | {"tr", "table"}
# What a start tag ends, if that is open inside the nearest of the second set.
_ENDS: dict[str, tuple[Set[str], Set[str]]] = {
    "li": ({"li"}, _CELLS | {"ul", "ol", "menu"}),
    "option": ({"option"}, {"select"}),
    "a": ({"a"}, _CELLS),
    "tr": (_CELLS | {"tr"}, {"table"}),
    **dict.fromkeys(("dt", "dd"), ({"dt", "dd"}, _CELLS | {"dl"})),
    **dict.fromkeys(_CELLS, (_CELLS, {"table"})),
    **dict.fromkeys(_SECTIONS, (_CELLS | _SECTIONS | {"tr"}, {"table"})),
}
_SPECIAL = re.compile(r"&(?:#[xX]?[\da-fA-F]{1,8}|\w{2,32});?|[ \t\r\n\f]{2,}|[\t\r\n\f]")


@dataclass(eq=False, slots=True)
class Element:
    """Text has no tag."""

    tag: str
    start: int
    end: int
    """Of the text, or of the start tag."""
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)

    def walk(self) -> Iterator["Element"]:
        yield self
        for child in self.children:
            yield from child.walk()


def parse(text: str) -> Element:
    parser = _Parser(text)
    # No tag can start past the last bracket, and the parser is slow to find that out.
    markup_end = text.rfind(">") + 1
    # It fails on some of the "<![" with which Word's pages mark conditions.
    parser.feed(text[:markup_end].replace("<![", "<! "))
    parser.close()
    parser.end_text(markup_end)
    parser.open[-1].children.append(Element("", markup_end, len(text)))
    return parser.open[0]


def text_pieces(text: str, element: Element, keep_space: bool = False) -> Iterator[Piece]:
    at = element.start
    for special in _SPECIAL.finditer(text, at, element.end):
        shown = unescape(special[0]) if special[0][0] == "&" or keep_space else " "
        yield from (typed(text, at, special.start()), Piece(shown, *special.span()))
        at = special.end()
    yield typed(text, at, element.end)


class _Parser(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self._lines = [0, *(end.end() for end in re.finditer("\n", text))]
        self._text: Element | None = None
        self.open = [Element("body", 0, 0)]

    def end_text(self, at: int | None = None) -> int:
        """Text runs up to whatever the parser finds next."""
        line, column = self.getpos()
        at = self._lines[line - 1] + column if at is None else at
        if self._text:
            self._text.end, self._text = at, None
        return at

    def handle_data(self, data: str) -> None:
        if not self._text:
            self._text = Element("", self.end_text(), 0)
            self.open[-1].children.append(self._text)

    def handle_comment(self, data: str) -> None:
        self.end_text()

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start = self.end_text()
        if tag in BLOCKS:
            self._end({"p", *HEADINGS} if tag in HEADINGS else {"p"}, _CELLS)
        if tag in _ENDS:
            self._end(*_ENDS[tag], outermost=True)
        attributes = {name: value or "" for name, value in reversed(attrs)}
        element = Element(tag, start, start + len(self.get_starttag_text() or ""), attributes)
        self.open[-1].children.append(element)
        if tag not in _VOID and (len(self.open) < 2 * DEEPEST or tag in ("script", "style")):
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        self.end_text()
        scope = {"table"} if tag in _TABLE_PARTS else _CELLS if tag in BLOCKS else _TABLE_PARTS
        self._end(HEADINGS if tag in HEADINGS else {tag}, scope)

    def _end(self, tags: Set[str], scope: Set[str], outermost: bool = False) -> None:
        for depth in range(len(self.open) - 1, 0, -1):
            if (tag := self.open[depth].tag) in tags:
                del self.open[depth:]
                if not outermost:
                    return
            elif tag in scope:
                return
