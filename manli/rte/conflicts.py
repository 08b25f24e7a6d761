"""Rules that find where a hypothesis says something other than its premise."""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from manli.documents.sentences import word_set
from manli.rte.correspondence import Correspondence
from manli.rte.quantities import Quantity
from manli.rte.statement import DENIALS, Statement, run_around
from manli.text import Span

COUNTED_KINDS = ("negation", "antonym", "number", "name", "role")
"""The kinds that this module's rules give, each of which is a column of AlignmentFeatures."""

SYMMETRIC = word_set("meet marry wed divorce date join match equal resemble border face play fight")
_NEAR = 3


class Clash(NamedTuple):
    """A conflict, in tokens."""

    kind: str
    premise: Span
    hypothesis: Span


Rule = Callable[[Correspondence], Iterator[Clash]]


def find_clashes(pair: Correspondence, rules: Iterable[Rule]) -> list[Clash]:
    """In the order of the hypothesis. No word of it is blamed twice."""
    found: list[Clash] = []
    blamed: set[int] = set()
    for rule in rules:
        for clash in rule(pair):
            if blamed.isdisjoint(range(*clash.hypothesis)):
                blamed.update(range(*clash.hypothesis))
                found.append(clash)
    return sorted(found, key=lambda clash: clash.hypothesis)


def _around(tokens: Iterable[int]) -> Span:
    ordered = sorted(tokens)
    return ordered[0], ordered[-1] + 1


def _numbers(pair: Correspondence) -> Iterator[Clash]:
    claims, facts = pair.hypothesis.quantities, pair.premise.quantities
    for claim in claims:
        fits = {fact: _number_fit(pair, fact, claim) for fact in facts}
        agreeing = [fits[fact] for fact in facts if claim.allows(fact)]
        rivals = [fact for fact in facts if not claim.allows(fact) and fits[fact] > 0]
        if not rivals:
            continue
        rival = max(rivals, key=lambda fact: fits[fact])
        # The number may be in the premise, but about something else.
        if agreeing and fits[rival] < max(agreeing) + 2:
            continue
        if not agreeing and any(
            other.allows(rival) and _number_fit(pair, rival, other) >= fits[rival]
            for other in claims
        ):
            continue
        yield Clash("number", rival.span, claim.span)


def _number_fit(pair: Correspondence, fact: Quantity, claim: Quantity) -> int:
    """How surely two numbers count the same thing, whatever their values."""
    if fact.unit != claim.unit and {fact.unit, claim.unit} != {"", "year"}:
        return 0
    mine, theirs = _counted(pair.hypothesis, claim), _counted(pair.premise, fact)
    shared = sum(any(pair.correspond(i, j) for i in theirs) for j in mine)
    same_noun = bool(mine and theirs) and pair.correspond(theirs[0], mine[0])
    if fact.unit != claim.unit:
        return 2 * same_noun
    linked = any(i in range(*fact.span) for j in range(*claim.span) for i in pair.linked[j])
    return shared + same_noun + (linked and not claim.allows(fact)) + bool(claim.unit)


def _counted(statement: Statement, quantity: Quantity) -> list[int]:
    """What a number counts, and what is said of that: the two content words above it."""
    tokens = range(*quantity.span)
    above = min((statement.text.ancestors(token) for token in tokens), key=len)
    return [k for k in above if k in statement.content and k not in statement.numerals][:2]


def _roles(pair: Correspondence) -> Iterator[Clash]:
    """Two arguments that have changed places."""
    premise, hypothesis = pair.premise, pair.hypothesis
    for j, claimed in enumerate(hypothesis.roles):
        for i in pair.partners[j]:
            stated = premise.roles[i]
            if not pair.alike(i, j) or hypothesis.lemmas[j] in SYMMETRIC:
                continue
            for one, other in combinations(sorted(claimed.keys() & stated.keys() - {"attr"}), 2):
                swaps = [(stated[one], claimed[other]), (stated[other], claimed[one])]
                kept = [(stated[one], claimed[one]), (stated[other], claimed[other])]
                if all(
                    _overlap(pair, *a) > _overlap(pair, *b)
                    for a, b in zip(swaps, kept, strict=True)
                ):
                    for fact, claim in kept:
                        yield Clash(
                            "role",
                            run_around(fact, premise.names),
                            run_around(claim, hypothesis.names),
                        )


def _overlap(pair: Correspondence, i: int, j: int) -> int:
    theirs = pair.premise.mention(i)
    same = pair.tables["same_lemma"]
    return sum(bool(same[theirs, k].any()) for k in pair.hypothesis.mention(j))


def _names(pair: Correspondence) -> Iterator[Clash]:
    """A name that stands where the premise has another."""
    premise, hypothesis = pair.premise, pair.hypothesis
    strange = {j for j in hypothesis.names if not any(pair.alike(i, j) for i in premise.content)}
    spare = pair.spare_names
    for j in sorted(strange):
        rivals = [i for i in pair.linked[j] if i in spare]
        rivals += [i for i in sorted(spare) if _same_place(pair, i, j)]
        if rivals:
            yield Clash("name", run_around(rivals[0], spare), run_around(j, strange))
    yield from _misplaced_names(pair)


def _same_place(pair: Correspondence, i: int, j: int) -> bool:
    premise, hypothesis = pair.premise, pair.hypothesis
    if premise.text.relations[i] == hypothesis.text.relations[j] and all(
        0 <= i + step < len(premise.text)
        and 0 <= j + step < len(hypothesis.text)
        and pair.correspond(i + step, j + step)
        for step in (-1, 1)
    ):
        return True
    a, b = premise.text.heads[i], hypothesis.text.heads[j]
    if pair.correspond(a, b) and b in hypothesis.content:
        # "Mary Smith" is not "John Smith", but "President Smith" may be.
        same_relation = premise.text.relations[i] == hypothesis.text.relations[j]
        if same_relation and a - i == b - j and premise.is_title(i) == hypothesis.is_title(j):
            return True
    return any(
        claim == j and premise.roles[a].get(role) == i
        for b, claimed in enumerate(hypothesis.roles)
        for role, claim in claimed.items()
        for a in pair.partners[b]
    )


def _misplaced_names(pair: Correspondence) -> Iterator[Clash]:
    """A name from elsewhere in the premise, in a role that the premise gives to another."""
    premise, hypothesis = pair.premise, pair.hypothesis
    for b in hypothesis.content:
        twins = [a for a in premise.content if pair.correspond(a, b) and pair.alike(a, b)]
        for role, j in hypothesis.roles[b].items():
            facts = [premise.roles[a][role] for a in twins if role in premise.roles[a]]
            if j not in hypothesis.names or not facts or not premise.names.issuperset(facts):
                continue
            stated = [k for i in facts for k in (i, *premise.text.descendants(i))]
            stated += [premise.text.heads[i] for i in facts if premise.text.relations[i] == "appos"]
            if not any(pair.alike(i, k) for i in stated for k in hypothesis.mention(j)):
                yield Clash(
                    "name", run_around(facts[0], premise.names), run_around(j, hypothesis.names)
                )


def _antonyms(pair: Correspondence) -> Iterator[Clash]:
    premise, hypothesis = pair.premise, pair.hypothesis
    for i, j in opposites(pair):
        if (i in premise.negated) == (j in hypothesis.negated) and not _converse(pair, i, j):
            yield Clash("antonym", (i, i + 1), (j, j + 1))


def opposites(pair: Correspondence) -> Iterator[tuple[int, int]]:
    """Antonyms said of the same thing. Aligners often leave these unlinked."""
    for j in pair.hypothesis.content:
        if any(pair.tables["same_lemma"][i, j] for i in pair.linked[j]):
            continue
        for i in pair.premise.content:
            if pair.opposed(i, j) and (
                i in pair.linked[j] or (i not in pair.used and pair.shared_context(i, j))
            ):
                yield i, j


def _converse(pair: Correspondence, i: int, j: int) -> bool:
    """ "Ann sold it to Bob" agrees with "Bob bought it from Ann"."""
    stated, claimed = pair.premise.roles[i], pair.hypothesis.roles[j]
    return any(
        _overlap(pair, stated[theirs], claimed[mine])
        for other in ("to", "from")
        for theirs, mine in (("agent", other), (other, "agent"))
        if theirs in stated and mine in claimed
    )


def _negations(pair: Correspondence) -> Iterator[Clash]:
    """A word that only one of the texts denies."""
    premise, hypothesis = pair.premise, pair.hypothesis
    links = [(i, j) for j, tokens in enumerate(pair.partners) for i in tokens]
    links = [(i, j) for i, j in links if not pair.opposed(i, j)]
    # Parses differ in where they hang a negation, so one shared word settles the whole of it.
    agreed = [(i, j) for i, j in links if i in premise.negated and j in hypothesis.negated]
    agreed_in_premise = {premise.negated[i] for i, _ in agreed}
    agreed_in_hypothesis = {hypothesis.negated[j] for _, j in agreed}
    for i, j in links:
        if i in premise.negators or premise.lemmas[i] in DENIALS:
            agreed_in_premise.add(
                i if j in hypothesis.negators or hypothesis.lemmas[j] in DENIALS else -1
            )
            agreed_in_hypothesis.add(j)
    for i, j in sorted(links, key=lambda link: link[1] not in hypothesis.content):
        if (word := hypothesis.negated.get(j)) is not None and word not in agreed_in_hypothesis:
            agreed_in_hypothesis.add(word)
            yield Clash("negation", (i, i + 1), _denial(word, j))
        elif j in hypothesis.content and (word := premise.negated.get(i)) is not None:
            if word not in agreed_in_premise:
                yield Clash("negation", _denial(word, i), (j, j + 1))
            agreed_in_premise.add(word)


def _denial(word: int, denied: int) -> Span:
    return _around([word, denied] if abs(word - denied) <= _NEAR else [word])


WORD_RULES = (_roles, _names, _antonyms, _negations)
COUNTED_RULES = (_numbers, *WORD_RULES)
"""Fitted classifiers count on what these find, so newer rules stand beside them."""
