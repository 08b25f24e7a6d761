"""What can be told about a clause from its words alone, without a parser."""

import re
from functools import lru_cache

from manli.checking.reply.vocabulary import either, grammar, words

BE = words("am is are was were")
MODALS = words("can could will would shall should may might must")
AUXILIARIES = BE | MODALS | words("do does did has have had")
SUBJECTS = words("i you he she it we they there")
ARTICLES = words("a an the my your his her its our their")
DETERMINERS = ARTICLES | words("this that these those any some all each every no both")
PREPOSITIONS = words(
    "of in on at to for from with by about as into over under between during after before within "
    "without per than through until since across against via near around like"
)
QUESTION_WORDS = words("what which who whom whose when where why how whether")
CONJUNCTIONS = words("and or but nor so if because although though while unless")
FUNCTION_WORDS = (
    AUXILIARIES | SUBJECTS | DETERMINERS | PREPOSITIONS | QUESTION_WORDS | CONJUNCTIONS
) | words("not be been me us them him")
VERBS = words(
    """accept add affect agree allow appear apply approve arrive ask attend become begin belong
    borrow bring buy cancel carry choose come confirm connect consist contain continue create decide
    deliver depend die eat enable exceed exist expire fail find follow get give go grow happen have
    identify improve include involve join keep know learn let lose make meet occur operate own pay
    prevent provide qualify receive recommend reduce remain renew replace require resign retire say
    see seem sell send serve speak spend suggest survive take teach tell think weigh win write be
    do earn employ hold leave live lend publish remove submit"""
)
"""Common verbs that are seldom anything else."""
NOUNS_OR_VERBS = words(
    "cost cover offer support work ship open close start end last run use need charge return "
    "change increase rise fall drop help cause launch finish play stay report show fit mean stop "
    "move lead pass count sign call visit book park drink drive handle measure want"
)
PAST_FORMS = words(
    "became began bought brought came chose fell gave got grew held kept knew led left lost made "
    "met paid ran rose said saw sent sold spent spoke taught thought told took went won wrote"
)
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
_LITERAL = re.compile(
    r"(?<!\S)\S*(?:\d|[@$£€¥%]|://|\w\.[a-z]{2,}\b)\S*|\b(?:May|March|August)\b(?<!^May)|(?i:\b"
    + either(
        "(?:mon|tues|wednes|thurs|fri|satur|sun)days? january february april june july september "
        "october november december tomorrow yesterday tonight noon midnight two three four five "
        r"six seven eight nine ten eleven twelve (?:thir|four|fif|six|seven|eigh|nine)teen twenty "
        "(?:thir|for|fif|six|seven|eigh|nine)ty hundreds? thousands? [mb]illions? dozens? "
        "half twice"
    )
    + r"\b)"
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
