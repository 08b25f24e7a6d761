"""How each kind of talk opens. The patterns read small letters, with contractions in full."""

import re

from manli.checking.reply.vocabulary import (
    HEDGE,
    INFORMATION,
    KNOWING,
    PRAISE,
    QUALITY,
    SOURCE,
    TELLING,
    either,
    grammar,
)


def _opening(*choices: str) -> re.Pattern[str]:
    return grammar(rf"(?:{'|'.join(choices)})\b")


_VERY = r"(?:(?:so|very|really|truly|terribly|sincerely|always|more than|completely|totally|do) )*"
_GREETING = either(
    "hi hello hey greetings dear good_(?:morning|afternoon|evening|day) welcome(?:_back)? "
    "thanks thank_you"
)
INTERJECTION = grammar(
    either(
        "sure(?:_thing)? certainly of_course absolutely definitely ok(?:ay)? alright all_right oh "
        "ah hm+ wow got_it understood noted no_(?:problem|worries)(?:_at_all)? not_a_problem "
        "you_are_(?:very_|most_)?welcome (?:it_is_|it_was_)?(?:my|a)_pleasure with_pleasure gladly "
        "(?:good)?bye take_care stay_safe all_the_best best(?:_wishes)? (?:yours_)?sincerely "
        "(?:(?:best|kind|warm)_)?regards congratulations do_not_worry here_you_(?:go|are) i_see "
        r"you_are_(?:\w+ly_)?right great perfect excellent awesome happy_\w+ing safe_travels "
        f"cheers please (?:one|just_a)_moment bear_with_me {_GREETING}(?:_there)?"
    )
)
"""A whole clause."""
NAMED_GREETING = re.compile(
    rf"(?i:{_GREETING}),? (?:(?:Mr|Mrs|Ms|Dr)\.? )?[A-Z][a-z]+(?: [A-Z][a-z]+)?"
    r"|(?i:(?:\w+ )?(?:regards|wishes|sincerely)|cheers|best),(?: [A-Z][a-z]*){1,5}"
)
"""A whole clause, as it was written."""
COURTESY = _opening(
    r"(?:many )?thanks?(?: you)?",
    rf"(?:i|we) {_VERY}(?:appreciate|apologi[sz]e|hope|trust|wish you|understand|regret)",
    r"(?:(?:i|we|they|(?:our|the) (?:\w+ )?team) (?:am|are|is|would be|will be) )?"
    rf"{_VERY}(?:sorry|afraid|glad|happy|pleased|delighted|here (?:to|if|for))",
    r"(?:(?:my|our) )?(?:sincere )?apologies|hope(?:fully)?|(?:good|best of) luck|enjoy",
    rf"(?:(?:that|this) is |what )?(?:an? )?{_VERY}{PRAISE} (?:question|point|catch|choice)s?",
    rf"have an? {PRAISE}|(?:that|this) (?:sounds|must be) (?=\w+ing$)",
    r"(?:i|we) (?:can|will|could) (?:\w+ly |also )?(?:help|assist|explain|clarify|try|do my best)",
    r"(?:let|allow) (?:me|us)(?: to)?",
    r"(?:please |just |do )*(?:let (?:me|us) know|tell me|feel free to|do not hesitate to)",
    r"(?:just|please) (?:ask|provide|share|clarify|rephrase)",
    r"you (?:can|are welcome to) (?:always )?ask",
    r"(?:that is all )?i(?= (?!.*\bnot\b))",
)
OFFER = _opening(
    r"i (?:can|could|would be \w+ to) (?:also )?"
    r"(?:compare|summari[sz]e|explain|list|outline|describe|walk you through|go over|draft)"
)
"""What the one who replies can do with words alone."""
REFERRAL = grammar(
    r"(?:please |kindly |do |also )*"
    r"(?:you (?:can|could|may|might|should|will|would)(?: also| always)?"
    r"(?: (?:want|wish|need|like) to)? "
    r"|(?:i|we) (?:would )?(?:recommend|suggest|advise|encourage)(?: that)?(?: you)?(?: to)? "
    r"|(?:it (?:is|would be|may be|might be) (?:always )?(?:best|advisable|recommended|a good idea)"
    r"|your best \w+ (?:is|would be)|feel free|do not hesitate) to |consider |try )?"
    r"(?P<verb>contact|reach(?:ing)? out|get(?:ting)? in touch|consult|check|refer|speak|talk|ask"
    r"|visit|see|seek)(?:r?ing)?\b"
)

_NOT = rf"(?:{HEDGE} )?(?:do|does|did|can|could|will|would|may) not (?:{HEDGE} )*"
_UNABLE = rf"(?:{HEDGE} )?(?:unable|not able|not possible|impossible) to (?:{HEDGE} )?"
_SOME = rf"(?:{QUALITY} (?:or )?)*"
_HOLDER = rf"(?:{SOURCE}|(?:the|our|my) (?:records?|results|table|help cent\w+))"
_WRITING = r"(?:the|our|this|your) (?:\w+ )?" + either(
    "pages? leaflet report policy manual guide faqs? handbook contract agreement terms website "
    "listing notes minutes paper study email letter label menu file"
)
"""These can also cover floods, or include a fee, so only verbs of saying make them sources."""
_SAYING = rf"(?:mention|specify|say|state|{TELLING} {_SOME}(?:{INFORMATION}|figures?))"
_UNTOLD = either("mentioned specified stated addressed discussed described indicated")
REFUSAL = _opening(
    rf"{_HOLDER} (?:{_NOT}|fails? to |never ){TELLING}",
    rf"(?:it|they|{_WRITING}) {_NOT}{_SAYING}",
    rf"{_WRITING} (?:says? nothing|makes? no mention)",
    rf"{_HOLDER} (?:(?:{TELLING}|makes?) (?:no|nothing)|lacks?|(?:is|are) (?:silent|unclear))",
    rf"(?:none of|neither(?: of)?|nothing in) {_HOLDER} (?:{HEDGE} )?(?:{TELLING}|suggests?)",
    rf"(?:i {_NOT}|(?=can not ){_NOT}|(?:i (?:am|was) )?{_UNABLE}){KNOWING}",
    rf"(?:we {_NOT}|(?:we are|it is) {_UNABLE})"
    rf"(?:answer|determine|say(?! no)|tell|know|find|provide {_SOME}answer)",
    rf"(?:i|we) (?:{_NOT}have|(?:have|found|see) no|lack) {_SOME}{INFORMATION}",
    rf"i (?:found nothing|have no (?:idea|way)|{_NOT}have (?:that|this|it|any))",
    rf"i am (?:not (?:{HEDGE} )?(?:sure|certain|aware|qualified|an?)|(?:just |only )?an ai)",
    rf"(?:there (?:is|are|was) )?(?:no|not|insufficient) {_SOME}(?!access|data|record){INFORMATION}"
    r"(?:(?: (?:is|are|was))? (?:available|provided|given|found))?",
    rf"there is nothing (?=in {SOURCE}|about)|it is not {_UNTOLD}",
    r"(?:that|this|your question) is (?:outside|beyond) (?:of )?(?:my|the scope|what i)",
    r"(?:the|this|that|your) question can not be answered|not sure|no idea|n/a$",
)
DOUBT = _opening(
    r"it is (?:unclear|not (?:clear|known)|(?:hard|difficult) to (?:say|tell|determine))"
)
PASSIVE_REFUSAL = grammar(
    rf"(?:(?P<topic>.+) (?:is|are|was|were|can|could) )?not (?:be )?(?:{HEDGE} )?"
    rf"(?:{_UNTOLD}(?: anywhere| here)?|(?:{_UNTOLD}|{TELLING}|found|present|available|clear"
    rf"|determined|inferred|confirmed) (?:anywhere )?(?:in|by|from|within) {_HOLDER})$"
    rf"|{_SOME}{INFORMATION}(?P<about> .+)? (?:is|are) "
    r"(?:not (?:available|provided|given)|unavailable)$"
)
PREAMBLE = grammar(r"(?:(?:here|below) (?:is|are)|the following is) ")
