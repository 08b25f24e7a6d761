"""What sets a gapped phrase pair apart from the contiguous one with the same words.

Every other feature sees a gapped phrase as if its gap were closed. These say whether its parts
belong together, and whether each has a better partner elsewhere.
"""

from collections.abc import Iterator

import numpy as np

from manli.core.candidates import Candidates
from manli.core.columns import Columns, FeatureBlock, Grouped
from manli.core.geometry import PhrasePair, hull
from manli.core.pair import Pair
from manli.features.gap_proposals import (
    PROPOSAL_KINDS,
    gapped_phrase_pairs,
    likeness,
    link_evidence,
)
from manli.features.tables import TABLE_NAMES, token_tables
from manli.features.wordnet import Entry, wordnet
from manli.features.words import Words, pair_words
from manli.text import tokens_in

_FACTS = (
    "phrase", "WordNet entry", "WordNet likeness", "best link", "weakest token", "mean link",
    "doubt of sure links", "doubt of possible links", "linked elsewhere", "equal word elsewhere",
    "equal words inside", "shared dependents", "more tokens", "gap size", "both gapped",
)  # fmt: skip
_NAMES = tuple(f"gapped: {fact}" for fact in _FACTS)
_KIND_NAMES = tuple(f"gapped: {kind}, {fact}" for kind in PROPOSAL_KINDS for fact in _FACTS)
_SAME_LEMMA, _CHILDREN = map(TABLE_NAMES.index, ("same_lemma", "children"))


def gapped_features(candidates: Candidates) -> Iterator[FeatureBlock]:
    where = np.setdiff1d(candidates.gapped, candidates.overlong, assume_unique=True)
    if not len(where):
        return
    matches, proposed = candidates.parts_of(where), candidates.pair.once(gapped_phrase_pairs)
    facts = np.array([_facts(candidates.pair, match) for match in matches], dtype=np.float32).T
    kinds = np.array([PROPOSAL_KINDS.index(proposed.get(match, "linked")) for match in matches])
    yield Columns(_NAMES, facts, where)
    yield Grouped(_KIND_NAMES, facts, where, groups=kinds)


def _facts(pair: Pair, match: PhrasePair) -> list[float]:
    rows, columns = tokens_in(match[0]), tokens_in(match[1])
    words, tables, links = pair.once(pair_words), pair.once(token_tables), np.ix_(rows, columns)
    entries = _entry(words[0], rows), _entry(words[1], columns)
    evidence, equal = link_evidence(pair), tables[_SAME_LEMMA]
    inside = evidence[links]
    doubts = [0.0, 0.0]
    if pair.link_logits is not None:
        doubts = [-float(logits[links].clip(-8, 0).sum()) / 4 for logits in pair.link_logits]
    gap = sum(hull(parts)[1] - hull(parts)[0] for parts in match) - len(rows) - len(columns)
    return [
        1,
        any(entry and len(parts) > 1 for entry, parts in zip(entries, match, strict=True)),
        likeness(*entries),
        inside.max(),
        min(inside.max(axis=0).min(), inside.max(axis=1).min()),
        inside.mean(),
        *doubts,
        _best_elsewhere(evidence, rows, columns),
        _best_elsewhere(equal, rows, columns),
        equal[links].any(),
        tables[_CHILDREN][links].max(),
        (len(rows) + len(columns) - 3) / 2,
        np.log(gap) / 2,
        all(len(parts) > 1 for parts in match),
    ]


def _entry(words: Words, tokens: list[int]) -> Entry | None:
    return wordnet().entry(
        " ".join([words.lemmas[tokens[0]], *(words.forms[k] for k in tokens[1:])])
    )


def _best_elsewhere(table: np.ndarray, rows: list[int], columns: list[int]) -> float:
    """The largest value between a token of the phrases and a token outside them."""
    across, down = table[rows], table[:, columns]
    across[:, columns] = down[rows] = 0
    return max(across.max(), down.max())
