"""The default pipeline's steps, each in our own code."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from manli._util.grouping import groups
from manli.parsing.analyser import Analyser, Parse
from manli.parsing.shortcut.dependencies import Dependencies
from manli.parsing.shortcut.morphology import Morphology
from manli.parsing.shortcut.vectors import TokenVectors
from manli.parsing.words import ParserInput, special_norms, stand_in

# Enough to share out the cost of each parser step, and few enough to stay in the processor's cache.
_TOKENS_AT_ONCE = 2400


class ShortcutAnalyser(Analyser):
    """For ``en_core_web_sm`` 3.8.0 alone. No word stays in spaCy's unbounded vocabulary."""

    def __init__(self, nlp: Any) -> None:
        super().__init__(nlp)
        self._vectors = TokenVectors(nlp)
        self._morphology = Morphology(nlp)
        self._dependencies = Dependencies(nlp)
        tagger = nlp.get_pipe("tagger")
        self._tags = tagger.labels
        self._tag_scores = tagger.model.get_ref("softmax")

    def token_lengths(self, chunk: str) -> tuple[int, ...]:
        # Only a special case, such as "cannot", splits a run of plain letters.
        if chunk.isascii() and chunk.isalpha() and chunk not in self.nlp.tokenizer.rules:
            return (len(chunk),)
        with self.nlp.vocab.memory_zone():
            return super().token_lengths(chunk)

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
        best_tags = self._tag_scores.predict(np.concatenate(vectors)).argmax(axis=1).tolist()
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
