"""The `joint` feature set: terms for two links that support each other.

An arc term pairs a dependency arc of each text, as in Thadani, Martin and White (2012): the link of
two dependents with the link of their heads. A chain term pairs a link with the next one on its
diagonal, as Jacana's chain model does. Only likely links get terms, so there are a few for each
token. Skips, swaps and arcs to grandparents were tried, and gained nothing on development data.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from manli.core.candidates import Candidates
from manli.core.columns import Indicators
from manli.core.joint import JointColumns
from manli.core.pair import Pair
from manli.features.gap_proposals import link_evidence
from manli.features.roles import ROLES, role_numbers
from manli.features.tables import TABLE_NAMES, token_tables
from manli.features.words import pair_words

_PARTNERS = 3
_LEAST_MATCH = 0.3
_LEAST_PROBABILITY = 0.03
_SHAPES = ("arcs of one relation", "arcs of two relations", "neighbours")
_LINK_KINDS = ("unlike words", "similar words", "equal words", "equal function words")
_SLOTS = (
    _SHAPES,
    [f"{shape}, {a} then {b}" for shape, a, b in product(_SHAPES, _LINK_KINDS, _LINK_KINDS)],
    [f"{shape}, {role}" for shape, role in product(_SHAPES, ROLES)],
)
_NAMES = tuple(f"joint: {name}" for names in _SLOTS for name in names)
_SLOT_STARTS = np.cumsum([0, *map(len, _SLOTS[:-1])])[:, None]
_MATCH, _SAME_RELATION = map(TABLE_NAMES.index, ("match", "same_relation"))


def joint_features(candidates: Candidates) -> Iterator[JointColumns]:
    pair = candidates.pair
    if not all(pair.shape):
        return
    (source, target), tables, (n, m) = pair.once(pair_words), pair.once(token_tables), pair.shape
    likely = _likely_links(pair)
    arcs = _terms(pair, likely, source.heads, target.heads)
    chain = _terms(pair, likely, np.arange(1, n + 1), np.arange(1, m + 1))
    links = np.concatenate([arcs, chain])
    shapes = np.append(tables[_SAME_RELATION].take(arcs[:, 0]) == 0, np.full(len(chain), 2))
    match = tables[_MATCH].take(links)
    content = (source.content[:, None] & target.content).take(links)
    first, second = ((match >= _LEAST_MATCH) + (match >= 1) * (2 - content)).T
    slots = [
        shapes,
        (shapes * len(_LINK_KINDS) + first) * len(_LINK_KINDS) + second,
        shapes * len(ROLES) + role_numbers(source)[links[:, 0] // m],
    ]
    yield JointColumns(Indicators(_NAMES, np.array(slots) + _SLOT_STARTS), links)


def _likely_links(pair: Pair) -> np.ndarray:
    evidence = link_evidence(pair)
    if pair.link_logits is None:
        likely = pair.once(token_tables)[_MATCH] >= _LEAST_MATCH
    else:
        likely = evidence >= _LEAST_PROBABILITY
    for axis in (0, 1):
        likely &= (-evidence).argsort(axis, kind="stable").argsort(axis) < _PARTNERS
    return likely


def _terms(pair: Pair, likely: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """(terms, 2): each link (i, j) with the link (rows[i], columns[j]), if that is in the texts.

    With a link scorer, both must be likely. Without, one is enough: only context can speak for a
    link of unlike words.
    """
    n, m = pair.shape
    other = np.pad(likely, (0, 1))[np.ix_(rows, columns)]
    wanted = likely | other if pair.link_logits is None else likely & other
    i, j = np.nonzero(wanted & (rows < n)[:, None] & (columns < m))
    return np.column_stack([i * m + j, rows[i] * m + columns[j]])
