"""Telling a clause that only makes talk from one that asserts something.

A clause is chatter when it opens as a known speech act and all the rest is accounted for: by the
closed vocabulary of conversation, or as a topic, which names something and says nothing of it.
"""

import re
from typing import Literal

from manli.checking.reply import speech_acts as acts
from manli.checking.reply.topics import NEW_CLAUSE, is_topic
from manli.checking.reply.vocabulary import ANSWER, SOURCE, either, grammar
from manli.checking.reply.words import (
    AUXILIARIES,
    FUNCTION_WORDS,
    QUESTION_WORDS,
    has_verb,
    literals,
    spelled_out,
    words_of,
)
from manli.english.conversation import CLINICIANS, HELPERS, TALK

Kind = Literal["courtesy", "refusal", "question", "heading"]

_OPENINGS = (
    acts.REFUSAL,
    acts.DOUBT,
    acts.INTERJECTION,
    acts.COURTESY,
    acts.REFERRAL,
    acts.PREAMBLE,
)
_ABOUT_ITSELF = grammar(
    rf"\b{SOURCE}|\b(?:with)?in (?:\w+ ){{0,2}}\d+ (?:words|sentences|bullet points)|\b\d+-word"
    r"|(?<=here are )(?:the )?(?:top )?(?:\d\d?|two|three|four|five|six|seven|eight|nine|ten)\b"
)
_BEFORE_TOPIC = grammar(r"\b(?:about|regarding|concerning|on|with|for|in|choosing|contacting)\b")
_BEFORE_SUBJECT = grammar(r"\b(?:about|regarding|concerning|on)\b")
_SUPPOSED = grammar(
    r" (?:(?:ask|reach out|know) )?(?:if|how|about)\b"
    r"| to hear| (?:that )?you (?:are|want|would|have been)\b"
)
"""What follows these is only supposed, or is the user's own news or wish."""
_ASIDE = grammar(r"(?:if|should you|in case|for|to|without|in the meantime|as always)\b")
_PERSONAL = grammar(r"\b(?:i|me|we|us|you|your|please|thanks|sorry|here|free|helps|luck)\b")
_TALK = TALK | HELPERS | CLINICIANS


def kind_of(clause: str, question: str, ending: str = "") -> Kind | None:
    """None if the clause asserts something. `ending` is the punctuation after it."""
    said = spelled_out(clause).strip(" ,.\"'(")
    kind: Kind
    if "?" in ending and _is_question(said):
        kind = "question"
    elif _is_refusal(said, question):
        kind = "refusal"
    elif (
        acts.INTERJECTION.fullmatch(said)
        or acts.NAMED_GREETING.fullmatch(clause)
        or _is_courtesy(said, question)
        or _is_referral(said)
        or _is_preamble(said, ending)
    ):
        kind = "courtesy"
    else:
        return None
    return None if literals(_ABOUT_ITSELF.sub("", clause)) - literals(question) else kind


def may_open_chatter(clause: str, ending: str) -> bool:
    """A quick test of a clause's first words, which nearly every claim fails."""
    said = spelled_out(clause).strip(" ,.\"'(")
    return (
        "?" in ending or "not " in said or "unav" in said or any(o.match(said) for o in _OPENINGS)
    )


def is_aside(clause: str, main: str) -> bool:
    """Whether this is a condition or a purpose that is chatter if its main clause is."""
    if not _ASIDE.match(clause) or literals(clause):
        return False
    said = spelled_out(clause)
    # "If you get a rash, contact your doctor" is advice, which the sources must back.
    is_supposed = said.startswith(("if ", "should ")) and not acts.REFERRAL.match(spelled_out(main))
    return _is_talk(said) or (is_supposed and is_topic(f"if {said}"))


def may_follow_a_claim(clause: str) -> bool:
    """Not so the last words of "Sit back and enjoy the view", or of "fresh, great and cheap"."""
    return bool(_PERSONAL.search(clause))


def _is_preamble(said: str, ending: str) -> bool:
    """Whether this announces the answer, as "Here are the steps:" does."""
    if not (opening := acts.PREAMBLE.match(said)):
        return False
    announced = " ".join(_ABOUT_ITSELF.sub("", said[opening.end() :]).split())
    if ending.startswith(":"):
        named = re.split(rf"\b(?:that|{either(QUESTION_WORDS)})\b", announced)[0]
        return AUXILIARIES.isdisjoint(named.split()) and not re.search(
            r"[;:—–]|, (?:but|which)", announced
        )
    names_answer = re.match(rf"(?:\S+ ){{0,4}}(?:{ANSWER}|steps|tips)\b|what |how ", announced)
    return bool(names_answer) and is_topic(announced)


def _is_question(said: str) -> bool:
    clause = words_of(said)
    opens = clause[0] in AUXILIARIES | QUESTION_WORDS if clause else False
    is_fragment = not has_verb(clause) or clause[0] in ("want", "need")
    return (opens or is_fragment) and not NEW_CLAUSE.search(said) and "know that" not in said


def _is_refusal(said: str, question: str) -> bool:
    # In a summary, "it is unclear why" reports what its article says.
    is_about_sources = question or re.search(rf"\b(?:in|from) {SOURCE}", said)
    if opening := acts.REFUSAL.match(said) or (is_about_sources and acts.DOUBT.match(said)):
        return is_topic(_ABOUT_ITSELF.sub("", said[opening.end() :]))
    passive = acts.PASSIVE_REFUSAL.match(said)
    return bool(passive and is_topic(passive["topic"] or passive["about"] or ""))


def _is_courtesy(said: str, question: str) -> bool:
    if offer := acts.OFFER.match(said):
        return is_topic(said[offer.end() :])
    if not (opening := acts.COURTESY.match(said)):
        return False
    rest = said[opening.end() :]
    if opening[0].endswith("i"):
        return _is_talk(rest, _BEFORE_SUBJECT)
    if _is_talk(rest):
        return True
    if supposed := _SUPPOSED.match(rest):
        return is_topic("whether" + rest[supposed.end() :])
    # "I understand that it broke" only repeats the user, if the user has said so and not asked.
    told = " ".join(re.findall(r"(?:^|(?<=[.!?] ))[^.!?]*[.!]", question))
    known = TALK | FUNCTION_WORDS - {"not", "no"} | set(words_of(told))
    return bool(told) and known.issuperset(words_of(rest))


def _is_referral(said: str) -> bool:
    """A bare "Contact support." may well be the answer, so it takes some politeness too."""
    if not (opening := acts.REFERRAL.match(said)):
        return False
    rest = said[opening.end() :]
    is_urged = said[: opening.start("verb")] not in ("", "you can ", "you can also ")
    whom, *purpose = re.split(r"\b(?=(?:for|if|to (?:get|find|confirm))\b)", rest, maxsplit=1)
    if not (is_urged or purpose) or not _is_talk("".join(purpose), _BEFORE_SUBJECT):
        return False
    if not CLINICIANS.isdisjoint(words_of(whom)) and "".join(purpose).startswith("if"):
        return False
    if is_urged and re.fullmatch(r"(?: to| with)? (?:the|your) \w+ directly ?", whom):
        return True
    is_named = not (HELPERS | CLINICIANS).isdisjoint(words_of(whom)) or not words_of(whom)
    return is_named and _is_talk(whom, _BEFORE_SUBJECT)


def _is_talk(said: str, before_topic: re.Pattern[str] = _BEFORE_TOPIC) -> bool:
    """Whether all the words are those of conversation, up to a topic that ends the clause."""
    for topic in before_topic.finditer(said):
        rest = said[topic.end() :]
        is_offer = "free" in words_of(rest)
        if _TALK.issuperset(words_of(said[: topic.start()])) and is_topic(rest) and not is_offer:
            return True
    said = re.sub(r"^(?: you enjoy)? your (?:new )?\w+$", "", said)
    return _TALK.issuperset(words_of(said)) and not re.search(r"[,;:—–]", said)
