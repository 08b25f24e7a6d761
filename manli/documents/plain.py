"""The structure that people type into plain text: headings, lists, tables and fenced code."""

import re
from collections.abc import Callable, Iterator

from manli.documents.assembling import from_plain_text
from manli.documents.document import Document
from manli.documents.drafts import Draft, Piece, row_of, typed
from manli.documents.outline import MARKER, outlined
from manli.documents.sentences import is_full, line_runs, runs_on, sentence_spans
from manli.text import Span

_HEADING = re.compile(r"(#{1,6})[ \t]+(?=\S)")
_RULE = re.compile(r"([-=*_~])(?: ?\1){2,}")
_FENCE = re.compile(r"```+(?=[^`]*$)|~~~+(?=\w*$)")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:|+ \t]+")
_BAR = re.compile(r"(?<!\\)\|")
_KEY = re.compile(r"[\w-]+:(?:\s|$)")
_BOLD_LINE = re.compile(r"\*\*[^*\n]{0,100}[^*\n.!,;:]\*\*")
_FIELD = re.compile(r"[*_]{0,2}[A-Z][^:.!?]{0,40}:[*_]{0,2}\s+\S")
_MOST_HEADING_WORDS = 10


def read_plain(text: str) -> Document:
    return from_plain_text(text, outlined(with_bare_headings(list(plain_blocks(text)))))


def plain_blocks(
    text: str, span: Span | None = None, starts_block: Callable[[str], object] = lambda line: False
) -> Iterator[Draft]:
    """Each has one piece, as typed. Items are still paragraphs."""
    offset, end = span or (0, len(text))
    code: list[Span] = []
    fence = ""
    for run in line_runs(text[offset:end]):
        lines: list[Span] = []
        for line in ((offset + start, offset + end) for start, end in run):
            words = text[slice(*line)]
            if fence and words.startswith(fence) and not words.strip(fence[0]):
                yield from _code(text, code)
                fence, code = "", []
            elif fence:
                code.append(line)
            elif (opening := _FENCE.match(words)) and _closes(text, opening[0], line[1], end):
                yield from _blocks(text, lines, starts_block)
                fence, lines = opening[0], []
                code = [(line[0] + len(fence), line[1])] if words != fence else []
            else:
                lines.append(line)
        yield from _blocks(text, lines, starts_block)
    yield from _code(text, code)


def _closes(text: str, fence: str, start: int, end: int) -> bool:
    """A row of tildes is more often a rule than the start of code."""
    return len(fence) == 3 and text.find(fence, start, end) >= 0 or fence[0] == "`"


def _code(text: str, lines: list[Span]) -> Iterator[Draft]:
    if lines:
        yield Draft("code", [typed(text, lines[0][0], lines[-1][1])])


def _blocks(text: str, lines: list[Span], starts_block: Callable[[str], object]) -> Iterator[Draft]:
    """Of lines with no blank one between them."""
    words = [text[start:end] for start, end in lines]
    width, k = max(map(len, words), default=0), 0
    while k < len(lines):
        (start, end), first = lines[k], k
        k += 1
        if _RULE.fullmatch(words[first]):
            continue
        if heading := _HEADING.match(words[first]):
            pieces = [typed(text, start + heading.end(), end)]
            yield Draft("heading", pieces, level=len(heading[1]))
        elif _starts_table(words, first):
            while k < len(lines) and "|" in words[k]:
                k += 1
            yield _table(text, lines[first:k])
        elif k < len(lines) and _RULE.fullmatch(words[k]) and words[k][0] in "=-":
            level = 1 if words[k][0] == "=" else 2
            kind = "paragraph" if words[first][-1] in ".,;" else "heading"
            yield Draft(kind, [typed(text, start, end)], level=level * (kind == "heading"))  # type: ignore[arg-type]
        else:
            while k < len(lines) and _continues(words, first, k, width):
                if starts_block(words[k]):
                    break
                k += 1
            margin = text[max(start - 40, 0) : start]
            indent = len(margin[len(margin.rstrip(" \t")) :].expandtabs(4))
            yield Draft("paragraph", [typed(text, start, lines[k - 1][1])], indent=indent)


def _continues(words: list[str], first: int, k: int, width: int) -> bool:
    above, below = words[k - 1], words[k]
    if _RULE.fullmatch(below) or _starts_table(words, k):
        return False
    if _FIELD.match(below) and _FIELD.match(words[first]) and not above.endswith(","):
        return False
    if _KEY.match(below) and _KEY.match(above):
        return False
    if not runs_on(above, below, width):
        return False
    if (marker := MARKER.match(below)) and (marker["bullet"] or "\t" in marker["gap"]):
        return below[0].isdigit() and above[-1].islower()
    if above[-1] != "." or not below[0].isupper():
        return True
    wrapped = is_full(above, below, width) and not MARKER.match(below)
    last, following = above.rsplit(None, 1)[-1], below.split(None, 1)[0]
    return wrapped or len(sentence_spans(f"a {last} {following}")) == 1


def _starts_table(words: list[str], k: int) -> bool:
    if k + 1 == len(words) or "|" not in words[k]:
        return False
    bars = words[k].count("|")
    alike = bars == words[k + 1].count("|") and (bars > 1 or " | " in words[k])
    return alike or bool(_TABLE_RULE.fullmatch(words[k + 1]))


def _table(text: str, lines: list[Span]) -> Draft:
    ruled = [k for k, line in enumerate(lines[:3]) if _is_table_rule(text[slice(*line)], k)]
    rows = [
        row_of([Draft("cell", [typed(text, *cell)]) for cell in cell_spans(text, *line)])
        for k, line in enumerate(lines)
        if k not in ruled
    ]
    if rows:
        rows[0].header = bool(ruled) or has_header(rows)
    return Draft("table", children=rows)


def _is_table_rule(line: str, k: int) -> bool:
    """Further down, "| - | - |" is a row of dashes."""
    return bool(_TABLE_RULE.fullmatch(line)) and (k == 1 or "--" in line)


def cell_spans(text: str, start: int, end: int) -> list[Span]:
    """The cells of a line of a table with bars, without the white space round them."""
    bars = [bar.start() for bar in _BAR.finditer(text, start, end)]
    cells = []
    for left, right in zip([start, *(bar + 1 for bar in bars)], [*bars, end], strict=True):
        if left < right or start < left < end:
            left = right - len(text[left:right].lstrip())
            cells.append((left, left + len(text[left:right].rstrip())))
    return cells


def has_header(rows: list[Draft]) -> bool:
    """For a table that does not say. Two columns may be names and their values instead."""
    first = [cell.text.strip() for cell in rows[0].children]
    if len(rows) < 2 or not first or first[0].endswith(":"):
        return False
    figures = [cell for cell in first[1:] if re.fullmatch(r"\W*\d[\d\W]*\w{0,6}", cell)]
    years = all(re.fullmatch(r"(?:19|20)\d\d", cell) for cell in figures)
    return not first[0] or years and (len(first) > 2 or not any(map(str.isdigit, first[-1])))


def with_bare_headings(blocks: list[Draft]) -> list[Draft]:
    """A short line without a stop is a heading, if sentences, a list or a table follow it."""
    level = 1
    markers = [MARKER.match(block.text) for block in blocks]
    for k, block in enumerate(blocks[:-1]):
        if block.kind == "heading":
            level = block.level + 1
        elif block.kind == "paragraph" and _BOLD_LINE.fullmatch(block.text):
            block.kind, block.level = "heading", level
        elif block.kind == "paragraph" and _is_title(block.pieces[0], markers[k]):
            following, below, marker = blocks[k + 1], markers[k + 1], markers[k]
            depth = marker["number"].count(".") if marker else 0
            if marker and marker["close"] and not marker["word"]:
                # The last item of a list, or one with a list under it, is no heading.
                after_item = (
                    k and markers[k - 1] and _is_title(blocks[k - 1].pieces[0], markers[k - 1])
                )
                if after_item or below and (below["number"] or "").count(".") <= depth:
                    continue
            if following.kind == "table":
                continue
            if following.kind == "code" or below or following.text.rstrip("\"'”’)*")[-1:] in ".:!":
                block.kind, block.level = "heading", level + depth
    return blocks


def _is_title(piece: Piece, marker: re.Match[str] | None) -> bool:
    if marker and marker["bullet"]:
        return False
    words = piece.text[marker.end() if marker else 0 :].strip("*_")
    short = len(words) <= 80 and len(words.split()) <= _MOST_HEADING_WORDS
    if not (short and words[:1].isupper()) or "\n" in words:
        return False
    return not re.search(r"[.!?:] |[.,;:!][\"'”’)]*$", words)
