"""The two texts of an alignment as HTML, which needs no script to be read."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from manli.alignment import Alignment, Edit
from manli.report.markup import direction, escape
from manli.text import Span, Text, tokens_in

# These elements keep the types apart even where a notebook viewer strips the styles.
_ELEMENTS = {"EQ": "span", "SUB": "mark", "DEL": "del", "INS": "ins"}
MEANINGS = {"EQ": "same word", "SUB": "reworded", "DEL": "left out", "INS": "added"}
_BEFORE_SENTENCE = re.compile("[.!?:…\n•“‘«]|``")
_LONG_TEXT = 60
"""So many tokens take several lines, and such texts are better side by side."""

TokenClasses = Mapping[tuple[str, int], str]
"""Extra classes for some tokens, by ``source`` or ``target`` and position."""


class ShownEdit(NamedTuple):
    """An edit, with what a reader should notice beyond its type."""

    edit: Edit
    reformed: bool
    """An EQ whose words differ in form or letter case, as "ran" and "runs" do."""
    moved: bool

    @property
    def notes(self) -> list[str]:
        notes = {
            "another form": self.reformed,
            "moved": self.moved,
            "with a gap": self.edit.is_gapped,
        }
        relation = [_in_words(self.edit.relation)] if self.edit.relation else []
        return relation + [note for note, holds in notes.items() if holds]


def shown_edits(alignment: Alignment) -> list[ShownEdit]:
    changes = alignment.changes
    moved = set(tokens_in(change.source for change in changes if change.kind == "moved"))
    shown = []
    for edit in alignment.edits:
        rows, columns = tokens_in(edit.source_parts), tokens_in(edit.target_parts)
        reformed = edit.type == "EQ" and not _same_forms(alignment, rows, columns)
        shown.append(ShownEdit(edit, reformed, bool(rows and columns) and moved.issuperset(rows)))
    return shown


def _same_forms(alignment: Alignment, rows: list[int], columns: list[int]) -> bool:
    source, target = alignment.source, alignment.target
    return len(rows) == len(columns) and all(
        not _forms(source, i).isdisjoint(_forms(target, j))
        for i, j in zip(rows, columns, strict=True)
    )


def _forms(text: Text, token: int) -> set[str]:
    """A word that opens a sentence may owe its capital to that."""
    word = text.tokens[token]
    lowered = word[:1].lower() + word[1:]
    return {word, lowered} if lowered != word and _opens_sentence(text, token) else {word}


def _opens_sentence(text: Text, token: int) -> bool:
    words = (k for k in reversed(range(token)) if any(map(str.isalnum, text.tokens[k])))
    if (last := next(words, None)) is None:
        return True
    between = text.string[text.offsets[last][1] : text.offsets[token][0]]
    if text.tokens[last].endswith("."):  # Only the parse knows whether "etc." ended a sentence.
        return any(last < start <= token for start, _ in text.sentences)
    return bool(_BEFORE_SENTENCE.search(between)) or between.endswith((' "', " '"))


def legend(*, gaps: bool = True, relations: bool = True) -> str:
    """Each meaning, in the mark that stands for it."""

    def mark(kind: str, words: str, more: str = "", attributes: str = "") -> str:
        return f'<{_ELEMENTS[kind]} class="{kind}{more}"{attributes}>{words}</{_ELEMENTS[kind]}>'

    keys = [mark(kind, meaning) for kind, meaning in MEANINGS.items()]
    keys.insert(1, mark("EQ", "another form", " reformed"))
    keys.append(mark("EQ", "moved", " moved"))
    if gaps:
        keys.append(
            mark("SUB", "a phrase", " before-gap") + mark("SUB", "with a gap", " after-gap")
        )
    if relations:
        tagged = mark("SUB", "reworded", attributes=' data-relation="opposite"')
        keys.append(f"{tagged} its relation to the source’s phrase")
    return "".join(f'<span class="key">{key}</span>' for key in keys)


def marks_used(alignment: Alignment) -> dict[str, bool]:
    """The arguments of `legend` that explain this alignment and no more."""
    return {
        "gaps": any(edit.is_gapped for edit in alignment.edits),
        "relations": any(edit.relation for edit in alignment.edits),
    }


def texts(
    alignment: Alignment,
    edits: list[ShownEdit],
    attributes: Callable[[ShownEdit], str],
    token_classes: TokenClasses,
) -> str:
    """Each part of a phrase has its edit's index as ``data-edit``, and each token the class t."""
    is_long = max(len(alignment.source), len(alignment.target)) >= _LONG_TEXT
    html = [f'<div class="texts{" long" * is_long}">']
    for side, text in (("source", alignment.source), ("target", alignment.target)):
        phrases = "".join(_phrases(text, side, edits, attributes, token_classes))
        html.append(
            f'<span class="side">{side}</span>'
            f'<p class="{side}{" searched" * bool(phrases)}" dir="{direction(text.string)}">'
            f"{phrases or '<i>no text</i>'}</p>"
        )
    return "".join(html) + "</div>"


def _phrases(
    text: Text,
    side: str,
    edits: list[ShownEdit],
    attributes: Callable[[ShownEdit], str],
    token_classes: TokenClasses,
) -> Iterator[str]:
    parts = [getattr(shown.edit, f"{side}_parts") for shown in edits]
    for part, index in sorted((part, k) for k, own in enumerate(parts) for part in own):
        shown, (start, end) = edits[index], part
        element, more = _ELEMENTS[shown.edit.type], attributes(shown)
        relation = shown.edit.relation
        if side == "target" and part == parts[index][-1] and relation not in (None, "equivalent"):
            more += f' data-relation="{escape(_in_words(str(relation)))}"'
        tokens = "".join(
            f"{_space_before(text, k) if k > start else ''}"
            f'<span class="t{token_classes.get((side, k), "")}">{escape(text.tokens[k])}</span>'
            for k in range(start, end)
        )
        yield (
            f'{_space_before(text, start)}<{element} class="{_classes(shown, part, parts[index])}"'
            f' data-edit="{index}"{more}>{tokens}</{element}>'
        )


def _classes(shown: ShownEdit, part: Span, parts: tuple[Span, ...]) -> str:
    classes = {
        str(shown.edit.type): True,
        "reformed": shown.reformed,
        "moved": shown.moved and part == parts[0],
        "after-gap": part != parts[0],
        "before-gap": part != parts[-1],
    }
    return " ".join(name for name, holds in classes.items() if holds)


def _in_words(relation: str) -> str:
    return relation.replace("_", " ")


def _space_before(text: Text, token: int) -> str:
    """What lies before a token: nothing, space, or the sentences that an excerpt skips."""
    gap = text.string[text.offsets[token - 1][1] : text.offsets[token][0]] if token else ""
    return " […] " if any(map(str.isalnum, gap)) else " " if gap else ""
