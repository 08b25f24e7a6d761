"""Running heads, page numbers and watermarks, which are no part of the text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from manli.documents.pdf.hints import Hints
from manli.documents.pdf.page import Line, Page, joined, rows_of

_BAND = 0.16
"""Of the page's height, at its top and at its foot."""
_MOST_ROWS = 3
_NUMBER = r"(?:\d{1,4}|[ivxlc]{1,6})"
_PAGE_NUMBER = re.compile(
    rf"(?i)[\W_]*(?:(?P<word>page|p\.)\s*)?(?P<number>{_NUMBER})(?:\s*(?:/|of)\s*\d+)?[\W_]*"
)
_NAMES_PAGE = re.compile(r"(?i)\bpage\s+\d+\s+of\s+\d+\b")


def margin_lines(pages: list[Page], hints: Hints, in_tables: set[Line]) -> dict[Line, str]:
    """Each with what it says besides the page's number."""
    edges = [(k, edge) for k, page in enumerate(pages) for edge in _edges(page, in_tables)]
    pages_with: dict[tuple[object, ...], set[int]] = defaultdict(set)
    for k, edge in edges:
        for row, _ in edge:
            for key in _keys(row, k):
                pages_with[key].add(k)

    def repeats(row: list[Line], k: int, apart: bool) -> bool:
        """A line of the text may stand at the same place on a few pages, by chance."""
        least = 2 if apart else max(3, len(pages) // 2)
        return any(len(pages_with[key]) >= min(least, max(len(pages), 2)) for key in _keys(row, k))

    # A head that names the section changes, but stays where the others are.
    slots = Counter(round(e[0][0][0].y) for k, e in edges if e and repeats(e[0][0], k, e[0][1]))
    found: dict[Line, str] = {}
    for k, edge in edges:
        for depth, (row, _) in enumerate(edge):
            text, apart = joined(row).text, any(gap for _, gap in edge[depth:])
            in_slot = edge[depth][1] and slots[round(row[0].y)] > max(len(pages) / 3, 1)
            numbering = apart and _is_page_number(text, len(pages))
            if not (numbering or in_slot or repeats(row, k, apart) or hints.is_margin(text)):
                break
            found |= {line: "" if numbering else _without_page(line.text) for line in row}
    askew = Counter(text for page in pages for text in {line.text for line in page.askew})
    for line in (line for page in pages for line in page.askew):
        if askew[line.text] > max(len(pages) / 2, 1) or hints.is_margin(line.text):
            found[line] = line.text
    return found


def _edges(page: Page, in_tables: set[Line]) -> Iterator[list[tuple[list[Line], bool]]]:
    """The outermost rows, from the edge inwards, each with whether a gap follows it."""
    rows = rows_of(page.lines)
    for edge, inwards in ((0, rows), (page.height, rows[::-1])):
        found = []
        for k, row in enumerate(inwards[:_MOST_ROWS]):
            if abs(row[0].y - edge) > _BAND * page.height or row[0] in in_tables:
                break
            gap = abs(inwards[k + 1][0].y - row[0].y) if k + 1 < len(rows) else page.height
            found.append((row, gap > 1.7 * row[0].size))
        yield found


def _keys(row: list[Line], page: int) -> Iterator[tuple[object, ...]]:
    """Equal for rows at one height that differ at most in a number that counts the pages."""
    text, y = " ".join(line.text for line in row), round(row[0].y / 2)
    yield y, text
    for number in re.finditer(r"(?<![\d.,])\d{1,4}(?![.,]?\d)", text):
        yield y, text[: number.start()], int(number[0]) - page, text[number.end() :]


def _is_page_number(text: str, pages: int) -> bool:
    """Alone, 2024 or 500 is more likely a year or a sum."""
    if not (found := _PAGE_NUMBER.fullmatch(text)) or re.search(r"[$€£%]", text):
        return bool(_NAMES_PAGE.search(text)) and pages > 1
    return bool(found["word"]) or not found["number"].isdigit() or int(found["number"]) <= pages


def _without_page(text: str) -> str:
    words = re.sub(r"(?i)\bpage\s+\d+(?:\s+of\s+\d+)?|^\d{1,4}\b|\b\d{1,3}$", "", text)
    return words.strip(" |-–—·") if any(map(str.isalpha, words)) else ""
