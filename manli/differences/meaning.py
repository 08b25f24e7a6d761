"""Whether an edited passage is only reworded, or changed in meaning."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import OSA

from manli.aligner import Aligner
from manli.alignment import Alignment
from manli.derived.changes import Change
from manli.differences.facts import changed_fact_kinds, figure_tokens
from manli.documents.sentences import word_set
from manli.features.wordnet import wordnet
from manli.features.words import FUNCTION_CLASSES
from manli.rte.correspondence import Correspondence
from manli.rte.statement import Statement

_IDLE_LEMMAS = word_set("a the that which who be do of 's , . ; : ! - -- ( ) \" ' ... | * _")
_SYNONYM = 0.3
_LONG_WORD = 9


class MeaningJudge:
    def __init__(self, aligner: Aligner) -> None:
        self._aligner = aligner

    def reasons(self, alignment: Alignment, changes: Sequence[Change]) -> tuple[str, ...]:
        """The ways in which the meaning changed. There are none for a rewording."""
        pair = Correspondence(alignment)
        if kinds := changed_fact_kinds(pair):
            return kinds
        lost, gained = unexplained_words(pair, changes)
        return ("content",) if lost or gained else ()


def unexplained_words(
    pair: Correspondence, changes: Sequence[Change]
) -> tuple[list[int], list[int]]:
    """The changed tokens of each side that no respelling, other form or synonym accounts for."""
    marks = [change for change in changes if change.kind != "moved"]
    old = [i for change in marks for i in range(*change.source)]
    new = [j for change in marks for j in range(*change.target)]
    tables = pair.tables
    related = np.maximum(tables["synonym"], tables["in_multiword"]) > _SYNONYM
    alike = tables["same_lemma"] | (tables["in_acronym"] + tables["in_compound"] > 0)
    alike |= related & (tables["antonym"] == 0)
    for i, j in pair.alignment.links:
        alike[i, j] |= _is_respelt(pair.premise, i, pair.hypothesis, j)
    lost = [i for i in _telling(pair.premise, old) if not alike[i, new].any()]
    gained = [j for j in _telling(pair.hypothesis, new) if not alike[old, j].any()]
    return lost, gained


def _telling(statement: Statement, tokens: list[int]) -> list[int]:
    """Without words that say next to nothing, and figures, whose values have been compared."""
    figures = figure_tokens(statement)
    return [
        k
        for k in tokens
        if k not in figures and _IDLE_LEMMAS.isdisjoint((statement.lemmas[k], statement.forms[k]))
    ]


def _is_respelt(old: Statement, i: int, new: Statement, j: int) -> bool:
    """A slip of a letter or two, unless that makes one real word of another."""
    one, other = old.forms[i], new.forms[j]
    # Endings tell a licensor from a licensee.
    slips = 2 if len(one) >= _LONG_WORD and one[-2:] == other[-2:] else 1
    if not (one + other).isalpha() or OSA.distance(one, other, score_cutoff=slips) > slips:
        return False
    return _is_word(old, i) != _is_word(new, j)


def _is_word(statement: Statement, k: int) -> bool:
    if statement.text.classes[k] in FUNCTION_CLASSES:
        return True
    return any(wordnet().entry(form) for form in (statement.lemmas[k], statement.forms[k]))
