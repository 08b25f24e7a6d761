"""The commonest verbs, by which a clause can be told from a phrase without a parser."""

from manli.english.words import word_set

VERBS = word_set(
    """accept add affect agree allow appear apply approve arrive ask attend become begin belong
    borrow bring buy cancel carry choose come confirm connect consist contain continue create decide
    deliver depend die eat enable exceed exist expire fail find follow get give go grow happen have
    identify improve include involve join keep know learn let lose make meet occur operate own pay
    prevent provide qualify receive recommend reduce remain renew replace require resign retire say
    see seem sell send serve speak spend suggest survive take teach tell think weigh win write be
    do earn employ hold leave live lend publish remove submit"""
)
"""Common verbs that are seldom anything else."""
NOUNS_OR_VERBS = word_set(
    "cost cover offer support work ship open close start end last run use need charge return "
    "change increase rise fall drop help cause launch finish play stay report show fit mean stop "
    "move lead pass count sign call visit book park drink drive handle measure want"
)
PAST_FORMS = word_set(
    "became began bought brought came chose fell gave got grew held kept knew led left lost made "
    "met paid ran rose said saw sent sold spent spoke taught thought told took went won wrote"
)
