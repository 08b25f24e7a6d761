"""All the rules that find a changed fact, and which of their findings can be relied on."""

from collections.abc import Sequence

from manli.alignment import Alignment
from manli.rte import conflicts, qualifiers, substitutions
from manli.rte.conflicts import Clash
from manli.rte.correspondence import Correspondence

# The more exact a rule, the earlier it comes, since a word is blamed only once.
_RULES = (
    substitutions.reversed_scores,
    substitutions.changed_figures,
    substitutions.swapped_phrases,
    substitutions.changed_prefixes,
    substitutions.changed_alternatives,
    *conflicts.WORD_RULES,
    qualifiers.changed_modals,
    qualifiers.dropped_hedges,
    qualifiers.dropped_exceptions,
)
OVERSTATEMENTS = frozenset({"modal", "hedge", "exception", "quantifier", "conjunction"})
"""The kinds of conflict in which the hypothesis goes beyond the premise without denying it."""


def changed_facts(alignment: Alignment | Correspondence) -> list[Clash]:
    """Where the target states something other than the source does, in the target's order."""
    pair = Correspondence(alignment) if isinstance(alignment, Alignment) else alignment
    return conflicts.find_clashes(pair, _RULES)


def closeness(pair: Correspondence, clash: Clash, clashes: Sequence[Clash]) -> float:
    """The share of the hypothesis's other content words that the clashing sentence has too.

    Rules are right about a sentence that was copied with a change, and often wrong about one that
    was put in other words.
    """
    sentence = range(*pair.premise.sentence_around(clash.premise[0]))
    blamed = {j for each in clashes for j in range(*each.hypothesis)}
    others = [j for j in pair.hypothesis.content if j not in blamed]
    found = sum(any(pair.alike(i, j) for i in sentence) for j in others)
    return found / len(others) if others else 1.0
