"""The two texts of an alignment as HTML, which needs no script to be read."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib.resources import files

from manli.alignment import Alignment, Edit
from manli.text import Text

# These elements keep the types apart even where a notebook viewer strips the styles.
_ELEMENTS = {"EQ": "span", "SUB": "mark", "DEL": "del", "INS": "ins"}
_MEANINGS = {"EQ": "same words", "SUB": "reworded", "DEL": "left out", "INS": "added"}
# Controls and lone surrogates cannot be written; direction overrides would reorder the page.
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

Side = str
Marks = Mapping[tuple[Side, int], str]
"""Extra classes for some tokens."""


def escape(value: object) -> str:
    """The only way by which a user's text enters the page."""
    return html.escape(_UNPRINTABLE.sub("\ufffd", str(value)))


@cache
def asset(name: str) -> str:
    return (files("manli.report") / name).read_text(encoding="utf-8")


def legend() -> str:
    return "".join(
        f'<span class="key"><{element} class="{kind}">{kind}</{element}> {_MEANINGS[kind]}</span>'
        for kind, element in _ELEMENTS.items()
    )


def texts(alignment: Alignment, attributes: Callable[[Edit], str], marks: Marks) -> str:
    """Each phrase carries its edit's index as ``data-edit``, and each token the class ``t``."""
    parts = ['<div class="texts">']
    for side in ("source", "target"):
        phrases = "".join(_phrases(alignment, side, attributes, marks)) or "<i>no text</i>"
        parts.append(f'<span class="side">{side}</span><p class="{side}">{phrases}</p>')
    return "".join(parts) + "</div>"


def _phrases(
    alignment: Alignment, side: Side, attributes: Callable[[Edit], str], marks: Marks
) -> Iterator[str]:
    text: Text = getattr(alignment, side)
    placed = sorted(
        (span, index) for index, edit in enumerate(alignment.edits) if (span := getattr(edit, side))
    )
    for (start, end), index in placed:
        edit = alignment.edits[index]
        element, classes = _ELEMENTS[edit.type], str(edit.type)
        if end - start == 1:
            classes += f" t{marks.get((side, start), '')}"
            inside = escape(text.tokens[start])
        else:
            inside = "".join(
                f'{_gap(text, k) if k > start else ""}<span class="t{marks.get((side, k), "")}">'
                f"{escape(text.tokens[k])}</span>"
                for k in range(start, end)
            )
        yield (
            f'{_gap(text, start)}<{element} class="{classes}" data-edit="{index}"'
            f"{attributes(edit)}>{inside}</{element}>"
        )


def _gap(text: Text, token: int) -> str:
    """What lies before a token: nothing, space, or the sentences that an excerpt skips."""
    gap = text.string[text.offsets[token - 1][1] : text.offsets[token][0]] if token else ""
    return " […] " if any(map(str.isalnum, gap)) else " " if gap else ""
