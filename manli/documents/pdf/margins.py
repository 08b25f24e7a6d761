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

    # A line of the text may stand at the same place on two pages by chance, but most there do not.
    rows = [(k, row) for k, edge in edges for row, _ in edge]
    at_height = Counter(_height(row) for _, row in rows)
    repeated = {row[0] for k, row in rows if any(len(pages_with[key]) > 1 for key in _keys(row, k))}
    repeats = Counter(_height(row) for _, row in rows if row[0] in repeated)

    def is_running(row: list[Line], apart: bool) -> bool:
        count, usual = repeats[_height(row)], 2 * repeats[_height(row)] > at_height[_height(row)]
        if row[0] in repeated:
            return usual and (apart or count > max(2, len(pages) / 2))
        # A head that names the section changes, but stays where the others are.
        return usual and apart and count > max(2, len(pages) / 3)

    found: dict[Line, str] = {}
    for _, edge in edges:
        for depth, (row, _) in enumerate(edge):
            text, apart = joined(row).text, any(gap for _, gap in edge[depth:])
            numbering = apart and _is_page_number(text, len(pages))
            if not (numbering or is_running(row, apart) or hints.is_margin(text)):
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


def _height(row: list[Line]) -> int:
    return round(row[0].y / 2)


def _keys(row: list[Line], page: int) -> Iterator[tuple[object, ...]]:
    """Equal for rows at one height that differ at most in a number that counts the pages."""
    text, y = " ".join(line.text for line in row), _height(row)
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
