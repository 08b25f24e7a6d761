"""Telling a clause that only makes talk from one that asserts something.

A clause is chatter when it opens as a known speech act and all the rest is accounted for: by the
closed vocabulary of conversation, or as a topic, which names something and says nothing of it.
"""

import re
from typing import Literal

from manli.checking.reply.vocabulary import (
    ANSWER,
    HEDGE,
    HELPERS,
    INFORMATION,
    KNOWING,
    PRAISE,
    QUALITY,
    SOURCE,
    TALK,
    TELLING,
    either,
    grammar,
)
from manli.checking.reply.words import (
    AUXILIARIES,
    FUNCTION_WORDS,
    QUESTION_WORDS,
    SUBJECTS,
    has_verb,
    literals,
    spelled_out,
    words_of,
)

Kind = Literal["courtesy", "refusal", "question", "heading"]

_VERY = r"(?:(?:so|very|really|truly|terribly|sincerely|always|more than|completely|totally|do) )*"
_I_AM = r"(?:(?:i|we) (?:am|are|would be|will be) )?"
_GREETING = either(
    "hi hello hey greetings dear good_(?:morning|afternoon|evening|day) welcome(?:_back)? "
    "thanks thank_you"
)
_INTERJECTION = grammar(
    either(
        "sure(?:_thing)? certainly of_course absolutely definitely ok(?:ay)? alright all_right oh ah "
        "hm+ wow got_it understood noted no_(?:problem|worries)(?:_at_all)? not_a_problem cheers "
        "you_are_(?:very_|most_)?welcome (?:it_is_|it_was_)?(?:my|a)_pleasure with_pleasure gladly "
        "(?:good)?bye take_care stay_safe all_the_best best(?:_wishes)? (?:yours_)?sincerely "
        "(?:(?:best|kind|warm)_)?regards congratulations do_not_worry here_you_(?:go|are) i_see "
        rf"you_are_(?:\w+ly_)?right great perfect excellent awesome happy_\w+ing {_GREETING}(?:_there)?"
    )
)
_NAMED_GREETING = re.compile(
    rf"(?i:{_GREETING}),? (?:(?:Mr|Mrs|Ms|Dr)\.? )?[A-Z][a-z]+(?: [A-Z][a-z]+)?"
    r"|(?i:(?:\w+ )?(?:regards|wishes|sincerely)|cheers|best),(?: [A-Z][a-z]*){1,5}"
)
_COURTESY = grammar(
    "(?:"
    + "|".join(
        (
            r"(?:many )?thanks?(?: you)?",
            rf"(?:i|we) {_VERY}(?:appreciate|apologi[sz]e|hope|trust|wish you|understand|regret)",
            rf"{_I_AM}{_VERY}(?:sorry|afraid|glad|happy|pleased|delighted|here (?:to|if|for))",
            r"(?:(?:my|our) )?(?:sincere )?apologies|hope(?:fully)?|(?:good|best of) luck|enjoy",
            rf"(?:(?:that|this) is |what )?(?:an? )?{_VERY}{PRAISE} (?:question|point|catch|choice)s?",
            rf"have an? {PRAISE}|(?:that|this) (?:sounds|must be) (?=\w+ing$)",
            r"(?:i|we) (?:can|will|could) (?:\w+ly |also )?"
            r"(?:help|assist|explain|clarify|try|do my best|answer|summari[sz]e)",
            r"(?:let|allow) (?:me|us)(?: to)?(?: take a| break (?:it|this|that) down| summari[sz]e)?",
            r"(?:please |just |do )*(?:let (?:me|us) know|tell me|feel free to|do not hesitate to)",
            r"(?:just|please) (?:ask|provide|share|clarify|rephrase)",
            r"you (?:can|are welcome to) (?:always )?ask",
        )
    )
    + r")\b"
)
_REFERRAL = grammar(
    r"(?:please |kindly |do |also )*"
    r"(?:you (?:can|could|may|might|should|will|would)(?: also| always)?(?: (?:want|wish|need|like) to)? "
    r"|(?:i|we) (?:would )?(?:recommend|suggest|advise|encourage)(?: that)?(?: you)?(?: to)? "
    r"|it (?:is|would be|may be|might be) (?:always )?(?:best|advisable|recommended|a good idea) to "
    r"|(?:feel free|do not hesitate) to |consider |try )?"
    r"(?P<verb>contact|reach(?:ing)? out|get(?:ting)? in touch|consult|check|refer|speak|talk|ask"
    r"|visit|see|seek)(?:r?ing)?\b"
)
_NOT = rf"(?:{HEDGE} )?(?:do|does|did|can|could|will|would|may) not (?:{HEDGE} )*"
_SOME = rf"(?:{QUALITY} (?:or )?)*"
_HOLDER = rf"(?:{SOURCE}|(?:the|our|my) (?:records?|results|table|policy document|help cent\w+))"
_UNTOLD = either("mentioned specified stated addressed discussed described indicated")
_REFUSAL = grammar(
    "(?:"
    + "|".join(
        (
            rf"{_HOLDER} (?:{_NOT}|fails? to |never ){TELLING}",
            rf"(?:it|they) {_NOT}(?:mention|specify|say|state|{TELLING} {_SOME}{INFORMATION})",
            rf"{_HOLDER} (?:(?:{TELLING}|makes?) (?:no|nothing)|lacks?|(?:is|are) (?:silent|unclear))",
            rf"(?:none of|neither(?: of)?|nothing in) {_HOLDER} (?:{HEDGE} )?{TELLING}",
            rf"(?:i {_NOT}|(?:i (?:am|was) )?(?:{HEDGE} )?(?:unable|not able) to (?:{HEDGE} )?){KNOWING}",
            rf"(?:we {_NOT}|(?:we are |it is )(?:unable|not able|not possible|impossible) to "
            rf"(?:{HEDGE} )?)(?:answer|determine|say|tell|know|find|provide {_SOME}answer)",
            rf"(?:i|we) (?:{_NOT}have|(?:have|found|see) no|lack) {_SOME}{INFORMATION}",
            rf"i (?:found nothing|have no (?:idea|way)|{_NOT}have (?:that|this|it|any)|am not (?:{HEDGE} )?(?:sure|certain|aware))",
            rf"(?:there (?:is|are|was) )?(?:no|not|insufficient) {_SOME}(?!access|data|record){INFORMATION}"
            r"(?: (?:is|are|was))?(?: (?:available|provided|given|found))?",
            rf"there is nothing (?=in {SOURCE}|about)|it is not {_UNTOLD}",
            r"(?:that|this|your question) is (?:outside|beyond) (?:of )?(?:my|the scope|what i)",
            r"(?:the|this|that|your) question can not be answered|not sure|no idea",
        )
    )
    + r")\b"
)
_DOUBT = grammar(
    r"it is (?:unclear|not (?:clear|known)|(?:hard|difficult) to (?:say|tell|determine))"
)
_PASSIVE_REFUSAL = grammar(
    rf"(?:(?P<topic>.+) (?:is|are|was|were) )?not (?:{HEDGE} )?(?:{_UNTOLD}(?: anywhere| here)?$"
    rf"|\w+ (?:anywhere )?(?:in|by|from|within) {_HOLDER}$)"
    rf"|{_SOME}{INFORMATION}(?P<about> .+)? (?:is|are) (?:not (?:available|provided|given)|unavailable)$"
)
_PREAMBLE = grammar(r"(?:(?:here|below) (?:is|are)|the following is) ")
_ABOUT_ITSELF = grammar(
    rf"\b{SOURCE}|\b(?:with)?in (?:\w+ ){{0,2}}\d+ (?:words|sentences|bullet points)|\b\d+-word"
    r"|(?<=here are )(?:the )?(?:top )?(?:\d\d?|two|three|four|five|six|seven|eight|nine|ten)\b"
)
_TOPIC = grammar(r"\b(?:about|regarding|concerning|with|on|for|choosing|contacting|in|enjoy)\b")
_NEW_CLAUSE = grammar(
    r"\b(?:but|because|since|although|though|however|whereas|while|yet|except|only|instead"
    r"|(?:other|rather) than|besides|beyond(?! what)|apart from|despite|given that|due to)\b"
    r"|[;:—–(]| - |, (?:which|who|as|so|where)\b|(?<!such )(?<!well )\b(?:as|so) (?!to|well)"
)
_ASIDE = grammar(r"(?:if|should you|in case|for|to|without|in the meantime|as always)\b")
_PERSONAL = grammar(r"\b(?:i|me|we|us|you|your|please|thanks|sorry|here|free|helps|luck)\b")
_TALK = TALK | HELPERS
_LONGEST_ITEM = 2


def kind_of(clause: str, question: str, ending: str = "") -> Kind | None:
    """None if the clause asserts something. `ending` is the punctuation after it."""
    said = spelled_out(clause).strip(" ,.\"'(")
    kind: Kind
    if "?" in ending and _is_question(said):
        kind = "question"
    elif _is_refusal(said, question):
        kind = "refusal"
    elif (
        _INTERJECTION.fullmatch(said)
        or _NAMED_GREETING.fullmatch(clause)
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
    openings = (_REFUSAL, _DOUBT, _INTERJECTION, _COURTESY, _REFERRAL, _PREAMBLE)
    return "?" in ending or "not " in said or "unav" in said or any(o.match(said) for o in openings)


def is_aside(clause: str, main: str) -> bool:
    """Whether this is a condition or a purpose that is chatter if its main clause is."""
    if not _ASIDE.match(clause) or literals(clause):
        return False
    said = spelled_out(clause)
    # "If you get a rash, contact your doctor" is advice, which the sources must back.
    is_supposed = said.startswith(("if ", "should ")) and not _REFERRAL.match(spelled_out(main))
    return _is_talk(said, _TALK) or (is_supposed and _is_topic(f"if {said}"))


def may_follow_a_claim(clause: str) -> bool:
    """Not so the last words of "Sit back and enjoy the view", or of "fresh, great and cheap"."""
    return bool(_PERSONAL.search(clause))


def _is_preamble(said: str, ending: str) -> bool:
    """Whether this announces the answer, as "Here are the steps:" does."""
    if not (opening := _PREAMBLE.match(said)):
        return False
    announced = " ".join(_ABOUT_ITSELF.sub("", said[opening.end() :]).split())
    if ending.startswith(":"):
        named = re.split(rf"\b(?:that|{either(QUESTION_WORDS)})\b", announced)[0]
        return AUXILIARIES.isdisjoint(named.split()) and not re.search(
            r"[;:—–]|, (?:but|which)", announced
        )
    names_answer = re.match(rf"(?:\S+ ){{0,4}}(?:{ANSWER}|steps|tips)\b|what |how ", announced)
    return bool(names_answer) and _is_topic(announced)


def _is_question(said: str) -> bool:
    clause = words_of(said)
    opens = clause[0] in AUXILIARIES | QUESTION_WORDS if clause else False
    is_fragment = not has_verb(clause) or clause[0] in ("want", "need")
    return (opens or is_fragment) and not _NEW_CLAUSE.search(said) and "know that" not in said


def _is_refusal(said: str, question: str) -> bool:
    # In a summary, "it is unclear why" reports what its article says.
    is_about_sources = question or re.search(rf"\b(?:in|from) {SOURCE}", said)
    if opening := _REFUSAL.match(said) or (is_about_sources and _DOUBT.match(said)):
        return _is_topic(_ABOUT_ITSELF.sub("", said[opening.end() :]))
    passive = _PASSIVE_REFUSAL.match(said)
    return bool(passive and _is_topic(passive["topic"] or passive["about"] or ""))


def _is_courtesy(said: str, question: str) -> bool:
    if not (opening := _COURTESY.match(said)):
        return False
    rest = said[opening.end() :]
    if _is_talk(rest, _TALK):
        return True
    # What follows these is the user's own news or wish, or is only supposed.
    if heard := re.match(
        r" (?:to hear|(?:that )?you (?:are|want|would|have been)|if|how|about)\b", rest
    ):
        return _is_topic("whether" + rest[heard.end() :])
    is_echo = set(words_of(rest)) <= TALK | FUNCTION_WORDS - {"not", "no"} | set(words_of(question))
    return is_echo and opening[0].endswith(("understand", "hope"))


def _is_referral(said: str) -> bool:
    """A bare "Contact support." may well be the answer, so it takes some politeness too."""
    if not (opening := _REFERRAL.match(said)):
        return False
    rest = said[opening.end() :]
    is_urged = said[: opening.start("verb")] not in ("", "you can ", "you can also ")
    is_polite = is_urged or re.search(r"\b(?:for|if)\b", rest)
    whom = re.split(r"\b(?:for|if|to (?:get|find|confirm))\b", rest)[0]
    is_named = not HELPERS.isdisjoint(words_of(whom)) or not words_of(whom)
    return bool(is_polite and is_named) and _is_talk(rest, _TALK, r"about|regarding|on")


def _is_talk(said: str, vocabulary: frozenset[str], before_topic: str = "") -> bool:
    """Whether all the words are in the vocabulary, up to a topic that ends the clause."""
    for topic in _TOPIC.finditer(said):
        if before_topic and not re.fullmatch(before_topic, topic[0]):
            continue
        rest = said[topic.end() :]
        if vocabulary.issuperset(words_of(said[: topic.start()])) and _is_topic(rest):
            return True
    return vocabulary.issuperset(words_of(said)) and not re.search(r"[,;:—–]", said)


def _is_topic(said: str) -> bool:
    """Whether these words are noun phrases or indirect questions, and no statement."""
    said = re.sub(r"\((?:\w+|(?:e\.g\.|such as)[^()]*)\)", "", said)
    if _NEW_CLAUSE.search(said):
        return False
    first, *others = re.split(r"(,? and |, (?:or |nor )?)", said)
    is_list = bool(re.search(r"\b(?:or|nor|such as|including|like|between)\b", said))
    for joint, part in zip(others[::2], others[1::2], strict=True):
        item = words_of(part)
        content = [word for word in item if word not in FUNCTION_WORDS]
        is_asked = bool(item) and item[0] in QUESTION_WORDS and joint != ", "
        if not is_asked and (has_verb(item) or (len(content) > _LONGEST_ITEM and not is_list)):
            return False
    clause = words_of(first)
    asked = (k for k, word in enumerate(clause) if word in QUESTION_WORDS or word in ("if", "to"))
    named = " ".join(clause[: next(asked, None)])
    # "The steps that you need" says no more than "the steps". "That it is closed" does.
    named = re.sub(
        rf"(?<=\w) (?:that )?(?:you|i) .*|(?<=\w) that (?!{either(SUBJECTS)} |the ).*", "", named
    )
    return not has_verb(["the", *named.split()]) and not re.match(r"that (?:\S+ ){2}", named)
