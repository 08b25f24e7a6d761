"""The default pipeline's steps, each in our own code."""

from collections.abc import Iterator, Sequence

import numpy as np

from manli._util.grouping import groups
from manli.parsing.analyser import Analyser, Parse
from manli.parsing.shortcut.dependencies import Dependencies
from manli.parsing.shortcut.embedding import affine
from manli.parsing.shortcut.extraction import Extract
from manli.parsing.shortcut.morphology import Morphology
from manli.parsing.shortcut.splitting import Splitter
from manli.parsing.shortcut.vectors import TokenVectors
from manli.parsing.words import ParserInput, special_norms, stand_in

# Enough to share out the cost of each parser step, and few enough to stay in the processor's cache.
_TOKENS_AT_ONCE = 2400


class ShortcutAnalyser(Analyser):
    """For ``en_core_web_sm`` 3.8.0 alone."""

    def __init__(self, extract: Extract) -> None:
        super().__init__(extract.rules["meta"])
        self._splitter = Splitter(**extract.rules["splitting"])
        self._vectors = TokenVectors(extract)
        self._morphology = Morphology(extract)
        self._dependencies = Dependencies(extract)
        self._tags, self._tag_layer = extract.rules["tags"], extract.layer("tags", "W", "b")

    def token_lengths(self, chunk: str) -> tuple[int, ...]:
        return tuple(map(len, self._splitter.split(chunk)))

    def parse(self, sentences: Sequence[ParserInput]) -> list[Parse]:
        parts = groups(sentences, lambda sentence: len(sentence.words), _TOKENS_AT_ONCE)
        return [parse for group in parts for parse in self._parse_group(group)]

    def _parse_group(self, sentences: Sequence[ParserInput]) -> Iterator[Parse]:
        seen = [list(map(stand_in, sentence.words)) for sentence in sentences]
        vectors = self._vectors(
            [
                list(zip(words, special_norms(words), sentence.spaces, strict=True))
                for words, sentence in zip(seen, sentences, strict=True)
            ]
        )
        best_tags = affine(np.concatenate(vectors), *self._tag_layer).argmax(axis=1).tolist()
        start = 0
        trees = self._dependencies(vectors)
        for sentence, words, (heads, relations) in zip(sentences, seen, trees, strict=True):
            tags = tuple([self._tags[tag] for tag in best_tags[start : start + len(words)]])
            start += len(words)
            lemmas, classes = zip(*self._morphology(words, tags, relations), strict=True)
            if tuple(words) != sentence.words:
                triples = zip(lemmas, words, sentence.words, strict=True)
                lemmas = tuple(lemma if a == b else b.lower() for lemma, a, b in triples)
            yield Parse(lemmas, tags, classes, heads, relations)
