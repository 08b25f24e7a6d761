"""The closed word lists of English, each written once. Words are in lower case."""

from manli.english.foreign import looks_foreign
from manli.english.numbers import CARDINALS, MONTHS, ORDINALS, SCALES, WEEKDAYS
from manli.english.phrases import ClosedPhrase, closed_phrases
from manli.english.spelling import same_spelling
from manli.english.words import (
    ARTICLES,
    AUXILIARIES,
    DENIALS,
    FUNCTION_WORDS,
    NEGATIONS,
    PREPOSITIONS,
    PRONOUNS,
    SYMMETRIC_VERBS,
    TITLES,
    is_negation,
    uncontracted,
    word_set,
)

__all__ = [
    "ARTICLES", "AUXILIARIES", "CARDINALS", "DENIALS", "FUNCTION_WORDS", "MONTHS", "NEGATIONS",
    "ORDINALS", "PREPOSITIONS", "PRONOUNS", "SCALES", "SYMMETRIC_VERBS", "TITLES", "WEEKDAYS",
    "ClosedPhrase", "closed_phrases", "is_negation", "looks_foreign", "same_spelling",
    "uncontracted", "word_set",
]  # fmt: skip
