"""What cuts and parses a text, and the way in which spaCy itself does that."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from manli.parsing.tokenizer import Tokenizer
from manli.parsing.words import ParserInput, special_norms, stand_in
from manli.text import ROOT

Arcs = tuple[tuple[int, ...], tuple[str, ...]]
"""Each token's head and relation."""


class Parse(NamedTuple):
    """The fields that a Text adds to its Tokens."""

    lemmas: tuple[str, ...]
    tags: tuple[str, ...]
    classes: tuple[str, ...]
    heads: tuple[int, ...]
    relations: tuple[str, ...]


class Analyser(ABC):
    """Not thread-safe: the Parser holds a lock round it."""

    def __init__(self, meta: Mapping[str, Any]) -> None:
        self.version = f"{meta['lang']}_{meta['name']}-{meta['version']}"
        self.tokenizer = Tokenizer(self.token_lengths)

    @abstractmethod
    def token_lengths(self, chunk: str) -> tuple[int, ...]:
        """How a run of characters without white space is cut."""

    @abstractmethod
    def parse(self, sentences: Sequence[ParserInput]) -> list[Parse]: ...


class SpacyAnalyser(Analyser):
    """A loaded pipeline, run on tokens that are already decided."""

    def __init__(self, nlp: Any) -> None:
        super().__init__(nlp.meta)
        self.nlp = nlp

    def token_lengths(self, chunk: str) -> tuple[int, ...]:
        return tuple(map(len, self.nlp.tokenizer(chunk)))

    def parse(self, sentences: Sequence[ParserInput]) -> list[Parse]:
        docs = self.nlp.pipe([self.make_doc(sentence) for sentence in sentences], batch_size=64)
        return [_read(doc, sentence) for doc, sentence in zip(docs, sentences, strict=True)]

    def make_doc(self, sentence: ParserInput) -> Any:
        from spacy.tokens import Doc

        words = [stand_in(word) for word in sentence.words]
        doc = Doc(self.nlp.vocab, words=words, spaces=list(sentence.spaces))
        for token, norm in zip(doc, special_norms(words), strict=True):
            if norm:
                token.norm_ = norm
        return doc


def _read(doc: Any, sentence: ParserInput) -> Parse:
    return Parse(
        lemmas=tuple(
            (token.lemma_ or word if token.text == word else word).lower()
            for token, word in zip(doc, sentence.words, strict=True)
        ),
        tags=tuple(token.tag_ for token in doc),
        classes=tuple(token.pos_ or "X" for token in doc),
        heads=tuple(ROOT if token.head.i == token.i else token.head.i for token in doc),
        relations=tuple(token.dep_ for token in doc),
    )
