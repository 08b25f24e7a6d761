"""What pronouns, prefixes and graded words say, beyond being in a list."""

from manli.english.words import word_set

PERSONS = {
    word: forms.split()[0]
    for forms in (
        "i me my mine myself",
        "we us our ours ourselves",
        "you your yours yourself yourselves",
        "he him his himself",
        "she her hers herself",
    )
    for word in forms.split()
}
"""The pronouns that can stand for nothing but one party, each with its subject form."""
PERSONAL = word_set("he she they it his her their its")
POINTING_BACK = PERSONAL | word_set("this these those that both")
RELATIVES = word_set("who which")
ALWAYS_MUTUAL = word_set("meet equal resemble border adjoin")
"""The symmetric verbs that have no one-sided sense too, as "marry" and "join" have."""
REPORTING = word_set(
    "say tell add report state announce confirm note explain show find know reveal write mention"
)
"""Lemmas that pass on what follows them without putting it in doubt."""
EXPECTING = word_set(
    "expect anticipate forecast predict project target plan intend aim hope fear propose suggest "
    "ask consider discuss seek want"
)
"""Lemmas that put their object in the future or in question."""
LIMITING = word_set("only except but unlike unavailable whether if")
"""A sentence with one of these may name a thing in order to leave it out."""
DENYING_PREFIXES = ("non", "un", "in", "im", "il", "ir", "dis")
# These two are keyed by the meanings of closed phrases.
IMPLIES = {
    "all": word_set("most many some"),
    "most": word_set("many some"),
    "many": word_set("some"),
    "always": word_set("usually often sometimes"),
    "usually": word_set("often sometimes"),
    "often": word_set("usually sometimes"),
    "will": word_set("may might would") | {"able to"},
    "would": word_set("will might"),
    "must": word_set("should"),
    "may": {"might", "able to"},
    "might": {"may", "able to"},
    "able to": word_set("may might"),
    "but": word_set("and"),
    "and": word_set("but"),
}
NEEDS_SAYING = {"if", "only if", "if and only if", "unless", "except", "subject to"}
"""A claim that leaves one of these out says more than its source."""
OPPOSITES = [
    {"for", "against"},
    {"above", "below"},
    {"up", "down"},
    {"in", "outside"},
    {"to", "from"},
]
