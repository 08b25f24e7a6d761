"""Finding the few statements of a source that bear on a claim."""

import heapq
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from manli.checking.source import Source
from manli.checking.terms import WORD, is_content, stem, stems, terms_of
from manli.english.grammar import POINTING_BACK

# In words and signs. A source within the first is read whole. Evidence is filled up to the second
# when a word of the claim is in none of it, and up to the third when many are not.
_WHOLE, _USUAL, _MOST = 120, 85, 140
_WIDEST = 250
"""The same, for a second look."""
_MANY_LACKING, _NEARLY_ALL_LACKING = 0.3, 0.65
_SHORTLIST, _ENCODED = 24, 16
_COMMONEST = 2_000
"""A word of more statements than this picks out none, and would only cost time."""
_PHRASE_WEIGHT = 0.5
_LEAST_GAIN = 0.3
_FARTHEST_ANTECEDENT = 3
_SHORT_FIELD = 14


class Retrieved(NamedTuple):
    """Numbers of statements."""

    evidence: list[int]
    """All that a claim is judged by, in the source's order."""
    matching: list[int]
    """Those among them that were chosen for the claim's own words, the best first."""


def is_read_whole(source: Source) -> bool:
    return source.size <= _WHOLE


def retrieve(
    source: Source,
    claim: str,
    *,
    question: str = "",
    given: Sequence[int] = (),
    among: Collection[int] | None = None,
) -> Retrieved:
    """`given` are taken in any case. The words of the `question` only break ties."""
    search = _Search(source, claim, among)
    matching = search.cover(stems(question))
    allowed = source.distinct if among is None else sorted(among)
    if (source.size if among is None else sum(source.sizes[k] for k in among)) <= _WHOLE:
        return Retrieved(list(allowed), matching or list(allowed[:1]))
    lacking = search.lacking_share(matching)
    if lacking > _NEARLY_ALL_LACKING and source.encoder:
        pool = [*dict.fromkeys([*search.shortlist[:_ENCODED], *allowed[:_ENCODED]])][:_ENCODED]
        alike = sorted(zip(source.likeness(claim, pool), pool, strict=True), reverse=True)
        matching = [*dict.fromkeys([*(number for _, number in alike[:2]), *matching])]
    chosen: list[int] = []
    search.extend(chosen, matching, _MOST)
    matching = list(chosen)
    for number, most in zip(matching, (_MOST + _USUAL // 2, _MOST), strict=False):
        search.extend(chosen, _antecedents(source, number), most)
    search.extend(chosen, (k for number in matching for k in _rivals(search, number)), _MOST)
    search.extend(chosen, (k for number in matching for k in _companions(source, number)), _MOST)
    if lacking or not chosen:
        # What is missing may be paraphrased, in a like sentence or next to the best one.
        beside = [k + step for k in chosen[:1] for step in (1, -1)]
        others = [*search.shortlist[:3], *beside, *search.shortlist[3:], *allowed[:4]]
        search.extend(chosen, others, _MOST if lacking > _MANY_LACKING else _USUAL)
    return Retrieved(sorted({*chosen, *given}), matching or chosen[:1])


def widened(source: Source, claim: str, retrieved: Retrieved) -> list[int]:
    """The evidence, with the next best statements and the neighbours of the best."""
    search, chosen = _Search(source, claim, None), list(retrieved.evidence)
    beside = [number + step for number in retrieved.matching[:2] for step in (-1, 1)]
    others = [*search.shortlist[:4], *beside, *search.shortlist[4:], *source.distinct[:6]]
    search.extend(chosen, others, _WIDEST)
    return sorted(chosen)


class _Search:
    def __init__(self, source: Source, claim: str, among: Collection[int] | None) -> None:
        self.source, self._among = source, among
        self.terms = terms_of(stems(claim))
        self.offers: dict[int, dict[str, float]] = defaultdict(dict)
        """What each statement is worth for each term of the claim."""
        for term in sorted(self.terms):
            self._offer(term, term, 1 if is_content(term) else _PHRASE_WEIGHT)
        for word in sorted(set(WORD.findall(claim))):
            if word.isalpha() and is_content(key := stem(word)) and not source.holders(key):
                for near, cosine in source.near_terms(word):
                    self._offer(key, near, cosine)
        self.fits = {number: math.fsum(offer.values()) for number, offer in self.offers.items()}
        self.shortlist = heapq.nsmallest(_SHORTLIST, self.fits, key=lambda k: (-self.fits[k], k))

    def _offer(self, term: str, found: str, weight: float) -> None:
        holders = self.source.holders(found) if self._among is None else self._holders_among(found)
        # Rare words say more, but mildly so: the rarest may be the very one that is wrong.
        worth = weight * (0.25 + 0.75 / math.sqrt(len(holders) or 1))
        for number in holders[:_COMMONEST]:
            self.offers[number][term] = max(self.offers[number].get(term, 0), worth)

    def _holders_among(self, term: str) -> list[int]:
        return [number for number in sorted(self._among or ()) if term in self.source.terms[number]]

    def cover(self, asked: list[str]) -> list[int]:
        """The best statement, and then each time the one that adds most of what is lacking."""
        topic = set(filter(is_content, asked))
        chosen: list[int] = []
        had: dict[str, float] = {}
        left = sorted(self.fits, key=lambda k: (-self.fits[k], k))[: 4 * _SHORTLIST]

        def gain(number: int) -> float:
            return math.fsum(max(v - had.get(t, 0), 0) for t, v in self.offers[number].items())

        def merit(number: int) -> float:
            is_near = number - 1 in chosen or number + 1 in chosen
            ties = 0.1 * self.fits[number] + 0.05 * len(topic & self.source.terms[number])
            return gain(number) * (1 + 0.3 * is_near) + ties - 0.002 * self.source.sizes[number]

        while left and len(chosen) < _SHORTLIST:
            best = max(left, key=merit)
            if chosen and gain(best) < _LEAST_GAIN:
                break
            left.remove(best)
            chosen.append(best)
            had |= {term: max(v, had.get(term, 0)) for term, v in self.offers[best].items()}
        return chosen

    def lacking_share(self, numbers: list[int]) -> float:
        """Of the claim's content words, those that none of the best statements has."""
        words = set(filter(is_content, self.terms))
        found = set().union(*(self.source.terms[number] for number in numbers[:6]))
        return len(words - found) / len(words) if words else 1.0

    def extend(self, chosen: list[int], numbers: Iterable[int], most: int) -> None:
        sizes = self.source.sizes
        for number in numbers:
            is_allowed = 0 <= number < len(sizes) if self._among is None else number in self._among
            if not is_allowed or number in chosen:
                continue
            if not chosen or sizes[number] + sum(sizes[k] for k in chosen) <= most:
                chosen.append(number)


def _antecedents(source: Source, number: int) -> list[int]:
    """Back to the sentence that names whom a pronoun stands for, or what a turn replies to."""
    found: list[int] = []
    statement = source[number]
    while number and len(found) < _FARTHEST_ANTECEDENT and not source[number].is_field:
        opening = WORD.findall(source[number].words.lower())[:4]
        if source[number - 1].passage != statement.passage or POINTING_BACK.isdisjoint(opening):
            break
        number -= 1
        found.append(number)
    if statement.leaf.place.speaker and not found:
        return [number - 1, number + 1]
    # Of a chain, the far end has the name.
    return found[::-1]


def _rivals(search: _Search, number: int) -> list[int]:
    """Fields under the same key in the other rows or records that the claim names."""
    source, statement = search.source, search.source[number]
    if not (statement.is_field and statement.subject):
        return []
    alike = [k for k in search.fits if source[k].is_field and source[k].keys == statement.keys]
    named = [k for k in alike if not search.terms.isdisjoint(stems(source[k].subject))]
    others = [k for k in alike if k not in named and source.sizes[k] <= _SHORT_FIELD]
    return sorted(named, key=lambda k: -search.fits[k])[:3] + others[:3] * (not named)


def _companions(source: Source, number: int) -> list[int]:
    """The short values of its array or small record, which a claim may count or sum up."""
    statement = source[number]
    is_nested = statement.group and (statement.group.kind == "list" or statement.group.label)
    if not (statement.is_field and is_nested):
        return []
    around = range(max(number - 8, 0), min(number + 9, len(source.sizes)))
    return [
        k
        for k in sorted(around, key=lambda k: abs(k - number))
        if source[k].group is statement.group and source.sizes[k] <= _SHORT_FIELD
        # An array may be counted, and a week of hours summed up. A row of flags says little more.
        if statement.group.kind == "list" or source[k].excerpt.string not in ("no", "unknown")  # type: ignore[union-attr]
    ]
