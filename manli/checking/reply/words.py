"""What can be told about a clause from its words alone, without a parser."""

import re
from functools import lru_cache

from manli import english
from manli.checking.reply.vocabulary import either, grammar
from manli.english import CARDINALS, MONTHS, SCALES, WEEKDAYS, word_set
from manli.english.verbs import NOUNS_OR_VERBS, PAST_FORMS, VERBS
from manli.english.words import CONJUNCTIONS

BE = word_set("am is are was were")
AUXILIARIES = english.AUXILIARIES - word_set("be been being having ought")
"""The finite ones."""
SUBJECTS = word_set("i you he she it we they there")
ARTICLES = english.ARTICLES | word_set("my your his her its our their")
"""With the possessives, since these too can only start a noun phrase."""
DETERMINERS = ARTICLES | word_set("this that these those any some all each every no both")
PREPOSITIONS = english.PREPOSITIONS - word_set("up down out off")
QUESTION_WORDS = word_set("what which who whom whose when where why how whether")
FUNCTION_WORDS = (
    AUXILIARIES | SUBJECTS | DETERMINERS | PREPOSITIONS | QUESTION_WORDS | CONJUNCTIONS
) | word_set("not be been me us them him")
_WORD = re.compile(r"[^\W_]+(?:[-'.@/][^\W_]+)*")
_SHORT_FORMS = [
    (grammar(short), full)
    for short, full in (
        (r"\bcan(?:'t|not)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\bi'?m\b", "i am"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"\b(it|that|here|there|what|who|he|she|how|where|when)'s\b", r"\1 is"),
        (r"\blet's\b", "let us"),
    )
]
_ALSO_WORDS = word_set("may march august one")
_VALUES = frozenset((*CARDINALS, *SCALES, *MONTHS, *WEEKDAYS)) - _ALSO_WORDS | word_set(
    "tomorrow yesterday tonight noon midnight dozen half twice"
)
_LITERAL = re.compile(
    r"(?<!\S)\S*(?:\d|[@$£€¥%]|://|\w\.[a-z]{2,}\b)\S*|\b(?:May|March|August)\b(?<!^May)"
    rf"|(?i:\b{either(_VALUES)}s?\b)"
)


@lru_cache(maxsize=256)
def spelled_out(clause: str) -> str:
    """In small letters, with each contraction written in full."""
    clause = clause.lower()
    for short, full in _SHORT_FORMS if re.search(r"'|cannot|^im ", clause) else ():
        clause = short.sub(full, clause)
    return clause


def words_of(clause: str) -> list[str]:
    return _WORD.findall(spelled_out(clause))


def literals(clause: str) -> set[str]:
    """Its numbers, dates and addresses."""
    return {each.strip(".,;:!?()\"'").lower() for each in _LITERAL.findall(clause)}


def is_verb(word: str) -> bool:
    """Whether this is the present or the past of a verb, wherever it stands."""
    stems = {word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)}
    return word in AUXILIARIES or word in PAST_FORMS or not stems.isdisjoint(VERBS)


def has_verb(clause: list[str]) -> bool:
    """Whether some words seem to hold a finite verb, and so to be more than a noun phrase."""
    for before, word, after in zip(["", *clause], clause, [*clause[1:], ""], strict=False):
        if word in AUXILIARIES or (word in SUBJECTS and after and before not in PREPOSITIONS):
            return True
        if word in FUNCTION_WORDS or before in DETERMINERS | PREPOSITIONS or word.endswith("ing"):
            continue
        if is_verb(word) or (after in ARTICLES and word.isalpha() and not word.endswith("ly")):
            return True
        follows_noun = before.isalpha() and before not in FUNCTION_WORDS
        is_inflected = word.endswith("ed") or word.removesuffix("s") in NOUNS_OR_VERBS
        takes_number = word.endswith("s") and after[:1].isdigit()
        if follows_noun and after not in ("", "of", "and", "or") and (is_inflected or takes_number):
            return True
    return False


def is_phrase(clause: list[str]) -> bool:
    """Stricter than having no verb: no word may even look like one between subject and object."""
    if has_verb(clause):
        return False
    if not clause or clause[0] in PREPOSITIONS or clause[0] in CARDINALS or clause[0][0].isdigit():
        return True
    return not any(
        re.search(r"[^su']s$|ed$", word)
        and word not in FUNCTION_WORDS
        and before not in FUNCTION_WORDS - {"this"}
        and not before[0].isdigit()
        and after not in ("of", "and", "or")
        for before, word, after in zip(clause, clause[1:], clause[2:], strict=False)
    )
