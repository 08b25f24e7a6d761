"""The numbers that Word puts before paragraphs, which the file does not hold."""

import re

from manli.documents.numerals import lettered, ordinal, roman
from manli.documents.symbols import in_font
from manli.documents.word.names import Element, W, child, is_on, number, value
from manli.documents.word.styles import Styles

_LEVELS = 9
_TELLING_BULLETS = "☐☑☒✓✔✗✘"


class Numbering:
    """Must be asked about each paragraph once, in order."""

    def __init__(self, root: Element, styles: Styles) -> None:
        def by_id(tag: str) -> dict[str, Element]:
            elements = () if root is None else root.iterchildren(W + tag)
            return {element.get(f"{W}{tag}Id"): element for element in elements}

        self._lists, self._definitions, self._styles = by_id("num"), by_id("abstractNum"), styles
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()
        self._known: dict[str, tuple[str, dict[int, Element], dict[int, int]]] = {}

    def next_label(self, settings: Element, style_id: str) -> tuple[str, int]:
        """With its level, from 1. `settings` are the paragraph's own."""
        holders = [settings, *(child(style, "pPr") for style in self._styles.chain(style_id))]
        marks = [mark for holder in holders if (mark := child(holder, "numPr")) is not None]
        list_id = next(filter(None, (value(mark, "numId") for mark in marks)), "")
        if list_id not in self._lists:
            return "", 0
        definition, levels, restarts = self._list(list_id)
        stated = (number(mark, "ilvl") for mark in marks if value(mark, "ilvl"))
        linked = (k for k, level in levels.items() if value(level, "pStyle") == (style_id or None))
        if (depth := next(stated, next(linked, 0))) not in levels:
            return "", 0
        # Lists with one definition count on from each other, unless told to start again.
        counts = self._counts.setdefault(definition, {})
        for k in range(depth + 1):
            if k in restarts and (list_id, k) not in self._begun:
                counts.pop(k, None)
            self._begun.add((list_id, k))
            if k not in counts:
                counts[k] = restarts.get(k, number(levels.get(k), "start"))
            elif k == depth:
                counts[k] += 1
        for k in range(depth + 1, _LEVELS):
            if depth < number(levels.get(k), "lvlRestart", default=k):
                counts.pop(k, None)
        return _label(levels, depth, counts), depth + 1

    def _list(self, list_id: str) -> tuple[str, dict[int, Element], dict[int, int]]:
        """The id of its definition, its levels, and the numbers that it starts again from."""
        if list_id not in self._known:
            definition = value(self._lists[list_id], "abstractNumId")
            link = value(self._definitions.get(definition), "numStyleLink")
            for style in self._styles.chain(link):
                shared = self._lists.get(value(style, "pPr", "numPr", "numId"))
                definition = value(shared, "abstractNumId") or definition
            holders = (self._definitions.get(definition), self._lists[list_id])
            found = (
                lvl for holder in holders if holder is not None for lvl in holder.iter(f"{W}lvl")
            )
            restarts = {
                _depth(override): number(override, "startOverride")
                for override in self._lists[list_id].iterchildren(f"{W}lvlOverride")
                if value(override, "startOverride")
            }
            self._known[list_id] = definition, {_depth(level): level for level in found}, restarts
        return self._known[list_id]


def _depth(level: Element) -> int:
    depth = level.get(f"{W}ilvl", "")
    return int(depth) if depth in set("012345678") else 0


def _label(levels: dict[int, Element], depth: int, counts: dict[int, int]) -> str:
    level, pattern = levels[depth], value(levels[depth], "lvlText")
    if value(level, "numFmt") == "bullet":
        font = child(level, "rPr", "rFonts")
        bullet = in_font(pattern, "" if font is None else font.get(f"{W}ascii", ""))
        return bullet if bullet and bullet in _TELLING_BULLETS else "•"

    def written(place: re.Match[str]) -> str:
        k = int(place[1]) - 1
        style = value(levels.get(k), "numFmt")
        if is_on(child(level, "isLgl")) and style != "decimalZero":
            style = "decimal"
        return _numeral(counts.get(k, number(levels.get(k), "start")), style)

    return re.sub("%([1-9])", written, pattern).strip()


def _numeral(count: int, style: str) -> str:
    """A style that is not known here, such as words, is shown in digits."""
    if style.endswith(("Letter", "Roman")):
        letters = lettered(count) if style.endswith("Letter") else roman(count)
        return letters.upper() if style.startswith("upper") else letters
    if style.startswith("ordinal"):
        return ordinal(count)
    return {"none": "", "decimalZero": f"{count:02}"}.get(style, str(count))
