"""Token-pair tables that look around the two words: neighbours, syntax and position."""

import numpy as np

from manli.core.pair import Pair
from manli.features.lexical import Tables, lexical_tables
from manli.features.words import Words, pair_words

_REACH = 3


def context_tables(pair: Pair) -> Tables:
    source, target = pair.once(pair_words)
    lexical = pair.once(lexical_tables)
    match = lexical["match"]
    content = source.content[:, None] & target.content
    # A shared "the" beside two words says less than a shared "parliament".
    evidence = match * np.where(content, np.float32(1), np.float32(0.5))
    n, m = pair.shape
    rows, columns = (np.arange(n)[:, None] + 0.5) / n, (np.arange(m) + 0.5) / m
    tables = {
        "distortion": np.abs(rows - columns),
        **_neighbours(match, evidence),
        **_syntax(evidence, lexical["same_relation"], source, target),
    }
    around = sum(tables[name] for name in ("left", "right", "heads", "children", "nearby"))
    # Where a word recurs, the copy with the best surroundings gets most of the belief.
    strength = match**2 * np.exp(2.5 * around - tables["distortion"])
    row_totals, column_totals = strength.sum(1, keepdims=True), strength.sum(0, keepdims=True)
    belief = (strength / (row_totals + column_totals - strength + 0.3)).astype(np.float32)
    taken_rows, taken_columns = belief.sum(1, keepdims=True), belief.sum(0, keepdims=True)
    tables |= {
        "belief": belief,
        "source_elsewhere": np.minimum(taken_rows - belief, 1),
        "target_elsewhere": np.minimum(taken_columns - belief, 1),
        "source_repeats": np.minimum(match.sum(1, keepdims=True) - match, 3) / 3,
        "target_repeats": np.minimum(match.sum(0, keepdims=True) - match, 3) / 3,
        "drift": _drift(belief * content),
    }
    return tables


def _neighbours(match: np.ndarray, evidence: np.ndarray) -> Tables:
    n, m = match.shape
    padded = np.zeros((2, n + 2 * _REACH, m + 2 * _REACH), dtype=np.float32)
    padded[:, _REACH:-_REACH, _REACH:-_REACH] = match, evidence
    # Two starts match, and so do two ends.
    padded[0, _REACH - 1, _REACH - 1] = padded[0, -_REACH, -_REACH] = 1

    def shifted(layer: int, down: int, across: int) -> np.ndarray:
        return padded[layer, _REACH + down :, _REACH + across :][:n, :m]

    # The best evidence within reach on each side, off the token's own row and column.
    steps = range(1, _REACH + 1)
    windows = np.maximum.reduce([padded[1, k : n + _REACH + 1 + k] for k in range(_REACH)])
    windows = np.maximum.reduce([windows[:, k : m + _REACH + 1 + k] for k in range(_REACH)])
    before, after = windows[:n, :m], windows[_REACH + 1 :, _REACH + 1 :]
    crossed = np.maximum(windows[:n, _REACH + 1 :], windows[_REACH + 1 :, :m])
    left, right = ([shifted(0, sign * k, sign * k) for k in steps[:2]] for sign in (-1, 1))
    return {
        "left": left[0],
        "right": right[0],
        "second_left": left[1],
        "second_right": right[1],
        "before": before,
        "after": after,
        "crossed": crossed,
        "nearby": (before + after + crossed) / 3,
    }


def _syntax(
    evidence: np.ndarray, same_relation: np.ndarray, source: Words, target: Words
) -> Tables:
    n, m = evidence.shape
    padded = np.zeros((n + 1, m + 1), dtype=np.float32)
    padded[:n, :m] = evidence
    up_source = padded[source.heads]
    heads = up_source[:, target.heads]
    parents = (source.heads[:, None] * (m + 1) + target.heads).ravel()

    def below(table: np.ndarray) -> np.ndarray:
        """For each token pair, the table's sum over the pairs of their children."""
        return np.bincount(parents, table.ravel(), padded.size).reshape(padded.shape)

    children = below(evidence)
    source_grand = np.append(source.heads, n)[source.heads]
    target_grand = np.append(target.heads, m)[target.heads]
    grand_source = padded[source_grand]
    # One word's head matches the other's child: "the approved plan", "approved the plan".
    head_to_child = np.zeros((m + 1, n), dtype=np.float32)
    np.maximum.at(head_to_child, target.heads, up_source[:, :m].T)
    child_to_head = np.zeros((n + 1, m), dtype=np.float32)
    np.maximum.at(child_to_head, source.heads, padded[:n, target.heads])
    return {
        "heads": heads,
        "heads_same_relation": heads * same_relation,
        "children": np.minimum(children[:n, :m], 2) / 2,
        "children_same_relation": np.minimum(below(evidence * same_relation)[:n, :m], 2) / 2,
        "siblings": np.minimum(children[source.heads][:, target.heads] - evidence, 2) / 2,
        "grandparents": grand_source[:, target_grand],
        "head_and_grandparent": np.maximum(
            up_source[:, target_grand], grand_source[:, target.heads]
        ),
        "head_and_child": np.maximum(head_to_child[:m].T, child_to_head[:n]),
    }


def _drift(belief: np.ndarray) -> np.ndarray:
    """How far a link lies from the diagonals of the nearest other anchors, from 0 to 1."""
    n, m = belief.shape
    rows, columns = np.nonzero(belief > 0.5)
    if not len(rows):
        return np.ones((n, m), dtype=np.float32)
    offsets = np.arange(m) - np.arange(n)[:, None]
    by_column = np.argsort(columns, kind="stable")
    distances = []
    for places, shifts, tokens in (
        (rows, columns - rows, np.arange(n)[:, None]),
        (columns[by_column], (columns - rows)[by_column], np.arange(m)[None, :]),
    ):
        # Past the first and the last anchor there is none to be near.
        shifts = np.concatenate([[2 * (n + m) + 30], shifts, [2 * (n + m) + 30]])
        previous = shifts[np.searchsorted(places, tokens, "left")]
        following = shifts[np.searchsorted(places, tokens, "right") + 1]
        distances.append(np.minimum(np.abs(offsets - previous), np.abs(offsets - following)))
    return np.log1p(np.minimum((distances[0] + distances[1]) / 2, 15)) / np.log(16)
