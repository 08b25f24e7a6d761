"""All the rules that find a changed fact, and which of their findings can be relied on."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from manli.alignment import Alignment
from manli.documents.sentences import word_set
from manli.rte import conflicts, qualifiers, substitutions
from manli.rte.conflicts import Clash
from manli.rte.correspondence import Correspondence
from manli.rte.slots import is_listed_with

# The more exact a rule, the earlier it comes, since a word is blamed only once.
_RULES = (
    substitutions.changed_figures,
    substitutions.reversed_scores,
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
_MUTUAL = conflicts.SYMMETRIC | word_set(
    "with near beside neighbour neighbor sister brother sibling cousin twin spouse partner friend "
    "colleague rival similar married related"
)
_FIGURES = ("number", "unit", "date")
_FROM_THE_PARSE = ("name", "negation", "antonym")


def changed_facts(alignment: Alignment | Correspondence) -> list[Clash]:
    """Where the target states something other than the source does, in the target's order."""
    pair = Correspondence(alignment) if isinstance(alignment, Alignment) else alignment
    clashes = conflicts.find_clashes(pair, _RULES)
    return [clash for clash in clashes if not _is_rewording(pair, clash, clashes)]


def _is_rewording(pair: Correspondence, clash: Clash, clashes: Sequence[Clash]) -> bool:
    """Whether words changed places in a list, or round a word that allows it."""
    premise = pair.premise
    roles = sorted(each.hypothesis for each in clashes if each.kind == "role")
    opposites = [each.hypothesis for each in clashes if each.kind == "antonym"]
    if len(roles) == 2 and any(roles[0] < span < roles[1] for span in opposites):
        # "A is taller than B" and "B is shorter than A".
        return clash.kind in ("role", "antonym")
    if clash.kind not in ("role", "name"):
        return False
    same = pair.tables["same_lemma"][:, clash.hypothesis[1] - 1]
    own = [(i, i + 1) for i, is_same in enumerate(same) if is_same]
    names = [(i, i + 1) for i in premise.names]
    between = (premise.lemmas[min(clash.premise[1], b) : max(clash.premise[0], a)] for a, b in own)
    is_mutual = any(len(words) <= 5 and _MUTUAL.intersection(words) for words in between)
    return is_mutual or is_listed_with(premise, clash.premise, own, names)


def is_reliable(pair: Correspondence, clash: Clash, clashes: Sequence[Clash]) -> bool:
    """Whether the two sentences are so alike otherwise that the clash needs no second opinion.

    Rules are right about a sentence that was copied with a change, and often wrong about one that
    was put in other words.
    """
    premise, hypothesis = pair.premise, pair.hypothesis
    start, end = premise.sentence_around(clash.premise[0])
    replaced = {i for each in clashes for i in range(*each.premise)}
    blamed = {j for each in clashes for j in range(*each.hypothesis)}
    stated = [i for i in premise.content if start <= i < end]
    claimed = [j for j in hypothesis.content if j not in blamed]
    found = _share(any(pair.alike(i, j) for i in stated) for j in claimed)
    if clash.kind in _FIGURES:
        return found >= 0.8
    kept = _share(any(pair.alike(i, j) for j in hypothesis.content) for i in set(stated) - replaced)
    phrases = set(pairwise(premise.lemmas[start:end]))
    copied = _share(
        phrase in phrases
        for j, phrase in enumerate(pairwise(hypothesis.lemmas))
        if blamed.isdisjoint((j, j + 1)) and phrase[1] != "."
    )
    if clash.kind in _FROM_THE_PARSE:
        return found == 1 and kept >= 0.75 and copied >= 0.7
    return found >= 0.85 and (kept >= 0.6 or copied >= 0.8)


def _share(flags: Iterable[bool]) -> float:
    found = list(flags)
    return sum(found) / len(found) if found else 1.0
