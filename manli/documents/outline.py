"""Typed numbers and bullets become labels, and runs of items become lists."""

import re
from collections.abc import Iterator

from manli.documents.drafts import DEEPEST, Draft

BULLETS = "-*•‣◦▪▫■●○·–"
MARKER = re.compile(
    rf"\s*(?P<label>(?P<bullet>[{BULLETS}](?=\s)|•)"
    r"|(?:(?P<word>Section|Article|Clause|Chapter|Part|Schedule|SECTION|ARTICLE|§)\ ?)?"
    r"(?P<open>\()?"
    r"(?P<number>\d{1,3}(?:\.\d{1,3}){0,5}|[a-zA-Z]|[ivx]{2,6}|[IVX]{2,6})"
    r"(?P<close>(?(open)\)|(?:[.)]|(?(word):?))))(?=\s))(?P<gap>\s*)(?=\S)"
)
_ROMAN = re.compile("[ivx]+|[IVX]+")


def outlined(blocks: list[Draft]) -> list[Draft]:
    """Items stand in a row with their levels, and those that were typed are still paragraphs."""
    _take_labels(blocks)
    found: list[Draft] = []
    open_lists: list[Draft] = []
    for block in blocks:
        if block.kind != "item":
            if block.text.strip() or block.children:
                open_lists.clear()
            (open_lists[-1].children if open_lists else found).append(block)
            continue
        block.level = min(block.level, DEEPEST // 3)
        while len(open_lists) > 1 and open_lists[-2].level >= block.level:
            open_lists.pop()
        if not open_lists or open_lists[-1].level < block.level:
            items = reversed(open_lists[-1].children if open_lists else ())
            above = next((item.children for item in items if item.kind == "item"), found)
            above.append(Draft("list"))
            open_lists.append(above[-1])
        open_lists[-1].level = block.level
        open_lists[-1].children.append(block)
    return found


def _take_labels(blocks: list[Draft]) -> None:
    styles: list[tuple[int, str]] = []
    last_letter = ""
    for block, marker in _markers(blocks):
        block.label, block.typed_label = marker["label"], marker.end()
        if block.kind == "heading":
            styles.clear()
            continue
        shape = _shape(marker, last_letter)
        last_letter = marker["number"] if "letter" in shape else last_letter
        if (style := (block.indent, shape)) not in styles:
            # Numbers that are set flush right start at different columns.
            near = (s for s in styles if s[1] == shape and abs(s[0] - block.indent) < 2)
            style = next(near, style)
        if style in styles:
            del styles[styles.index(style) :]
        while styles and (styles[-1][0] > block.indent + 1 or _outranks(shape, styles[-1], block)):
            styles.pop()
        styles.append(style)
        del styles[DEEPEST:]
        block.kind, block.level = "item", len(styles)


def _outranks(shape: str, style: tuple[int, str], block: Draft) -> bool:
    """A number goes under a bullet only if it is indented."""
    return style[1] in BULLETS and shape not in BULLETS and block.indent <= style[0]


def _markers(blocks: list[Draft]) -> Iterator[tuple[Draft, re.Match[str]]]:
    """ "1.5 GB is the limit" and "A. Smith" have no label, unless the numbers round them agree."""
    found = [
        (block, marker)
        for block in blocks
        if block.kind in ("paragraph", "heading") and not block.label
        if (marker := MARKER.match(block.text))
    ]
    numbers = {marker["number"] for _, marker in found if marker["number"]}
    numbers |= {block.label.strip("().") for block in blocks}
    for block, marker in found:
        number, following = marker["number"], marker.string[marker.end()]
        if (
            marker["bullet"]
            or "\t" in marker["gap"]
            or marker["close"]
            and not (number.isupper() and marker["close"] == ".")
        ):
            yield block, marker
        elif following.islower() or not numbers & _neighbours(number):
            continue
        elif (
            marker["close"]
            or block.kind == "heading"
            or "." in number
            and not marker["word"]
            and _starts_clause(marker, numbers)
        ):
            yield block, marker


def _starts_clause(marker: re.Match[str], numbers: set[str]) -> bool:
    """Clauses count from x.1, and measures such as "2.5 GB" and "2.6 GB" seldom do."""
    return f"{marker['number'].rpartition('.')[0]}.1" in numbers


def _neighbours(number: str) -> set[str]:
    if not number[0].isdigit():
        letters = {chr(ord(number[0]) + step) for step in (-1, 1)} if len(number) == 1 else set()
        return letters | {f"{number}I", number[:-1], f"I{number}", number[1:]} - {""}
    parent, dot, last = number.rpartition(".")
    siblings = {f"{parent}{dot}{int(last) + step}" for step in (-1, 1)}
    cousins = {f"{int(parent) + step}.1" for step in (-1, 1)} if parent.isdigit() else set()
    return {*siblings, *cousins, parent, f"{number}.1"} - {""}


def _shape(marker: re.Match[str], last_letter: str) -> str:
    if marker["bullet"]:
        return marker["bullet"]
    number = marker["number"]
    if number[0].isdigit():
        style = f"{number.count('.')} dots"
    elif _ROMAN.fullmatch(number) and last_letter != chr(ord(number[0]) - 1) * len(number):
        style = f"roman {number.isupper()}"
    else:
        style = f"letter {number.isupper()}"
    return f"{marker['word']} {marker['open']} {style} {marker['close'] == ')'}"
