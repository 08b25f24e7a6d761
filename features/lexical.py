"""Token-pair tables that look at the two words alone. Each is (source tokens, target tokens)."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel, Prefix
from rapidfuzz.process import cdist

from manli.core.pair import Pair
from manli.features.wordnet import Entry, Relations, touching, wordnet
from manli.features.words import SCALES, Words, numbered, pair_words
from manli.text import Span

Tables = dict[str, np.ndarray]
PhraseMatches = dict[tuple[int, int, int, int], float]


class Entries(NamedTuple):
    """For each distinct lemma of a text's content words, if WordNet has it."""

    by_lemma: dict[str, Entry]
    places: dict[str, list[int]]

    def by_span(self) -> dict[Span, Entry]:
        return {(k, k + 1): self.by_lemma[lemma] for lemma, at in self.places.items() for k in at}


def equal(source: Sequence[str], target: Sequence[str]) -> np.ndarray:
    numbers = dict(zip(target, count()))
    return numbered(source, numbers, -1)[:, None] == numbered(target, numbers, -1)


def lexical_tables(pair: Pair) -> Tables:
    source, target = pair.once(pair_words)
    same_word = equal(source.forms, target.forms)
    same_lemma = equal(source.lemmas, target.lemmas) | same_word
    same_number = source.numbers[:, None] == target.numbers
    numbers = np.isfinite(source.numbers)[:, None] & np.isfinite(target.numbers)
    tables = {
        "same_word": same_word,
        "same_lemma": same_lemma,
        "same_number": same_number,
        "other_number": numbers & ~same_number,
        "same_class": source.classes[:, None] == target.classes,
        "same_tag": equal(source.text.tags, target.text.tags),
        "same_relation": equal(source.text.relations, target.text.relations),
        "both_names": source.name[:, None] & target.name,
        **_spelling_tables(source, target),
        **_wordnet_tables(pair, same_lemma),
    }
    for name, matches in pair.once(phrase_matches).items():
        table = tables[f"in_{name}"] = np.zeros(pair.shape, dtype=np.float32)
        for (top, bottom, left, right), strength in matches.items():
            table[top:bottom, left:right] = np.maximum(table[top:bottom, left:right], strength)
    tables["match"] = _overall_match(tables, source.content[:, None] & target.content)
    return tables


def _overall_match(tables: Tables, content: np.ndarray) -> np.ndarray:
    """One rough likeness from 0 to 1, by which a token's neighbours are compared."""
    spelling = np.where(tables["spelling"] >= 0.75, tables["spelling"], 0) * ~tables["other_number"]
    loose = [
        0.9 * spelling,
        0.7 * tables["contained"],
        0.8 * tables["synonym"],
        0.8 * tables["derivation"],
        0.6 * tables["similarity"],
        0.7 * tables["in_multiword"],
        0.7 * tables["in_acronym"],
        0.8 * tables["in_compound"],
    ]
    exact = tables["same_lemma"] | tables["same_number"]
    return np.maximum(reduce(np.maximum, loose) * content, exact, dtype=np.float32)


def _spelling_tables(source: Words, target: Words) -> Tables:
    rows = np.fromiter(map(len, source.forms), np.float32)[:, None]
    columns = np.fromiter(map(len, target.forms), np.float32)
    shorter, longer = np.minimum(rows, columns), np.maximum(rows, columns)
    differing = cdist(source.forms, target.forms, scorer=Indel.distance, dtype=np.float32)
    prefix = cdist(source.forms, target.forms, scorer=Prefix.similarity, dtype=np.float32)
    inside = (differing == longer - shorter) & (shorter >= 3) & (differing > 0)
    for i, j in zip(*inside.nonzero(), strict=True):
        inside[i, j] = source.forms[i] in target.forms[j] or target.forms[j] in source.forms[i]
    return {
        "spelling": 1 - differing / np.maximum(rows + columns, 1),
        "prefix": prefix * (prefix >= 3) / np.maximum(longer, 1),
        "contained": inside,
        # "Sept." and "September", "J." and "John".
        "shortened": (prefix == shorter) & (differing > 0) & (source.name[:, None] | target.name),
    }


def _pair_entries(pair: Pair) -> list[Entries]:
    return list(map(_entries, pair.once(pair_words)))


def _entries(words: Words) -> Entries:
    lookup = wordnet().entry
    found = Entries({}, {})
    for token in words.content.nonzero()[0].tolist():
        lemma = words.lemmas[token]
        if entry := lookup(lemma) or lookup(words.forms[token]):
            found.by_lemma.setdefault(lemma, entry)
            found.places.setdefault(lemma, []).append(token)
    return found


def _wordnet_tables(pair: Pair, same_lemma: np.ndarray) -> Tables:
    source, target = pair.once(_pair_entries)
    values = np.zeros((*same_lemma.shape, len(Relations._fields)), dtype=np.float32)
    for lemma, other in touching(source.by_lemma, target.by_lemma):
        if lemma != other:
            relations = source.by_lemma[lemma].relations(target.by_lemma[other])
            for row in source.places[lemma]:
                for column in target.places[other]:
                    values[row, column] = relations
    values[same_lemma] = 0
    return {name: values[:, :, index] for index, name in enumerate(Relations._fields)}


def phrase_matches(pair: Pair) -> dict[str, PhraseMatches]:
    """Phrase pairs that match as wholes, by kind, as {box: strength}."""
    source, target = pair.once(pair_words)
    found: dict[str, PhraseMatches] = {"multiword": dict(_multiwords(pair))}
    for name, find in (("acronym", _acronyms), ("compound", _compounds)):
        found[name] = {(i, i + 1, *span): 1.0 for i, span in find(source, target)}
        found[name] |= {(*span, j, j + 1): 1.0 for j, span in find(target, source)}
    return found


def _multiwords(pair: Pair) -> Iterator[tuple[tuple[int, int, int, int], float]]:
    """WordNet entries such as "pass away", against the other text's words and entries."""
    source, target = pair.once(pair_words)
    phrases = [wordnet().multiword_entries(side.lemmas, side.forms) for side in (source, target)]
    if not any(phrases):
        return
    source_words, target_words = map(Entries.by_span, pair.once(_pair_entries))
    for mine, theirs in ((phrases[0], phrases[1] | target_words), (source_words, phrases[1])):
        for rows, columns in touching(mine, theirs):
            if set(source.lemmas[slice(*rows)]) & set(target.lemmas[slice(*columns)]):
                continue  # Such phrases align word by word.
            found = mine[rows].relations(theirs[columns])
            broader = 0.6 * max(found.hypernym, found.hyponym)
            if strength := max(found.synonym, found.derivation, broader):
                yield (*rows, *columns), strength


def _acronyms(short: Words, long: Words) -> Iterator[tuple[int, Span]]:
    """Tokens such as "U.N." with the phrases whose initials they spell."""
    initials = {form[:1] for form in long.forms}
    for token, letters in enumerate(short.forms):
        if not (2 <= len(letters) <= 6 and initials.issuperset(letters) and letters.isalpha()):
            continue
        if not (short.name[token] or short.text.tokens[token].isupper()):
            continue
        for start, first in enumerate(long.forms):
            if first[:1] != letters[0] or first == letters or not long.content[start]:
                continue
            matched = 1
            for end in range(start + 1, min(start + 2 * len(letters), len(long))):
                if long.forms[end][:1] == letters[matched]:
                    matched += 1
                elif long.content[end]:
                    break
                if matched == len(letters):
                    if long.content[end]:
                        yield token, (start, end + 1)
                    break


def _compounds(joined: Words, apart: Words) -> Iterator[tuple[int, Span]]:
    """Tokens that the other text writes in pieces: "long-term", "$4.2m", "2,000,000"."""
    places: dict[str | float, list[int]] = {}
    for token, (form, value) in enumerate(zip(joined.forms, joined.numbers.tolist(), strict=True)):
        if len(form) > 3:
            places.setdefault(form.replace("-", ""), []).append(token)
        if value >= 100:
            places.setdefault(value, []).append(token)
    pieces = [form.replace("-", "") for form in apart.forms]
    known = " ".join(key for key in places if isinstance(key, str))
    for start, (glued, second) in enumerate(pairwise(pieces)):
        if glued and glued + second in known:
            for end in range(start + 1, min(start + 5, len(pieces))):
                glued += pieces[end]
                if glued not in known:
                    break
                if glued in places and pieces[end]:
                    yield from ((token, (start, end + 1)) for token in places[glued])
        if second in SCALES:
            value = round(float(apart.numbers[start]) * SCALES[second], 6)
            yield from ((token, (start, start + 2)) for token in places.get(value, ()))
