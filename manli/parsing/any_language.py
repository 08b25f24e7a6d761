"""Texts in any language: cut into tokens, and parsed only if the user has done so."""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from manli.limits import Limits
from manli.parsing import foreign
from manli.parsing.language_codes import ANY, tokenizer_language
from manli.parsing.loading import import_spacy
from manli.parsing.parser import Parser, TextLike
from manli.parsing.scripts import SENTENCE_ENDS, UNSPACED_LETTERS, UNSPACED_MARKS
from manli.parsing.tokenizer import Tokenizer, check_length
from manli.text import ROOT, Span, Text, Tokens

RunCutter = Callable[[str], Iterable[int]]
"""Gives the lengths of the tokens of a string in a script without spaces."""

_LONGEST_RUN = 200
# A zero-width space parts words in Khmer and Thai.
_STRETCH = re.compile(
    f"(?P<run>[{UNSPACED_LETTERS}]{{1,{_LONGEST_RUN}}})|(?P<mark>[{UNSPACED_MARKS}])"
    f"|[^\\s\u200b{UNSPACED_LETTERS}{UNSPACED_MARKS}]+"
)
_SPACY_LOCK = threading.Lock()


class AnyLanguageParser(Parser):
    """Cuts strings by spaCy's rules for a language, and scripts without spaces by `cut_run`."""

    def __init__(
        self, languages: tuple[str, str] | None, cut_run: RunCutter, limits: Limits | None = None
    ) -> None:
        super().__init__(None, limits)
        self._languages, self._cut_run = languages or (ANY, ANY), cut_run
        self._has_worked = False

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._languages, self._cut_run, self.limits)

    @property
    def version(self) -> str:
        return "none"

    @property
    def is_loaded(self) -> bool:
        return self._has_worked

    @property
    def for_target(self) -> Parser:
        target = self._languages[1]
        return AnyLanguageParser((target, target), self._cut_run, self.limits)

    def tokenize(self, side: TextLike) -> Tokens:
        if isinstance(side, str):
            offsets = self._offsets(side)
            return Tokens(side, tuple(side[start:end] for start, end in offsets), offsets)
        if foreign.is_doc(side):
            side = foreign.from_doc(side, needs_tags=False)
        return super().tokenize(side)

    def parse_many(self, sides: Iterable[TextLike]) -> list[Text]:
        self._has_worked = True
        return [
            replace(text, english=False) if isinstance(text, Text) else _unparsed(text)
            for text in map(self.tokenize, sides)
        ]

    def _offsets(self, string: str) -> tuple[Span, ...]:
        offsets: list[Span] = []
        chunks = []
        for stretch in _STRETCH.finditer(string):
            if stretch["run"]:
                offsets += self._run_offsets(stretch["run"], stretch.start())
            elif stretch["mark"]:
                offsets.append(stretch.span())
            else:
                chunks.append(stretch)
            check_length(len(offsets) + len(chunks), self.limits)
        if chunks:
            with _SPACY_LOCK:
                offsets += _tokenizer(self._languages[0])(string, chunks, self.limits).offsets
        check_length(len(offsets), self.limits)
        return tuple(sorted(offsets))

    def _run_offsets(self, run: str, start: int) -> Iterator[Span]:
        # A vowel sign or a tone mark stays with its letter.
        ends = accumulate(self._cut_run(run))
        kept = (end for end in ends if end == len(run) or unicodedata.category(run[end])[0] != "M")
        return pairwise([start, *(start + end for end in kept)])


@cache
def _tokenizer(language: str) -> Tokenizer:
    cut = import_spacy().blank(tokenizer_language(language)).tokenizer
    return Tokenizer(lambda chunk: tuple(map(len, cut(chunk))))


def _unparsed(text: Tokens) -> Text:
    heads: list[int] = []
    root = ROOT
    for token, word in enumerate(text.tokens):
        heads.append(root)
        root = ROOT if word in SENTENCE_ENDS else token if root == ROOT else root
    blank = ("",) * len(text)
    return Text(
        text.string,
        text.tokens,
        text.offsets,
        lemmas=tuple(map(str.lower, text.tokens)),
        tags=blank,
        classes=tuple("X" if any(map(str.isalnum, word)) else "PUNCT" for word in text.tokens),
        heads=tuple(heads),
        relations=blank,
        english=False,
    )
