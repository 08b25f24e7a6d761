"""What a question asks, and whether an answer to it says yes or no."""

import re

from manli.checking.reply.vocabulary import either, grammar
from manli.checking.reply.words import AUXILIARIES, words_of
from manli.documents.sentences import sentence_spans

_AUXILIARY = either(AUXILIARIES)
_REQUEST = grammar(
    r"(?:(?:can|could|would|will) you (?:please )?"
    r"(?:tell|explain|help|give|list|show|summari[sz]e|describe|let|check|provide|find|clarify)"
    r"|do you know)\b(?!.*\b(?:if|whether)\b)"
)
_LEAD = grammar(r"(?:(?:hi|hello|hey|so|and|but|also|ok|okay|please|question|q)\b[,:!]? )+")
_ECHO = (
    rf"(?:i|you|he|she|it|we|they|there|that)(?:(?: \w+ly)? (?:{_AUXILIARY}(?:n't| not)?"
    r"|can't|cannot|won't)|'(?:s|re|m) not)"
)
_YES = r"yes|yeah|yep|yup|correct|true|indeed|that(?:'s| is) (?:right|correct|true)"
_SURE = r"absolutely|certainly|definitely|of course|sure"
_NO = (
    rf"(?:{_SURE}|unfortunately|sadly|i(?:'m| am) afraid) not|no|nope|false|incorrect"
    r"|not (?:at all|really)|that(?:'s| is) (?:not (?:right|correct|true)|incorrect|false)"
)
_END = r"(?=[.!]*$|[,;:!] | ?[—–]| - )"
POLAR_ANSWER = grammar(
    rf"\b(?:(?:{_NO}|{_YES})(?:,? (?:{_SURE}|indeed))?(?:,? {_ECHO})?"
    rf"|(?:(?:{_SURE}),? )?{_ECHO}){_END}"
)
"""A yes or a no at the start of a sentence, with any "it does" after it."""
ASSENT = grammar(rf"(?:{_SURE})[.!]*")
"""Mere politeness before an answer, but a yes where nothing else is said."""


def asked(question: str) -> str | None:
    """The one sentence that asks, without greeting or question mark. None if there are several."""
    sentences = [" ".join(question[a:b].split()) for a, b in sentence_spans(question)]
    asking = [each for each in sentences if each.endswith("?")] or sentences[-1:]
    if len(asking) != 1:
        return None
    lead = _LEAD.match(asking[0])
    return asking[0][lead.end() if lead else 0 :].rstrip("?.! ").replace("’", "'")


def takes_yes_or_no(question: str) -> bool:
    """False for "When ...?", and for a request such as "Can you tell me when ...?"."""
    sentence = asked(question)
    if sentence is None:
        return bool(question.strip())
    if _REQUEST.match(sentence):
        return False
    openings = [words_of(part)[:1] for part in re.split(r"[,:;] ", sentence)]
    if any(word in AUXILIARIES for opening in openings for word in opening):
        return True
    return not re.search(r"(?i)\b(?:wh(?:at|ich|o|en|ere|y)|how|summari[sz]e|explain)\b", sentence)


def polarity(answer: str) -> bool | None:
    """True for a yes and False for a no. None if the answer is neither, or says more."""
    answer = answer.replace("’", "'").rstrip(".! ")
    if not (POLAR_ANSWER.fullmatch(answer) or ASSENT.fullmatch(answer)):
        return None
    return {"no", "nope", "not", "false", "incorrect"}.isdisjoint(words_of(answer))
