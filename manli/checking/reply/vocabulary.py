"""The words that replies use of themselves, of their sources and of the conversation.

Each is a pattern for one place in the grammar of `chatter` and `framing`.
"""

import re


def either(listed: str | frozenset[str]) -> str:
    """A pattern for any of some words. An underscore joins the words of a phrase."""
    choices = sorted(listed.split() if isinstance(listed, str) else listed, reverse=True)
    return "(?:" + "|".join(choices).replace("_", r"\x20") + ")"


def grammar(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


PASSAGE = either(
    r"passages? sources? documents? docs? refs?\.? references? excerpts? contexts? chunks? "
    "snippets? citations? cite search_results?"
)
_HANDED = either(
    "given provided above supplied available retrieved attached shared structured json news "
    "original following current relevant two three source reference search"
)
TEXT = either(
    "passages? articles? texts? contexts? sources? documents? docs documentation excerpts? data "
    "information info materials? snippets? content transcript json knowledge_base search_results"
)
_AT_HAND = (
    r"(?: (?:that )?(?:provided|given|above|supplied|available|retrieved|shared|at hand|here"
    r"|(?:you|i|we)(?:'ve| have| was| were| am)?(?: been)? "
    r"(?:provided|gave|given|shared|sent|supplied|have access to|have|found|can see|can access))"
    r"(?: (?:to |with )?me| to us| above| here)?)?(?: in (?:the )?json(?: format)?)?"
)
NUMBERS = rf"#?\d{{1,3}}(?:(?: ?[,;&–-] ?|,? (?:and|or) )(?:{PASSAGE} ?)?#?\d{{1,3}}){{0,9}}(?!\d)"
NUMBERED_SOURCE = (
    rf"(?:(?:both )?{PASSAGE} ?{NUMBERS}(?![.,]\d)"
    rf"|the (?:first|second|third|fourth|fifth) (?:passage|source|document|excerpt))"
)
SOURCE = (
    rf"(?:(?:the )?(?:information|details) (?:\w+ )?(?:in|from) )?(?:{NUMBERED_SOURCE}"
    rf"|(?:(?:the|these|this|those|my|our|your) (?:{_HANDED} ){{0,3}}|(?:{_HANDED} ){{1,3}})"
    rf"{TEXT}(?! \d)|passages?){_AT_HAND}(?: alone)?"
)
"""The sources, as a reply speaks of them."""

ANSWER = either(
    "summary answers? response overview recap synopsis rundown breakdown points takeaways "
    "explanation details information info"
)
REPORTS = either(
    "states? says? mentions? notes? explains? reports? indicates? suggests? adds? shows? "
    "highlights? confirms? specif(?:y|ies) tells?_us"
)
TELLING = either(
    r"mention\w* say\w* said specif(?:y|ies|ied) stat(?:e|es|ed) provid(?:e|es|ed) gives? given "
    r"contain\w* includ(?:e|es|ed) cover\w* address\w* discuss\w* describ(?:e|es|ed) explain\w* "
    r"indicat(?:e|es|ed) list\w* offers? ha(?:ve|s) shows? tells? answer\w* detail\w* clarif\w+ "
    r"reveal\w* identif\w+ defin(?:e|es|ed) talks? refers? go_into touch elaborate make_clear "
    r"names?"
)
KNOWING = either(
    "answer find locate determine say tell confirm verify know see provide give help assist "
    "comment speak advise identify access share conclude infer be_(?:sure|certain) look_up offer"
)
INFORMATION = either(
    "information info details? data mentions? answers? indications? references? specifics "
    "context knowledge instructions guidance explanation insights? records? access"
)
QUALITY = either(
    "any enough sufficient specific further more additional other explicit direct clear relevant "
    "detailed exact precise definitive definite complete accurate such much the that this a an "
    "necessary required requested real-time current up-to-date"
)
HEDGE = either(
    "explicitly specifically directly clearly actually really currently unfortunately also "
    "exactly definitively accurately fully reliably entirely quite completely seem_to appear_to"
)
PRAISE = either(
    "great good excellent interesting fantastic wonderful fair nice lovely thoughtful important "
    "valid common tricky brilliant awesome perfect insightful fascinating smart amazing"
)
