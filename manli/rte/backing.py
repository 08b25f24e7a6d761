"""Which words of a hypothesis its premise backs. A link alone is not enough."""

import math
from collections.abc import Iterator

from manli.facts import digits_agree
from manli.rte.correspondence import Correspondence
from manli.rte.statement import run_around

_TRUSTED = 0.5


def backing_tokens(pair: Correspondence) -> dict[int, list[int]]:
    """For each hypothesis token that asserts something: the premise tokens that back it."""
    premise, hypothesis = pair.premise, pair.hypothesis
    found = {j: _for_word(pair, j) for j in hypothesis.content}
    for span, claim in hypothesis.figures.items():
        tokens = hypothesis.numerals.intersection(range(*span))
        linked = {i for j in tokens for i in pair.linked[j]}
        facts = [
            range(*place) for place, fact in premise.figures.items() if digits_agree(fact, claim)
        ]
        best = max(facts, key=lambda fact: len(linked.intersection(fact)), default=())
        found |= dict.fromkeys(tokens, [i for i in best if i in premise.numerals])
    for word in hypothesis.negators:
        denied = [(i, j) for j in hypothesis.scope(word) for i in pair.partners[j]]
        found[word] = [premise.negated[i] for i, _ in denied if i in premise.negated]
        found[word] += [i for i, j in denied if pair.opposed(i, j)]
        found[word] += [i for i in pair.linked[word] if i in premise.negators]
    return found


def _for_word(pair: Correspondence, j: int) -> list[int]:
    partners = pair.partners[j]
    if alike := [i for i in partners if pair.alike(i, j)]:
        return alike
    if j in pair.hypothesis.names:
        return [i for i in pair.premise.content if pair.alike(i, j)][:1]
    return partners if pair.confidence[j] >= _TRUSTED else []


def displacements(pair: Correspondence) -> Iterator[float]:
    """For each name that both texts have: how much better a spare name of the premise fits.

    A name fits where the premise's parse has it near the words that the hypothesis has near it.
    """
    premise, hypothesis = pair.premise, pair.hypothesis
    rivals = [range(*span) for span in {run_around(i, pair.spare_names) for i in pair.spare_names}]
    for span in {run_around(j, hypothesis.names) for j in hypothesis.names}:
        name = range(*span)
        own = pair.tables["same_lemma"][:, name].nonzero()[0].tolist()
        context = [
            (pair.partners[j], 1 / hypothesis.steps([j], name))
            for j in hypothesis.content
            if j not in name and pair.partners[j]
        ]
        if own and rivals and context:
            costs = [
                sum(weight * math.log1p(premise.steps(place, words)) for words, weight in context)
                for place in (own, *rivals)
            ]
            yield (costs[0] - min(costs[1:])) / sum(weight for _, weight in context)
