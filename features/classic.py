"""The `classic` feature set: strings, WordNet and syntax, weighed apart for each kind of pair."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np

from manli.core.candidates import Candidates
from manli.core.columns import (
    ByLink,
    ByPhrase,
    ByPhrasePair,
    ByToken,
    Columns,
    FeatureBlock,
    Grouped,
    Indicators,
    for_short_edits,
)
from manli.features.lexical import phrase_matches
from manli.features.phrases import KINDS, Phrases, equal_phrases
from manli.features.roles import FUNCTION_WORDS, ROLES, function_word_numbers, role_numbers
from manli.features.tables import TABLE_NAMES, token_tables
from manli.features.words import CLASSES, Words, pair_words

_TABLE = {name: number for number, name in enumerate(TABLE_NAMES)}
# Context decides a repeated "the", and hardly matters for a shared name.
_GROUPS = (
    "unlike words", "function words", "words of one class", "related words", "similar words",
    "equal words", "equal names", "equal function words", "equal punctuation",
)  # fmt: skip
_SIZES = ("1", "2", "3", "4", "5+")
_LINK_TABLES = ("match", "belief", "both_names", "in_multiword", "in_acronym", "in_compound")
_EDGE_TABLES = ("same_lemma", "match", "belief", "left", "right")


def _names(pattern: str, *choices: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(pattern.format(*choice) for choice in product(*choices))


_INDEL_KINDS = ("DEL", "INS")
_INDEL_NAMES = _names("{} {}", _INDEL_KINDS, CLASSES) + _INDEL_KINDS
_WORD_NAMES = _names("word: {}", TABLE_NAMES)
_GROUPED_NAMES = _names("{}: {}", _GROUPS, TABLE_NAMES)
_PAIR_NAMES = (
    _GROUPS,
    _names("SUB {} with {}", CLASSES, CLASSES) + _names("EQ word {}", FUNCTION_WORDS),
    _names("role {} with {}", ROLES, ROLES),
)
_PAIR_STARTS = np.cumsum([0, *map(len, _PAIR_NAMES[:-1])])[:, None]
_ALL_PAIR_NAMES = sum(_PAIR_NAMES, ())
_HEAD_NAMES = _names("phrase heads: {}", TABLE_NAMES)
_FIRST_NAMES = _names("phrase starts: {}", _EDGE_TABLES)
_LAST_NAMES = _names("phrase ends: {}", _EDGE_TABLES)
_LINK_NAMES = _names("phrase links: {}", _LINK_TABLES)
_SIDES = ("source", "target")
_MEMBER_NAMES = _names("phrase holds {} {}", _SIDES, CLASSES)
_MEMBER_MATCH_NAMES = _names("phrase holds {} matched {}", _SIDES, ("function word", "word"))
_WHOLE_NAMES = ("EQ phrase", "WordNet phrase", "acronym", "compound")
_KIND_PAIRS = Indicators(
    _names("phrase: {} with {}", KINDS, KINDS), np.arange(len(KINDS) ** 2)[None]
)
_SIZE_PAIRS = Indicators(
    ("phrase", *_names("phrase sizes {} by {}", _SIZES, _SIZES)),
    np.array([[0] * len(_SIZES) ** 2, range(1, 1 + len(_SIZES) ** 2)]),
)
_PHRASE_NAMES = _names("{} phrase: {}", _SIDES, (*KINDS, "no constituent", "constituent"))


def classic_features(candidates: Candidates) -> Iterable[FeatureBlock]:
    return for_short_edits(_blocks(candidates), candidates)


def _blocks(candidates: Candidates) -> Iterator[FeatureBlock]:
    pair = candidates.pair
    source, target = pair.once(pair_words)
    n, m = pair.shape
    side = np.arange(n + m) >= n
    side_and_class = np.concatenate([source.classes, target.classes + len(CLASSES)])
    indel_slots = np.array([side_and_class, side + 2 * len(CLASSES)])
    yield Indicators(_INDEL_NAMES, indel_slots, np.arange(n + m))
    if not n * m:
        return
    tables = pair.once(token_tables)
    cells = tables.reshape(len(TABLE_NAMES), -1)
    groups = _groups(tables, source, target)
    yield Columns(_WORD_NAMES, cells, candidates.singles)
    yield Grouped(_GROUPED_NAMES, cells, candidates.singles, groups=groups.ravel())
    yield Indicators(_ALL_PAIR_NAMES, _pair_slots(groups, source, target), candidates.singles)

    phrases = Phrases(candidates)
    yield from _shape_blocks(candidates, phrases)
    yield ByPhrasePair(Columns(_HEAD_NAMES, cells), candidates, *phrases.places(phrases.heads), m)
    edges = cells[[_TABLE[name] for name in _EDGE_TABLES]]
    for names, tokens in ((_FIRST_NAMES, phrases.starts), (_LAST_NAMES, phrases.ends - 1)):
        yield ByPhrasePair(Columns(names, edges), candidates, *phrases.places(tokens), m)
    yield ByLink(Columns(_LINK_NAMES, cells[[_TABLE[name] for name in _LINK_TABLES]]), candidates)
    yield ByToken(Indicators(_MEMBER_NAMES, side_and_class[None]), candidates)
    belief = tables[_TABLE["belief"]]
    matched = np.concatenate([belief.max(axis=1), belief.max(axis=0)])
    kinds = 2 * side + np.concatenate([source.content, target.content])
    yield ByToken(Grouped(_MEMBER_MATCH_NAMES, matched[None], groups=kinds), candidates)
    yield _whole_matches(candidates, tables[_TABLE["same_lemma"]] > 0)


def _shape_blocks(candidates: Candidates, phrases: Phrases) -> Iterator[FeatureBlock]:
    side = np.arange(len(phrases.sizes)) >= phrases.split
    yield ByPhrasePair(_KIND_PAIRS, candidates, *phrases.sides(phrases.kinds), len(KINDS))
    sizes = np.minimum(phrases.sizes, len(_SIZES)) - 1
    yield ByPhrasePair(_SIZE_PAIRS, candidates, *phrases.sides(sizes), len(_SIZES))
    slots = np.array([phrases.kinds, len(KINDS) + phrases.constituent]) + side * (len(KINDS) + 2)
    yield ByPhrase(Indicators(_PHRASE_NAMES, slots), candidates)


def _groups(tables: np.ndarray, source: Words, target: Words) -> np.ndarray:
    """Each token pair's place in _GROUPS. A later rule overrides an earlier one."""
    match = tables[_TABLE["match"]]
    content = source.content[:, None] & target.content
    groups = (source.function[:, None] & target.function).astype(np.intp)
    groups[content & (tables[_TABLE["same_class"]] > 0)] = 2
    groups[match > 0.2] = 3
    groups[match > 0.6] = 4
    equal = match >= 1
    groups[equal] = 5
    groups[equal & (source.name[:, None] | target.name)] = 6
    groups[equal & ~content] = 7
    groups[equal & target.punctuation] = 8
    return groups


def _pair_slots(groups: np.ndarray, source: Words, target: Words) -> np.ndarray:
    classes = source.classes[:, None] * len(CLASSES) + target.classes
    words = np.where(groups >= 5, len(CLASSES) ** 2 + function_word_numbers(target), classes)
    roles = role_numbers(source)[:, None] * len(ROLES) + role_numbers(target)
    return np.array([groups, words, roles]).reshape(3, -1) + _PAIR_STARTS


def _whole_matches(candidates: Candidates, same_lemma: np.ndarray) -> Columns:
    """Features of the few boxes whose phrases match as wholes."""
    equal = candidates.find(equal_phrases(same_lemma, candidates.max_phrase))
    found = [(equal, np.ones(len(equal)))]
    for matches in candidates.pair.once(phrase_matches).values():
        boxes = candidates.find(np.array(list(matches))) if matches else equal[:0]
        found.append((boxes, np.array(list(matches.values()))))
    where = np.unique(np.concatenate([boxes for boxes, _ in found]))
    values = np.zeros((len(_WHOLE_NAMES), len(where)))
    for row, (boxes, strengths) in zip(values, found, strict=True):
        row[where.searchsorted(boxes)] = strengths
    return Columns(_WHOLE_NAMES, values[:, where >= 0], where[where >= 0])
