"""Cutting a text of any length into sentences, in linear time and without parsing it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from manli.text import Span

LONGEST_SENTENCE = 1_000
"""In characters. A longer run is cut at a clause or a word."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_NUMBERING = r"(?:\d{1,3}(?:\.\d{1,2}){0,4}\.|\d{1,2}\)|\((?:\d{1,2}|[a-z]|[ivx]{2,4})\)|[a-z]\))"
_MARKER = re.compile(rf"(?:(?:[-*+•‣◦▪–]|#{{1,6}}|>{{1,4}}|(?:\*\*)?{_NUMBERING})[ \t]+|•){{1,4}}")
_CLAUSE_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2}){1,4}[ \t]+[A-Z]")
_LINE = re.compile(r"[^\n\r\f\x85\u2028\u2029]*(?:\r\n|.|\Z)", re.DOTALL)
_STANDS_ALONE = re.compile(r"#{1,6}\s|\||```|~~~|[-=*_]{3,}$|\*\*[^*]+\*\*:?$")
_STOP = re.compile(
    r"(?P<stop>(?<![.!?…])[.!?…]++)"
    r"(?P<closing>(?:[\"'”’)\]*_]|\ ?\[\^?\d[\d,\ –-]{0,20}\]|\[note\]"
    r"|\ (?:''|[\"”’)])(?=\s)){0,8}+)"
    r"(?P<gap>\s*+)(?=\S)"
    r"|:(?=\s+1[.)]\s+[A-Z*])|(?<=\s)(?=•)"
)
_QUOTES = ('"', "''", "``")
_SPACED_QUOTE = re.compile(r""" (?:"|'')\s+\Z""")
_WORD_BEFORE = re.compile(r"(?:[^\W_]|[.'’](?=\w))*\Z")
_WORD_AFTER = re.compile(r"[\"'“‘`(\[*_]{0,4}(\w{0,30})(.?)")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]|[^\W\d]")
_BEFORE_UNIT = re.compile(r"(?:\d ?|/)[a-z]\Z")
_CUTS = [re.compile(cut) for cut in (r"[.!?;]\s|\n", r"[,:]\s", r"\s")]
# A name or an example always follows these.
_TITLES = word_set(
    "mr mrs ms messrs dr prof rev hon fr sen rep gov gen col lt sgt capt cpl maj adm det insp supt "
    "pres mt vs v e.g i.e cf viz approx incl esp resp"
)
# These are also ordinary words, or end a sentence, unless a number follows.
_BEFORE_NUMBERS = word_set(
    "no nos art sec secs fig figs eq eqs ref refs tab vol ch chap para p pp op ca c est rs tel "
    "jan feb mar apr jun jul aug sep sept oct nov dec"
)
_ABBREVIATIONS = word_set(
    "inc ltd co corp bros jr sr st ave blvd rd dept univ assn etc al ft lb lbs oz tsp tbsp hr hrs "
    "sq ed eds calif fla tenn jan feb aug sept oct nov dec"
)
_OPENERS = word_set(
    "The A An He She It They We I You This That These Those There His Her Its Their Our In On At "
    "But And However If When While After Before As For Some Many Most Each All No"
)
_JOINING_WORDS = word_set("a an the of in on at to by for from with and or that")
_BEFORE_REFERENCE = re.compile(
    r"(?i)(?:\s(?:(?:sub)?(?:section|clause)|paragraph|article|chapter|step|figure|table)s?|§)$"
)
_NARROWEST_COLUMN, _WIDEST_COLUMN = 30, 125
_FULL_LINE = 0.75


def sentence_spans(text: str, longest: int = LONGEST_SENTENCE) -> list[Span]:
    """The sentences in order, as ranges of characters. Only white space lies between them.

    A heading, a list item and a row of a table each start a sentence, and keep their marker.
    """
    return [
        piece
        for start, end in _blocks(text)
        for sentence in pairwise([start, *_sentence_ends(text, start, end), end])
        for piece in _within(text, *sentence, longest)
    ]


def line_spans(text: str) -> list[Span]:
    """The lines that are not blank, each cut as a sentence is if it is too long."""
    lines = (line for run in line_runs(text) for line in run)
    return [piece for line in lines for piece in _within(text, *line, LONGEST_SENTENCE)]


def after_marker(text: str, span: Span) -> int:
    """Where a sentence's words start, past any bullet, item number or heading mark."""
    marker = _MARKER.match(text, *span)
    return marker.end() if marker else span[0]


def line_runs(text: str) -> Iterator[list[Span]]:
    """Runs of lines that are not blank, each line without the white space round it."""
    lines: list[Span] = []
    for line in _LINE.finditer(text):
        start, end = _stripped(text, *line.span())
        if start < end:
            lines.append((start, end))
        elif lines:
            yield lines
            lines = []


def _blocks(text: str) -> Iterator[Span]:
    """The stretches that no sentence crosses: lines, joined where they were only wrapped."""
    for lines in line_runs(text):
        width, start = max(end - start for start, end in lines), lines[0][0]
        for above, below in pairwise(lines):
            if not runs_on(text[slice(*above)], text[slice(*below)], width):
                yield start, above[1]
                start = below[0]
        yield start, lines[-1][1]


def runs_on(above: str, below: str, width: int) -> bool:
    """Whether two lines of a paragraph whose longest has this width may share a sentence."""
    if _STANDS_ALONE.match(above) or _STANDS_ALONE.match(below):
        return False
    joining = above.rsplit(None, 1)[-1] in _JOINING_WORDS
    if _MARKER.match(below) or _CLAUSE_NUMBER.match(below):
        # Wrapping can put a number that ends a sentence, or a dash, at the start of a line.
        quoted = above[0] == below[0] == ">" and not _MARKER.match(below.lstrip("> "))
        if below[0].isdigit() and _BEFORE_REFERENCE.search(above[-14:]):
            return True
        return quoted or (joining and below[0].isdigit() and not above.endswith(("and", "or")))
    if joining or above[-1] in ",." or (below[0].islower() and above[-1] not in "!?"):
        return True
    return is_full(above, below, width)


def is_full(above: str, below: str, width: int) -> bool:
    """Whether the line above seems to have ended for want of room."""
    if_unwrapped = len(above) + 1 + len(below.split(None, 1)[0])
    return _NARROWEST_COLUMN <= width <= _WIDEST_COLUMN and if_unwrapped > _FULL_LINE * width


def _sentence_ends(text: str, start: int, end: int) -> Iterator[int]:
    cut, words_start = start, after_marker(text, (start, end))
    for stop in _STOP.finditer(text, start, end):
        if stop.start() >= words_start and (not stop["stop"] or _ends_sentence(text, stop)):
            item = _next_item(text, text[cut:words_start], stop)
            cut = _cut_at(text, stop, words_start) if item is None else item
            yield cut
            words_start = after_marker(text, _stripped(text, cut, end))


def _next_item(text: str, marker: str, stop: re.Match[str]) -> int | None:
    """Where "2." starts, if it follows an item "1." that has no full stop of its own."""
    number = re.fullmatch(r"\s*(\d\d?)\.\s+", marker)
    following = number and f" {int(number[1]) + 1}"
    if following and stop["stop"] == "." and text.endswith(following, 0, stop.start()):
        return stop.start() - len(following) if text[stop.end()].isupper() else None
    return None


def _cut_at(text: str, stop: re.Match[str], sentence_start: int) -> int:
    """A straight quotation mark between spaces closes the sentence only if one was opened in it."""
    quote = _SPACED_QUOTE.search(text, stop.start(), stop.end())
    if quote and sum(text.count(q, sentence_start, quote.start()) for q in _QUOTES) % 2 == 0:
        return quote.start()
    return stop.end()


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    nearby = text[max(stop.start() - 24, 0) : stop.start()]
    before = _WORD_BEFORE.search(nearby)[0]  # type: ignore[index]
    after, next_mark = _WORD_AFTER.match(text, stop.end()).groups()  # type: ignore[union-attr]
    if not stop["gap"]:
        # Scraped pages lose the space: "in the joints.Arthritis is". Not so "java.util.List".
        plain = len(before) > 3 and before.isalpha() and before.islower()
        return plain and after.istitle() and next_mark in " ," and f" {before}" in nearby
    if not after and next_mark in ",;:.":
        return False
    if stop["stop"] != ".":
        spaced = not before and stop["stop"] in "!?" and not stop["closing"]
        return spaced or not after[:1].islower()
    word = before.lower()
    if word in _TITLES or (word in _BEFORE_NUMBERS and after[:1].isdigit()):
        return False
    # The letter of "5 g" or "km/h" is a unit, and no initial.
    is_unit = before.islower() and _BEFORE_UNIT.search(
        text[max(stop.start() - 4, 0) : stop.start()]
    )
    if word in _ABBREVIATIONS or (_INITIALS.fullmatch(word) and not is_unit):
        return (after in _OPENERS and next_mark != ".") or bool(_MARKER.match(text, stop.end()))
    if after[:1].isdigit() and word.isdigit() and len(word) < 4:
        # "3. 5 million" is a decimal that a tokeniser has pulled apart.
        return bool(_MARKER.match(text, stop.end())) or "\n" in stop["gap"]
    # A capital and a few letters before a small letter are an abbreviation that is not listed.
    return not (after[:1].islower() and before.istitle() and len(before) <= 5)


def _within(text: str, start: int, end: int, longest: int) -> Iterator[Span]:
    start, end = _stripped(text, start, end)
    while end - start > longest:
        window = start + longest // 3, start + longest
        cuts = ([match.end() for match in cut.finditer(text, *window)] for cut in _CUTS)
        cut = next(filter(None, cuts), [window[1]])[-1]
        yield _stripped(text, start, cut)
        start, _ = _stripped(text, cut, end)
    if start < end:
        yield start, end


def _stripped(text: str, start: int, end: int) -> Span:
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return start, end
