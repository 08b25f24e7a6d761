"""Cutting a long text into sentences, and choosing those that bear on a claim."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from manli.parsing import Parser, TextLike
from manli.rte.statement import Statement, kinship
from manli.text import ROOT, Span, Text

# A blank line or a list item ends a sentence, even one without a full stop.
_BLOCK_BREAK = re.compile(r"\n[ \t\r]*\n|(?:^|\n)[ \t]*(?:[-*•]|\d{1,2}[.)])[ \t]+")
_CUTS = [re.compile(cut) for cut in (r"[.!?][\"”’')]?\s*\n", r"[a-z]{3}[.!?][\"”’')]?\s", r"\s")]
_MOST_SENTENCES = 4
_PHRASE_BONUS = 0.5


def split_sentences(side: TextLike, parser: Parser) -> list[Text]:
    """The sentences of a text of any length. Their offsets index the whole string."""
    if isinstance(side, str):
        blocks = list(_blocks(side, parser.limits.max_tokens))
        parsed = parser.parse_many(side[start:end] for start, end in blocks)
        texts = [
            replace(text, string=side, offsets=tuple((a + at, b + at) for a, b in text.offsets))
            for text, (at, _) in zip(parsed, blocks, strict=True)
        ]
    else:
        texts = [parser.parse(side)]
    return [
        _excerpt([(text, sorted([root, *text.descendants(root)]))])
        for text in texts
        for root, head in enumerate(text.heads)
        if head == ROOT
    ]


def join_sentences(sentences: Sequence[Text]) -> Text:
    return _excerpt([(sentence, range(len(sentence))) for sentence in sentences])


def _blocks(string: str, most_tokens: int) -> Iterator[Span]:
    """Pieces of at most `most_tokens` characters, which the parser cannot find too long."""
    breaks = [at for match in _BLOCK_BREAK.finditer(string) for at in match.span()]
    for start, end in zip([0, *breaks[1::2]], [*breaks[::2], len(string)], strict=True):
        while end - start > most_tokens:
            limit = start + most_tokens
            cuts = ([m.end() for m in cut.finditer(string, start, limit)] for cut in _CUTS)
            stop = next(filter(None, cuts), [limit])[-1]
            yield start, stop
            start = stop
        yield start, end


def _excerpt(parts: Sequence[tuple[Text, Sequence[int]]]) -> Text:
    """One text from whole sentences of the same string, each given as its tokens."""
    heads: list[int] = []
    for text, tokens in parts:
        places = {token: place for place, token in enumerate(tokens, len(heads))}
        heads += [places.get(text.heads[token], ROOT) for token in tokens]
    columns = {
        name: tuple(getattr(text, name)[token] for text, tokens in parts for token in tokens)
        for name in ("tokens", "offsets", "lemmas", "tags", "classes", "relations")
    }
    return Text(parts[0][0].string, heads=tuple(heads), **columns)


class Index:
    """Finds the few sentences that a claim is about.

    The aligner then sees only those, so a word cannot count as supported just because it occurs
    somewhere far away in the article.
    """

    def __init__(self, sentences: Sequence[Text]) -> None:
        self._statements = [Statement(sentence) for sentence in sentences]
        self._places: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for number, statement in enumerate(self._statements):
            for token in statement.content:
                for key in {statement.lemmas[token], statement.forms[token]}:
                    self._places[key].append((number, token))

    def sentences_for(self, claim: Statement) -> list[int]:
        """Sentence numbers, the closest first. Each later one adds words that were lacking."""
        gains, fits = self._matches(claim)
        if not gains:
            # The aligner may still see a paraphrase, if there are few places to look.
            count = len(self._statements)
            return list(range(count)) if count <= _MOST_SENTENCES else []
        chosen = [max(sorted(gains), key=lambda number: fits[number])]
        covered = dict(gains[chosen[0]])
        while len(chosen) < _MOST_SENTENCES:
            offers = {}
            for number, gain in sorted(gains.items()):
                new = [
                    value - covered.get(k, 0)
                    for k, value in gain.items()
                    if value > covered.get(k, 0)
                ]
                # One stray word is a coincidence, unless the sentences run on from each other.
                if new and (len(gain) > 1 or any(abs(number - other) == 1 for other in chosen)):
                    offers[number] = sum(new) + 0.2 * fits[number]
            if not offers:
                break
            chosen.append(max(offers, key=lambda number: offers[number]))
            for token, value in gains[chosen[-1]].items():
                covered[token] = max(value, covered.get(token, 0))
        return chosen

    def _matches(self, claim: Statement) -> tuple[dict[int, dict[int, float]], dict[int, float]]:
        """Per sentence: the worth of each claim token that it holds, and its fit as a whole."""
        gains: dict[int, dict[int, float]] = defaultdict(dict)
        found: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        for token in claim.content:
            hits = [
                (number, place, strength)
                for key, strength in self._relatives(claim, token)
                for number, place in self._places[key]
            ]
            # Rare words say more, but mildly so: the rarest may be the very one that is wrong.
            rarity = 0.5 + 0.5 / math.sqrt(len({number for number, _, _ in hits}) or 1)
            for number, place, strength in hits:
                gains[number][token] = max(gains[number].get(token, 0), strength * rarity)
                found[number][token].add(place)
        fits = {}
        for number, gain in gains.items():
            heads, places = self._statements[number].text.heads, found[number]
            phrases = sum(
                any(
                    heads[place] in places.get(claim.text.heads[token], ())
                    for place in places[token]
                )
                for token in gain
            )
            fits[number] = sum(gain.values()) + _PHRASE_BONUS * phrases
        return gains, fits

    def _relatives(self, claim: Statement, token: int) -> Iterator[tuple[str, float]]:
        lemma, form = claim.lemmas[token], claim.forms[token]
        for key in self._places:
            if key in (lemma, form):
                yield key, 1.0
            elif (strength := kinship(lemma, key, antonyms=True)) > 0.6:
                yield key, 0.7 * strength
