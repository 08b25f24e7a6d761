"""Word classes and lemmas by the rules of ``en_core_web_sm``, with each decision made once.

spaCy tries every pattern of its attribute ruler at every token. Here a pattern's token is one
bit, and a word, a tag and a relation each have the mask of the bits that they allow.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from manli.parsing.shortcut.extraction import Extract
from manli.parsing.shortcut.lemmas import Lemmatizer

_CACHED_WORDS = 8192


class _Masks:
    """For one attribute, the bits that each value allows."""

    def __init__(self, conditions: Sequence[Any]) -> None:
        self._default = 0
        self._flipped: dict[str, int] = {}
        self._patterns: list[tuple[re.Pattern[str], int]] = []
        for place, condition in enumerate(conditions):
            bit = 1 << place
            if condition is None:
                condition = {"NOT_IN": []}
            elif isinstance(condition, str):
                condition = {"IN": [condition]}
            ((operator, operand),) = condition.items()
            if operator == "REGEX":
                self._patterns.append((re.compile(operand), bit))
                continue
            self._default |= {"IN": 0, "NOT_IN": bit}[operator]
            for value in operand:
                self._flipped[value] = self._flipped.get(value, 0) | bit

    def __call__(self, value: str) -> int:
        mask = self._default ^ self._flipped.get(value, 0)
        for pattern, bit in self._patterns:
            if pattern.search(value):
                mask |= bit
        return mask


class Morphology:
    """Handles what that pipeline has: patterns of one or two tokens, none of them whitespace."""

    def __init__(self, extract: Extract) -> None:
        self._lemmatizer = Lemmatizer(extract.rules["lemmas"])
        tokens: list[dict[str, Any]] = []
        self._effects: list[dict[str, str]] = []
        self._alone = self._leading = self._trailing = 0
        for rule in extract.rules["attributes"]:
            for pattern in rule["patterns"]:
                if any(token.get("IS_SPACE") for token in pattern):
                    continue
                bit = 1 << (len(tokens) + rule["index"])
                if len(pattern) == 1:
                    self._alone |= bit
                elif rule["index"] == 0:
                    self._leading |= bit
                else:
                    self._trailing |= bit
                tokens += pattern
                self._effects += [rule["attrs"]] * len(pattern)
        cached = lru_cache(maxsize=_CACHED_WORDS)
        self._word, self._tag, self._relation = (
            cached(_Masks([token.get(name) for token in tokens]))
            for name in ("LOWER", "TAG", "DEP")
        )
        self._attributes = cached(self._apply_rules)
        self._analyse = cached(self._lemma_and_class)

    def __call__(
        self, words: Sequence[str], tags: Sequence[str], relations: Sequence[str]
    ) -> Iterator[tuple[str, str]]:
        """Each token's lemma and word class."""
        masks = [
            self._word(word.lower()) & self._tag(tag) & self._relation(relation)
            for word, tag, relation in zip(words, tags, relations, strict=True)
        ]
        alone, leading, trailing = self._alone, self._leading, self._trailing
        matches = [
            mask & (alone | leading & after >> 1 | trailing & before << 1)
            for before, mask, after in zip([0, *masks], masks, [*masks[1:], 0], strict=False)
        ]
        return map(self._analyse, words, matches)

    def _apply_rules(self, matches: int) -> tuple[str, str, str]:
        found = {"LEMMA": "", "POS": "", "MORPH": ""}
        for place, effects in enumerate(self._effects):
            if matches >> place & 1:
                found |= effects
        return found["LEMMA"], found["POS"], found["MORPH"]

    def _lemma_and_class(self, word: str, matches: int) -> tuple[str, str]:
        lemma, word_class, inflection = self._attributes(matches)
        lemma = lemma or self._lemmatizer(word.lower(), word_class, inflection)
        return lemma.lower(), word_class or "X"
