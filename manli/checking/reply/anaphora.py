"""Whether a sentence can be understood without the one before it."""

import re

from manli.checking.reply.vocabulary import either, grammar
from manli.checking.reply.words import (
    AUXILIARIES,
    FUNCTION_WORDS,
    has_verb,
    is_phrase,
    is_verb,
    words_of,
)
from manli.english import word_set

_PRONOUNS = word_set("he she him her his hers it its they them their theirs")
_EMPTY_IT = grammar(
    r"\bit (?:is|was|can be|may be|would be) (?:not |also |\w+ly )?\w+ (?:to|that)\b"
    r"|\bit (?:seems|appears|takes)\b"
)
_POINTING = grammar(
    r"^(?:this|that|these|those|such|both|neither|each|others?|another|then|later|afterwards?"
    r"|otherwise|instead|previously|earlier|meanwhile|if (?:so|not)|as a result|the rest)\b"
    r"|\b(?:this|these|the (?:former|latter|same|other)|do(?:es|ing)? so|since then)\b"
    rf"|\b{either('before after since of for with during at by in from')} (?:that|those|such)\b"
    r"|(?<!^)\bthere\b(?! (?:is|are|was|were|has|have|will|may|can))"
)
_NEW_CLAUSE = word_set("and but because when while that if as so although after before")


def needs_previous(sentence: str) -> bool:
    said = words_of(sentence)
    if is_phrase(said) or (is_verb(said[0]) and (said[0] in AUXILIARIES or said[0][-1] == "s")):
        return True
    referring = _EMPTY_IT.sub("", " ".join(said))
    if _POINTING.search(referring):
        return True
    said = referring.split()
    first = next((k for k, word in enumerate(said) if word in _PRONOUNS), None)
    return first is not None and not _has_antecedent(said[:first], said[first], sentence)


def _has_antecedent(before: list[str], pronoun: str, sentence: str) -> bool:
    """A possessive, or the subject of a later clause, mostly points at the sentence's subject."""
    if not before or before[0] in FUNCTION_WORDS - {"the", "a", "an"}:
        return False
    if pronoun in ("he", "she", "his", "her") and not re.match(r"[A-Z]\w+ [A-Z]", sentence):
        return False
    is_possessive = pronoun in ("his", "her", "its", "their")
    return has_verb([*before, pronoun]) and (is_possessive or before[-1] in _NEW_CLAUSE)
