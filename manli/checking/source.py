"""A premise of any length, indexed by its words."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from manli.accounting.letters import plain_letters
from manli.checking.statements import Statement, statements_of
from manli.checking.terms import WORD, is_content, stem, stems, terms_of
from manli.documents.document import Document
from manli.facts import Fact, read_facts
from manli.neural.sentences import SentenceEncoder, units

_PIECE = re.compile(r"\w+|[^\w\s]")
_NEAR = 0.42
"""The cosine from which two words may be about the same thing."""
_NEIGHBOURS = 3


class Source:
    """Statements are known by their numbers. Without an `encoder`, only spelling finds them."""

    def __init__(
        self, documents: Sequence[tuple[int, Document]], encoder: SentenceEncoder | None = None
    ) -> None:
        self.statements = list(statements_of(documents))
        self.encoder = encoder
        self.stems = [stems(each.words) for each in self.statements]
        self.terms: list[set[str]] = []
        """Of each statement's own words, and of its place."""
        self.sizes = [
            len(_PIECE.findall(" ".join((*s.keys[-1:], s.words)))) for s in self.statements
        ]
        self._holders: dict[str, list[int]] = defaultdict(list)
        self._spellings: dict[str, str] = {}
        self._facts: dict[int, tuple[Fact, ...]] = {}
        self._vectors: dict[int, np.ndarray] = {}
        places: dict[tuple[str, ...], set[str]] = {}
        first: dict[tuple[object, ...], int] = {}
        for number, each in enumerate(self.statements):
            place = (*each.scope, each.subject, *each.keys)
            if place not in places:
                places[place] = set().union(*(terms_of(stems(part)) for part in place))
                self._note_spellings(" ".join(place))
            self.terms.append(terms_of(self.stems[number]) | places[place])
            # A sentence that is repeated would fill the evidence with its copies.
            if first.setdefault((place, *each.words.split()), number) == number:
                self._note_spellings(each.words)
                for term in self.terms[number]:
                    self._holders[term].append(number)
        self.distinct = list(first.values())
        self.size = sum(self.sizes[number] for number in self.distinct)

    def __getitem__(self, number: int) -> Statement:
        return self.statements[number]

    def holders(self, term: str) -> Sequence[int]:
        return self._holders.get(term, ())

    def lacks(self, words: str) -> bool:
        """Whether any content word among these is in no statement."""
        return any(is_content(key) and not self.holders(key) for key in stems(words))

    def copies(self, sentence: str) -> list[int]:
        """The statements that are this sentence, but for typography."""
        wording = _wording(sentence)
        alike = self._by_stems.get(tuple(stems(sentence)), ())
        return [number for number in alike if _wording(self[number].excerpt.string) == wording]

    def facts(self, number: int) -> tuple[Fact, ...]:
        """Those of a statement's own words, and those of its place."""
        if number not in self._facts:
            each = self[number]
            parts = (each.excerpt.string, *each.scope, each.subject, *each.keys)
            self._facts[number] = tuple(fact for part in parts for fact in _facts_of(part))
        return self._facts[number]

    def fields_in_line(self, number: int) -> list[int]:
        """The other fields of its row or record, and those under its key in the others."""
        return [k for line in self._lines_of(number) for k in self._lines[line] if k != number]

    def _lines_of(self, number: int) -> list[tuple[object, ...]]:
        each = self[number]
        lines: list[tuple[object, ...]] = [
            (each.group,),
            (each.leaf.within("table") or each.passage, each.keys),
        ]
        return lines if each.is_field and each.subject and each.keys else []

    @cached_property
    def speakers(self) -> set[str]:
        """Each word of their names."""
        return {word for each in self.statements for word in each.leaf.place.speaker.split()}

    @cached_property
    def _lines(self) -> dict[tuple[object, ...], list[int]]:
        found = defaultdict(list)
        for number in self.distinct:
            for line in self._lines_of(number):
                found[line].append(number)
        return found

    @cached_property
    def _by_stems(self) -> dict[tuple[str, ...], list[int]]:
        found = defaultdict(list)
        for number, words in enumerate(self.stems):
            found[tuple(words)].append(number)
        return found

    def near_terms(self, word: str) -> list[tuple[str, float]]:
        """The source's words that are most like this one in meaning, each with its cosine."""
        if self.encoder is None or not self._spellings:
            return []
        keys, vectors = self._vocabulary
        cosines = vectors @ units(self.encoder.alone([word]))[0]
        nearest = np.argsort(-cosines, kind="stable")[:_NEIGHBOURS]
        return [(keys[k], float(cosines[k])) for k in nearest if cosines[k] >= _NEAR]

    def likeness(self, claim: str, numbers: Sequence[int]) -> list[float]:
        """In meaning, as a sentence encoder sees it. This costs far more than `near_terms`."""
        for number in set(numbers) - self._vectors.keys():
            each = self[number]
            self._vectors[number] = self._vector(" ".join((each.subject, *each.keys, each.words)))
        claimed = self._vector(claim)
        return [float(self._vectors[number] @ claimed) for number in numbers]

    def _vector(self, words: str) -> np.ndarray:
        assert self.encoder
        return units(self.encoder.of_words(_PIECE.findall(words) or ["."]).in_context.mean(0))

    def _note_spellings(self, words: str) -> None:
        for word in WORD.findall(words) if self.encoder else ():
            if word.isalpha() and is_content(key := stem(word)):
                self._spellings.setdefault(key, word)

    @cached_property
    def _vocabulary(self) -> tuple[list[str], np.ndarray]:
        assert self.encoder
        return list(self._spellings), units(self.encoder.alone(list(self._spellings.values())))


def _facts_of(words: str) -> tuple[Fact, ...]:
    return read_facts(words) if words else ()


def _wording(sentence: str) -> str:
    plain = plain_letters(sentence).removesuffix(".")
    return plain[:1].lower() + plain[1:]
