"""From the letters that PDFium finds on a page to its lines."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double, c_int, c_void_p, cast, create_string_buffer
from itertools import groupby, pairwise
from statistics import median_low
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from manli.documents.marks import Look
from manli.documents.pdf.graphics import Graphics, Upright
from manli.documents.pdf.page import Box, Line, Page, Run
from manli.documents.symbols import in_font

# In units of the size of the type.
_WIDE_GAP, _WIDEST_SPACE, _WIDEST_GUESS, _LEAST_SHIFT = 0.8, 12.0, 1.5, 0.07
_HYPHENS = {0x02: "-", 0xAD: "-", 0xFFFE: "-", 0x2010: "-", 0x2011: "-", 0: "\ufffd"}
"""PDFium gives a code of its own for a hyphen that ends a line."""
_BOLD = re.compile(r"(?i)bold|black|demi|cmbx|-medi")
_FIXED_PITCH = re.compile(r"(?i)mono(?!type)|courier|consol|cmtt|nimbusmon")
_SYMBOL_FONT = re.compile(r"(?i)(?<!open)symbol|wingdings")


class _Font(NamedTuple):
    size: float
    turn: int
    """In degrees."""
    name: str
    bold: bool
    fixed_pitch: bool


class _Letter(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    font: _Font
    before: str
    """A space that was drawn, "?" for one that PDFium guessed, or nothing."""
    gap_from: float
    """Where the last letter or space ended."""


def read_page(source: pdfium.PdfPage, number: int) -> Page:
    text = source.get_textpage()
    count = text.count_chars()
    turns = Counter(_font(text, k).turn for k in range(0, count, count // 20 + 1))
    turn = next((turn for turn, _ in turns.most_common() if turn % 90 == 0), 0)
    upright, page = _turned(source.get_bbox(), turn)
    graphics = Graphics(source, upright)
    page.rules = graphics.rules
    letters = list(_letters(text, count, upright))
    level = [letter for letter in letters if letter.font.turn == turn]
    uprights = [rule for rule in page.rules if rule.bottom - rule.top > 6]
    for order, group in enumerate(_on_one_line(level, uprights)):
        page.lines.append(_line(group, order, graphics))
    for same, others in groupby(letters, key=lambda letter: letter.font.turn):
        if same != turn:
            group = list(others)
            words = "".join(" " * bool(each.before) + each.text for each in group).strip()
            page.askew.append(Line([Run(words)], 0, 0, group[0].y, group[0].font.size, 0))
    graphics.add_boxes(page)
    graphics.add_pictures(page, number)
    return page


def _turned(bounds: tuple[float, ...], turn: int) -> tuple[Upright, Page]:
    cos, sin = round(math.cos(math.radians(turn))), round(math.sin(math.radians(turn)))
    corners = [(x * cos + y * sin, x * sin - y * cos) for x, y in (bounds[:2], bounds[2:])]
    (left, right), (top, bottom) = map(sorted, zip(*corners, strict=True))

    def upright(x: float, y: float) -> tuple[float, float]:
        return x * cos + y * sin - left, x * sin - y * cos - top

    return upright, Page(right - left, bottom - top)


def _font(text: Any, k: int) -> _Font:
    raw.FPDFText_GetMatrix(text, k, matrix := raw.FS_MATRIX())
    name = create_string_buffer(200)
    raw.FPDFText_GetFontInfo(text, k, name, len(name), c_int())
    family = name.value.decode(errors="replace")
    size = raw.FPDFText_GetFontSize(text, k) * math.hypot(matrix.c, matrix.d)
    turn = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 5) * 5 % 360
    traits = (bool(trait.search(family)) for trait in (_BOLD, _FIXED_PITCH))
    return _Font(max(round(abs(size), 1), 1), turn, family, *traits)


def _letters(page: Any, count: int, upright: Upright) -> Iterator[_Letter]:
    text, fonts = page.raw, {}
    box, x, y = raw.FS_RECTF(), c_double(), c_double()
    before, gap_from = "", 0.0
    for k in range(count):
        code = raw.FPDFText_GetUnicode(text, k)
        character = _HYPHENS.get(code) or chr(min(code, 0x10FFFF))
        if character < " " and not character.isspace():
            # The font names no letter. Its number still tells one sign from another.
            character = chr(0xE000 + code)
        if (is_space := character.isspace()) and raw.FPDFText_IsGenerated(text, k):
            before = before or "?"
            continue
        raw.FPDFText_GetLooseCharBox(text, k, box)
        left, right = upright(box.left, box.top)[0], upright(box.right, box.bottom)[0]
        left, right = (left, right) if left < right else (right, left)
        if not is_space:
            drawn = cast(raw.FPDFText_GetTextObject(text, k), c_void_p).value
            if drawn not in fonts:
                fonts[drawn] = _font(text, k)
            raw.FPDFText_GetCharOrigin(text, k, x, y)
            if code > 0xDFFF:
                character = _usual(character, fonts[drawn].name)
            baseline = upright(x.value, y.value)[1]
            yield _Letter(character, left, right, baseline, fonts[drawn], before, gap_from)
        before, gap_from = " " * is_space, right


def _usual(character: str, font: str) -> str:
    if "\ufb00" <= character <= "\ufb06":
        return unicodedata.normalize("NFKC", character)
    symbolic = "\uf000" <= character <= "\uf0ff" and _SYMBOL_FONT.search(font)
    return in_font(character, symbolic[0]) if symbolic else character


def _on_one_line(letters: list[_Letter], uprights: list[Box]) -> Iterator[list[_Letter]]:
    start = 0
    for k, (last, letter) in enumerate(pairwise(letters), 1):
        size = max(last.font.size, letter.font.size)
        if abs(letter.y - last.y) > 0.65 * size or letter.left < last.left - size:
            yield from _between_gaps(letters[start:k], uprights)
            start = k
    yield from _between_gaps(letters[start:], uprights) if letters else ()


def _between_gaps(letters: list[_Letter], uprights: list[Box]) -> Iterator[list[_Letter]]:
    """The spaces of a justified line may be very wide, but then they all are."""
    gaps = {
        k: gap / letter.font.size
        for k, letter in enumerate(letters)
        if k and ((gap := letter.left - letter.gap_from) > letter.font.size / 5 or letter.before)
    }
    start, usual = 0, median_low(gaps.values()) if gaps else 0
    even = len(gaps) > 1 and max(gaps.values()) - min(gaps.values()) < 0.04
    justified = even and 2 * sum(letter.text.isalpha() for letter in letters) > len(letters)
    for k, gap in gaps.items():
        last, letter = letters[k - 1], letters[k]
        widest = (
            _WIDEST_SPACE if justified or letter.before == " " else _WIDEST_GUESS * (len(gaps) > 2)
        )
        is_space = gap < _WIDE_GAP or gap < min(usual + 0.3, widest)
        walls = (rule for rule in uprights if last.right <= rule.left <= letter.left)
        if not is_space or any(rule.top < last.y < rule.bottom for rule in walls):
            yield letters[start:k]
            start = k
    yield letters[start:]


def _line(letters: list[_Letter], order: int, graphics: Graphics) -> Line:
    main = max(letters, key=lambda letter: (letter.text.isalnum(), letter.font.size))
    y, size = main.y, main.font.size
    strokes = [r for r in graphics.rules if y - 0.5 * size < r.top <= r.bottom < y - 0.12 * size]
    links = [link for link in graphics.links if link[0].top < y - size / 3 < link[0].bottom]

    def traits(letter: _Letter) -> tuple[bool, int, str]:
        middle, rise = (letter.left + letter.right) / 2, y - letter.y
        shifted = abs(rise) > _LEAST_SHIFT * size and letter.font.size < 0.9 * size
        struck = bool(strokes) and any(rule.left < middle < rule.right for rule in strokes)
        address = next((to for b, to in links if b.left < middle < b.right), "") if links else ""
        return struck, (1 if rise > 0 else -1) if shifted else 0, address

    runs: list[Run] = []
    for (struck, shift, address), group in groupby(letters, key=traits):
        text = "".join(" " + each.text if each.before else each.text for each in group)
        if runs and text[0] == " ":
            runs.append(Run(" "))
        # A letter outside the basic plane may come as two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        runs.append(Run(text.lstrip(" "), Look(False, struck, shift), address))
    first_end = next((k for k, letter in enumerate(letters) if k and letter.before), 0) - 1
    left, fonts = letters[0].left, {letter.font for letter in letters}
    bold, fixed = all(font.bold for font in fonts), all(font.fixed_pitch for font in fonts)
    return Line(
        runs, left, letters[-1].right, y, size, order, letters[first_end].right - left, bold, fixed
    )
