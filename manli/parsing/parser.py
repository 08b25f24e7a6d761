"""The one way from a side of a pair to a Text."""

import os
import threading
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from typing import Any

from manli.errors import InputError
from manli.limits import Limits
from manli.parsing import foreign
from manli.parsing.analyser import Analyser, Parse
from manli.parsing.loading import load_analyser
from manli.parsing.tokenizer import check_length, chunks_of
from manli.parsing.words import ParserInput, parser_input
from manli.text import Text, Tokens

TextLike = Any
"""A string, a list of tokens, Tokens, a Text, a spaCy Doc or Span, or an nltk.Tree."""

_CACHED_TOKENS = 50_000
_NO_PARSE = Parse((), (), (), (), ())


class Parser:
    """Tokenises and parses with a spaCy pipeline, which it loads when first needed.

    Threads may share one. A pickle holds only its settings.
    """

    def __init__(
        self, name_or_path: str | os.PathLike[str] | None = None, limits: Limits | None = None
    ) -> None:
        self.name_or_path = None if name_or_path is None else os.fspath(name_or_path)
        self.limits = limits or Limits()
        self._lock = threading.RLock()
        self._analyser: Analyser | None = None
        self._cache: OrderedDict[ParserInput, Parse] = OrderedDict()
        self._cached_tokens = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.name_or_path, self.limits)

    @property
    def version(self) -> str:
        """The pipeline's name and version, such as ``en_core_web_sm-3.8.0``."""
        return self._loaded().version

    @property
    def is_loaded(self) -> bool:
        return self._analyser is not None

    @property
    def for_target(self) -> "Parser":
        """The parser for a pair's second text, which may be in another language."""
        return self

    def tokenize(self, side: TextLike) -> Tokens:
        """Find the tokens without parsing. A side that brings its own parse comes back a Text."""
        if isinstance(side, str):
            chunks = chunks_of(side, self.limits)
            if not chunks:
                return Tokens(side, (), ())
            with self._lock:
                return self._loaded().tokenizer(side, chunks, self.limits)
        tokens = given_tokens(side)
        check_length(len(tokens), self.limits)
        return tokens

    def parse(self, side: TextLike) -> Text:
        return self.parse_many([side])[0]

    def parse_many(self, sides: Iterable[TextLike]) -> list[Text]:
        """Parse several sides at once, which is faster and gives the same results."""
        texts = [self.tokenize(side) for side in sides]
        sentences = [None if isinstance(text, Text) else parser_input(text) for text in texts]
        parses = self._parses([sentence for sentence in sentences if sentence is not None])
        return [
            text if isinstance(text, Text) else _with_parse(text, parses[sentence])
            for text, sentence in zip(texts, sentences, strict=True)
        ]

    def _parses(self, sentences: Sequence[ParserInput]) -> dict[ParserInput | None, Parse]:
        found: dict[ParserInput | None, Parse] = {ParserInput((), ()): _NO_PARSE}
        with self._lock:
            for sentence in sentences:
                if sentence in self._cache:
                    self._cache.move_to_end(sentence)
                    found[sentence] = self._cache[sentence]
            if new := [sentence for sentence in dict.fromkeys(sentences) if sentence not in found]:
                for sentence, parse in zip(new, self._loaded().parse(new), strict=True):
                    found[sentence] = self._cache[sentence] = parse
                    self._cached_tokens += _weight(sentence)
            while self._cached_tokens > _CACHED_TOKENS:
                self._cached_tokens -= _weight(self._cache.popitem(last=False)[0])
        return found

    def _loaded(self) -> Analyser:
        with self._lock:
            if self._analyser is None:
                self._analyser = load_analyser(self.name_or_path)
            return self._analyser


def _weight(sentence: ParserInput) -> int:
    """The room taken in the cache, in tokens. Huge tokens count as many."""
    return len(sentence.words) + sum(map(len, sentence.words)) // 64


def given_tokens(side: TextLike) -> Tokens:
    if isinstance(side, Tokens):
        return side
    if foreign.is_doc(side):
        return foreign.from_doc(side)
    if foreign.is_tree(side):
        return foreign.from_tree(side)
    if isinstance(side, bytes | bytearray | dict | set | frozenset) or not isinstance(
        side, Iterable
    ):
        raise InputError(
            "a text must be a string, a list of tokens, a spaCy Doc or an nltk.Tree, "
            f"not {type(side).__name__}"
        )
    words = list(side)
    for word in words:
        if not isinstance(word, str):
            raise InputError(f"a token must be a string, not {type(word).__name__}")
    return Tokens.join(map(str, words))


def _with_parse(tokens: Tokens, parse: Parse) -> Text:
    brackets = tokens.brackets if isinstance(tokens, foreign.BracketedTokens) else ()
    return Text(tokens.string, tokens.tokens, tokens.offsets, *parse, brackets)
