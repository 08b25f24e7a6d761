"""Finding the few sentences of a source that bear on a claim, by their words alone."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from manli.documents.sentences import sentence_spans, word_set
from manli.features.words import normal_form, number_value
from manli.rte.cleaning import clean_sentence
from manli.rte.excerpts import Excerpt

LONGEST_SENTENCE = 600
"""In characters, so that a claim and its evidence fit in the network."""

FUNCTION_WORDS = word_set(
    "a an the this that these those of in on at to by for from with as into about over than and "
    "or but so if then also is are was were be been being am has have had having do does did will "
    "would can could may might shall should must it its he him his she her they them their we us "
    "our you your i me my who whom whose which what when where while there here s t not no"
)
_POINTING_BACK = word_set("he she they it his her their its this these those that both")
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_ENDING = re.compile(r"(?<=...)(?:ie[sd]|ing|e[sd]|(?<!s)s|ly|[ey])$")
_STEM_LETTERS = 6
_SHORTLIST = 24
# In words. A source within the first is read whole, and evidence is filled up to it when the
# claim has words that no sentence has.
_USUAL_EVIDENCE, _MOST_EVIDENCE = 100, 150
_PHRASE_WEIGHT = 0.5
_LEAST_GAIN = 0.35


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """A key that a word shares with its inflections and near derivations."""
    form = normal_form(word)
    if (value := number_value(form)) is not None:
        return f"{value:g}"
    if form in FUNCTION_WORDS:
        return form
    root = _ENDING.sub("", form)
    doubled = len(root) > 3 and root[-1] == root[-2]
    # The mark keeps "willing" apart from "will".
    return root[: min(len(root) - doubled, _STEM_LETTERS)] + "-"


def stems(string: str) -> list[str]:
    return [stem(word) for word in _WORD.findall(string)]


def _terms(words: Sequence[str]) -> set[str]:
    """Content words, and pairs of neighbours of which one is a content word."""
    pairs = (f"{a} {b}" for a, b in pairwise(words) if not FUNCTION_WORDS.issuperset((a, b)))
    return {*pairs, *words} - FUNCTION_WORDS


class Retrieved(NamedTuple):
    """Numbers of sentences, in the source's order."""

    sentences: list[int]
    """All that a claim is judged by."""
    matching: list[int]
    """Those among them that were chosen for the claim's own words."""


class Source:
    """A premise of any length, cut into sentences and indexed."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.spans = sentence_spans(text, LONGEST_SENTENCE)
        self.stems = [stems(text[start:end]) for start, end in self.spans]
        self._holders: dict[str, list[int]] = defaultdict(list)
        self._by_wording: dict[str, int] = {}
        for number, (span, words) in enumerate(zip(self.spans, self.stems, strict=True)):
            wording = " ".join(text[slice(*span)].split())
            # A sentence that is repeated would fill the evidence with its copies.
            if self._by_wording.setdefault(wording, number) == number:
                for term in _terms(words):
                    self._holders[term].append(number)
        self._distinct = [number for number in self._by_wording.values() if self.stems[number]]
        self._size = sum(len(self.stems[number]) for number in self._distinct)
        self._cleaned: dict[int, Excerpt] = {}

    def sentence(self, number: int) -> Excerpt:
        if number not in self._cleaned:
            self._cleaned[number] = clean_sentence(self.text, self.spans[number])
        return self._cleaned[number]

    def find(self, sentence: str) -> int | None:
        """The number of the sentence that is this one but for white space."""
        return self._by_wording.get(" ".join(sentence.split()))

    def holders(self, term: str) -> Sequence[int]:
        """The sentences that have a stem, or two stems in a row with a space between them."""
        return self._holders.get(term, ())

    @property
    def is_short(self) -> bool:
        """Whether every claim is judged by all of it."""
        return self._size <= _USUAL_EVIDENCE

    def retrieve(self, claim: str) -> Retrieved:
        found = (self._distinct, self._distinct) if self.is_short else self._closest(claim)
        return Retrieved(*([k for k in sorted(part) if self.sentence(k).string] for part in found))

    def _closest(self, claim: str) -> tuple[list[int], list[int]]:
        terms = _terms(stems(claim))
        worth = {term: self._worth(term) for term in sorted(terms) if term in self._holders}
        fits: Counter[int] = Counter()
        for term, value in worth.items():
            for number in self._holders[term]:
                fits[number] += value  # type: ignore[assignment]
        shortlist = heapq.nsmallest(_SHORTLIST, fits, key=lambda number: (-fits[number], number))
        matching = self._cover(shortlist, worth, fits)
        chosen = list(matching)
        for number, most_words in zip(matching, (_MOST_EVIDENCE, _USUAL_EVIDENCE), strict=False):
            if number and _POINTING_BACK.intersection(self._opening(number)):
                self._extend(chosen, [number - 1], most_words)
        if not chosen or any(" " not in term for term in terms - worth.keys()):
            # What is missing may be paraphrased, in a like sentence or next to the best one.
            best = chosen[0] if chosen else 0
            beside = [k for k in (best + 1, best - 1) if 0 <= k < len(self.spans)]
            others = [*shortlist[:3], *beside, *shortlist[3:], *self._distinct[:4]]
            self._extend(chosen, others, _USUAL_EVIDENCE)
        return chosen or self._distinct[:1], matching

    def _opening(self, number: int) -> list[str]:
        return _WORD.findall(self.sentence(number).string.lower())[:4]

    def _worth(self, term: str) -> float:
        """Rare words say more, but mildly so: the rarest may be the very one that is wrong."""
        rarity = 0.25 + 0.75 / math.sqrt(len(self._holders[term]))
        return rarity * (_PHRASE_WEIGHT if " " in term else 1)

    def _cover(
        self, shortlist: list[int], worth: dict[str, float], fits: Counter[int]
    ) -> list[int]:
        """The best sentence, and then each time the one that adds most of what is lacking."""
        offers = {number: _terms(self.stems[number]) & worth.keys() for number in shortlist}
        chosen: list[int] = []
        lacking = set(worth)
        while offers:
            gains = {k: math.fsum(worth[term] for term in offers[k] & lacking) for k in offers}
            near = {number + step for number in chosen for step in (-1, 1)}
            best = max(offers, key=lambda k: gains[k] * (1 + 0.3 * (k in near)) + 0.1 * fits[k])
            if chosen and gains[best] < _LEAST_GAIN:
                break
            terms = offers.pop(best)
            self._extend(chosen, [best], _MOST_EVIDENCE)
            if best in chosen:
                lacking -= terms
        return chosen

    def _extend(self, chosen: list[int], numbers: Iterable[int], most_words: int) -> None:
        for number in numbers:
            size = sum(len(self.stems[k]) for k in (*chosen, number))
            if number not in chosen and (size <= most_words or not chosen):
                chosen.append(number)
