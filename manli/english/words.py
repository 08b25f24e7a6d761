"""Closed classes of single words."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


ARTICLES = word_set("a an the")
DETERMINERS = ARTICLES | word_set("this that these those my your his her its our their whose")
PRONOUNS = word_set(
    "i me my mine myself you your yours yourself yourselves he him his himself she her hers "
    "herself it its itself we us our ours ourselves they them their theirs themselves oneself "
    "this that these those who whom whose which what whoever whatever whichever someone somebody "
    "something anyone anybody anything everyone everybody everything"
)
BE = word_set("be am is are was were been being")
HAVE = word_set("have has had having")
DO = word_set("do does did")
MODAL_VERBS = word_set("can could may might must shall should will would ought")
AUXILIARIES = BE | HAVE | DO | MODAL_VERBS
NEGATIONS = word_set(
    "not never no neither nor none nobody nothing nowhere without cannot hardly scarcely"
)
PREPOSITIONS = word_set(
    "aboard about above across after against along alongside amid amidst among amongst around as "
    "at atop before behind below beneath beside besides between beyond by despite down during "
    "except for from in inside into like near of off on onto opposite out outside over past per "
    "since than through throughout till to toward towards under underneath unlike until up upon "
    "versus via with within without"
)
CONJUNCTIONS = word_set(
    "and or but nor so yet although though because if unless whereas whether while whilst when "
    "whenever where wherever once that how why"
)
QUANTIFIERS = word_set(
    "all any both each either every few fewer less least many more most much several some such "
    "other another"
)
FUNCTION_WORDS = (
    DETERMINERS | PRONOUNS | AUXILIARIES | NEGATIONS | PREPOSITIONS | CONJUNCTIONS | QUANTIFIERS
) | word_set("there here then also too very just 's")

DENIALS = word_set(
    "deny refuse fail reject unable prevent lack avoid false untrue impossible unlikely"
)
"""Lemmas that deny their complement."""
UNFULFILLED = word_set(
    "allege claim accuse suspect plan hope want try seek propose expect intend consider threaten "
    "urge possible"
)
"""Lemmas that leave open whether their complement is true."""
SYMMETRIC_VERBS = word_set(
    "meet marry wed divorce date join match equal resemble border adjoin face play fight"
)
"""Lemmas whose subject and object may change places."""
TITLES = word_set(
    "mr mrs ms miss dr sir lord lady prof professor president minister chancellor secretary king "
    "queen prince princess pope senator sen governor gov mayor judge general gen chairman ceo "
    "chief director"
)

APOSTROPHES = str.maketrans(dict.fromkeys("’‘´`ʼ′＇", "'"))
_NEGATED = re.compile(
    r"(do|does|did|is|are|was|were|has|have|had|ca|could|wo|would|sha|should|must|might|need|ought"
    r"|dare|ai|)n'?t"
)
_CLITIC = re.compile(r"([a-z]*)('ll|'re|'ve|'m|'d)")
_IN_FULL = {
    "ca": "can", "wo": "will", "sha": "shall", "ai": "is", "'ll": "will", "'re": "are",
    "'ve": "have", "'m": "am",
}  # fmt: skip


def uncontracted(token: str) -> tuple[str, ...]:
    """The token in lower case, as whole words: "Won’t" is "will not", and "didnt" "did not"."""
    word = token.lower().translate(APOSTROPHES)
    if word == "cannot":
        return "can", "not"
    if found := _NEGATED.fullmatch(word):
        parts = found[1], "not"
    elif found := _CLITIC.fullmatch(word):
        parts = found[1], found[2]
    else:
        return (word,)
    return tuple(_IN_FULL.get(part, part) for part in parts if part)


def is_negation(token: str) -> bool:
    word = uncontracted(token)[-1]
    return word in NEGATIONS or word == "non" or word.startswith("non-")
