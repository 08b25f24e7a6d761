"""Changes that are plainly of wording alone: respellings, other forms of a word, and synonyms."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from rapidfuzz.distance import OSA

from manli.derived.changes import Change
from manli.differences.facts import compared_tokens
from manli.documents.sentences import word_set
from manli.features.wordnet import wordnet
from manli.rte.correspondence import Correspondence
from manli.rte.statement import Statement

_IDLE_WORDS = word_set("a the that which who be do and 's , . ; : ! - -- ( ) \" ' ... … | * _")
# As helpers of a verb, "has", "to" and "by" say nothing of their own.
_IDLE_RELATIONS = word_set("aux auxpass agent")
_SYNONYM = 0.3
_LONG_WORD = 9


def is_explained(pair: Correspondence, changes: Sequence[Change], *, synonyms: bool) -> bool:
    """Whether each changed word faces one that says the same."""
    marks = [change for change in changes if change.kind != "moved"]
    old = [i for change in marks for i in range(*change.source)]
    new = [j for change in marks for j in range(*change.target)]
    tables = pair.tables
    alike = tables["same_lemma"] | (tables["in_acronym"] + tables["in_compound"] > 0)
    if synonyms:
        related = np.maximum(tables["synonym"], tables["in_multiword"]) > _SYNONYM
        alike |= related & (tables["antonym"] == 0)
    # Two words that traded places must not explain each other.
    facing = set(pair.alignment.links)
    facing.update(*(product(range(*change.source), range(*change.target)) for change in marks))
    explained = [
        (i, j) for i, j in facing if alike[i, j] or _is_respelt(pair.premise, i, pair.hypothesis, j)
    ]
    lost = set(_telling(pair.premise, old)) - {i for i, _ in explained}
    return not lost and set(_telling(pair.hypothesis, new)) <= {j for _, j in explained}


def _telling(statement: Statement, tokens: list[int]) -> list[int]:
    """Without the words that say next to nothing, or that the rules on facts have compared."""
    compared = compared_tokens(statement)
    return [
        k
        for k in tokens
        if k not in compared
        and _IDLE_WORDS.isdisjoint((statement.lemmas[k], statement.forms[k]))
        and statement.text.relations[k] not in _IDLE_RELATIONS
    ]


def _is_respelt(old: Statement, i: int, new: Statement, j: int) -> bool:
    """A slip of a letter or two, unless that makes one real word of another."""
    one, other = old.forms[i], new.forms[j]
    # Two slips in an ending make another word.
    slips = 2 if len(one) >= _LONG_WORD and one[-2:] == other[-2:] else 1
    if not (one + other).isalpha() or OSA.distance(one, other, score_cutoff=slips) > slips:
        return False
    return _is_word(old, i) != _is_word(new, j)


def _is_word(statement: Statement, k: int) -> bool:
    from spacy.lang.en.stop_words import STOP_WORDS

    spellings = statement.lemmas[k], statement.forms[k]
    return any(word in STOP_WORDS or wordnet().entry(word) for word in spellings)
