"""A parsed text as the units that edits are made of: facts, closed phrases, words and marks."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from manli.accounting.letters import is_word, plain_letters
from manli.english import FUNCTION_WORDS, ClosedPhrase, closed_phrases, uncontracted
from manli.facts import Fact, read_facts
from manli.text import Span, Text

Kind = Literal["fact", "closed", "content", "small", "mark"]

_SMALL_CLASSES = ("AUX", "PART", "DET", "PRON")
_MARKS = frozenset(".,;:!?'\"-()[]{}…/*_`•·|")
"""Any other sign says something, whether or not the reader of facts knows it."""


@dataclass(frozen=True, eq=False)
class Unit:
    kind: Kind
    parse: Text
    tokens: Span
    letters: str
    """Without the style of quotes and dashes."""
    fact: Fact | None = None
    phrase: ClosedPhrase | None = None

    @property
    def chars(self) -> Span:
        return self.fact.chars if self.fact else self.parse.chars(self.tokens)

    @property
    def text(self) -> str:
        return self.parse.phrase(self.tokens)

    @property
    def key(self) -> str:
        return self.letters if self.fact else self.letters.lower()

    @property
    def last(self) -> int:
        return self.tokens[1] - 1

    @property
    def lemma(self) -> str:
        return self.parse.lemmas[self.last]

    @property
    def word_class(self) -> str:
        return self.parse.classes[self.last]

    @property
    def is_name(self) -> bool:
        if self.kind != "content" or self.letters.islower():
            return False
        return self.word_class == "PROPN" or not is_word(self.key)

    @property
    def says_much(self) -> bool:
        return self.kind in ("fact", "content")

    def __repr__(self) -> str:
        return f"<{self.kind} {self.text!r}>"


def units_of(text: Text) -> list[Unit]:
    """Every token is in one."""
    starts, ends = [start for start, _ in text.offsets], [end for _, end in text.offsets]
    units: dict[int, Unit] = {}
    taken: set[int] = set()

    def add(kind: Kind, span: Span, **reading: object) -> None:
        if span[0] < span[1] and taken.isdisjoint(range(*span)):
            taken.update(range(*span))
            letters = plain_letters(text.phrase(span))
            units[span[0]] = Unit(kind, text, span, letters, **reading)  # type: ignore[arg-type]

    facts = [
        ((bisect_right(ends, fact.chars[0]), bisect_left(starts, fact.chars[1])), fact)
        for fact in read_facts(text.string)
    ]
    for span, fact in _on_whole_tokens(text, facts):
        add("fact", span, fact=fact)
    for phrase in closed_phrases(text.tokens):
        # "Non-" and the like may be part of a token that also has a word.
        is_part = "-" in text.tokens[phrase.span[0]].strip("-")
        if not is_part and text.relations[phrase.span[0]] != "agent":
            add("closed", phrase.span, phrase=phrase)
    for k, token in enumerate(text.tokens):
        if k in taken:
            continue
        letters = plain_letters(token)
        if all(c in _MARKS or unicodedata.category(c) in ("Cf", "Zs") for c in letters):
            add("mark", (k, k + 1))
        elif not any(map(str.isalpha, letters)) or any(map(str.isdigit, letters)):
            add("fact", (k, k + 1), fact=_opaque(text, (k, k + 1)))
        else:
            is_small = uncontracted(token)[0] in FUNCTION_WORDS and not (
                len(token) > 1 and token.isupper() and not text.string.isupper()
            )
            is_clitic = letters[0] == "'" and text.classes[k] in _SMALL_CLASSES
            is_small = is_small and text.classes[k] not in ("PROPN", "NOUN") or is_clitic
            add("small" if is_small else "content", (k, k + 1))
    return [units[start] for start in sorted(units)]


def _on_whole_tokens(text: Text, facts: list[tuple[Span, Fact]]) -> list[tuple[Span, Fact]]:
    """A token that holds two facts, or letters beside one, is taken as it is written."""
    found: list[tuple[Span, Fact]] = []
    for span, fact in facts:
        if span[0] >= span[1]:
            continue
        if found and found[-1][0][1] > span[0]:
            span = found.pop()[0][0], span[1]
            fact = _opaque(text, span)
        start, end = text.chars(span)
        rest = text.string[start : fact.chars[0]] + text.string[fact.chars[1] : end]
        found.append((span, _opaque(text, span) if any(map(str.isalnum, rest)) else fact))
    return found


def _opaque(text: Text, span: Span) -> Fact:
    words = text.phrase(span)
    return Fact("literal", text.chars(span), words, (plain_letters(words),))


def around(units: Sequence[Unit]) -> Span | None:
    """The characters from the first of some units to the last."""
    return (min(u.chars[0] for u in units), max(u.chars[1] for u in units)) if units else None
