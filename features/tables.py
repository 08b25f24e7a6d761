"""All token-pair tables as one array, for the edit features and the link scorer."""

import numpy as np

from manli.core.pair import Pair
from manli.features.context import context_tables
from manli.features.lexical import lexical_tables

LEXICAL_NAMES = (
    "same_word", "same_lemma", "same_number", "other_number", "same_class", "same_tag",
    "same_relation", "both_names", "spelling", "prefix", "contained", "shortened",
    "synonym", "hypernym", "hyponym", "antonym", "derivation", "kin", "similarity",
    "in_multiword", "in_acronym", "in_compound", "match",
)  # fmt: skip
CONTEXT_NAMES = (
    "distortion", "drift", "left", "right", "second_left", "second_right", "before", "after",
    "crossed", "heads", "heads_same_relation", "children", "children_same_relation", "siblings",
    "grandparents", "head_and_grandparent", "head_and_child", "belief",
    "source_elsewhere", "target_elsewhere", "source_repeats", "target_repeats",
)  # fmt: skip
# Trained scorers depend on this order and on what each table means.
TABLE_NAMES = LEXICAL_NAMES + CONTEXT_NAMES


def token_tables(pair: Pair) -> np.ndarray:
    """(TABLE_NAMES, source tokens, target tokens), each value from 0 to 1."""
    stacked = np.zeros((len(TABLE_NAMES), *pair.shape), dtype=np.float32)
    if stacked.size:
        tables = pair.once(lexical_tables) | context_tables(pair)
        for index, name in enumerate(TABLE_NAMES):
            stacked[index] = tables[name]
    return stacked
