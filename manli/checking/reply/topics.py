"""A topic names something and says nothing of it, as in "I found nothing on <the fee>"."""

import re

from manli.checking.reply.vocabulary import either, grammar
from manli.checking.reply.words import FUNCTION_WORDS, QUESTION_WORDS, SUBJECTS, has_verb, words_of

NEW_CLAUSE = grammar(
    r"\b(?:but|because|since|although|though|however|whereas|while|yet|except|only|instead"
    r"|(?:other|rather) than|besides|beyond(?! what)|apart from|despite|given that|due to)\b"
    r"|[;:—–(]| - |, (?:which|who|as|so|where)\b"
    r"|(?<!such )(?<!well )\b(?:as|so) (?!to|well|(?:that )?i can)"
)
# "The steps that you need" says no more than "the steps". "That it is closed" does.
_RELATIVE = grammar(rf"(?<=\w) (?:that )?(?:you|i) .*|(?<=\w) that (?!{either(SUBJECTS)} |the ).*")
_LONGEST_ITEM = 2
"""Content words after an "and". With more, a verb that no list has may be among them."""


def is_topic(said: str) -> bool:
    """Whether these words are noun phrases or indirect questions, and no statement."""
    said = re.sub(r"\((?:\w+|(?:e\.g\.|such as)[^()]*)\)", "", said)
    if NEW_CLAUSE.search(said):
        return False
    first, *others = re.split(r"(,? and |, (?:or |nor )?)", said)
    is_list = bool(re.search(r"\b(?:or|nor|such as|including|like|between)\b", said))
    for joint, part in zip(others[::2], others[1::2], strict=True):
        item = words_of(part)
        is_asked = bool(item) and item[0] in QUESTION_WORDS and joint != ", "
        is_long = sum(word not in FUNCTION_WORDS for word in item) > _LONGEST_ITEM and not is_list
        is_past = len(item) > 1 and item[-1].endswith("ed")
        if not is_asked and (is_long or is_past or has_verb(item)):
            return False
    clause = words_of(first)
    asked = (k for k, word in enumerate(clause) if word in QUESTION_WORDS or word in ("if", "to"))
    named = _RELATIVE.sub("", " ".join(clause[: next(asked, None)]))
    return not has_verb(["the", *named.split()]) and not re.match(r"that (?:\S+ ){2}", named)
