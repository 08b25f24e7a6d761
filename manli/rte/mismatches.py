"""Counting the places where a hypothesis says something other than its premise.

Each rule gives the spans of the hypothesis that it blames.
"""

from collections.abc import Iterator
from itertools import combinations

from manli.english import DENIALS, SYMMETRIC_VERBS
from manli.facts import comparable, digits_agree
from manli.rte.correspondence import Correspondence
from manli.rte.statement import Statement, run_around
from manli.text import Span

_NEAR = 3


def count_mismatches(pair: Correspondence) -> dict[str, int]:
    """By kind, in the order of the columns. No word is blamed twice."""
    counts = dict.fromkeys(("negation", "antonym", "number", "name", "role"), 0)
    blamed: set[int] = set()
    rules = {
        "number": _numbers, "role": _roles, "name": _names, "antonym": _antonyms,
        "negation": _negations,
    }  # fmt: skip
    for kind, rule in rules.items():
        for span in rule(pair):
            if blamed.isdisjoint(range(*span)):
                blamed.update(range(*span))
                counts[kind] += 1
    return counts


def _numbers(pair: Correspondence) -> Iterator[Span]:
    """A figure that the premise lacks, where it has another about the same thing."""
    stated = pair.premise.figures
    for span, claim in pair.hypothesis.figures.items():
        if not any(digits_agree(fact, claim) for fact in stated.values()) and any(
            pair.correspond(i, j)
            for place, fact in stated.items()
            if comparable(fact, claim)
            for i in _counted(pair.premise, place)
            for j in _counted(pair.hypothesis, span)
        ):
            yield span


def _counted(statement: Statement, span: Span) -> list[int]:
    """A figure's own words, what it counts, and what is said of that."""
    above = min((statement.text.ancestors(token) for token in range(*span)), key=len)
    words = [k for k in above if k in statement.content and k not in statement.numerals]
    return [*statement.numerals.intersection(range(*span)), *words[:2]]


def _roles(pair: Correspondence) -> Iterator[Span]:
    """Two arguments that have changed places."""
    premise, hypothesis = pair.premise, pair.hypothesis
    for j, claimed in enumerate(hypothesis.roles):
        for i in pair.partners[j]:
            stated = premise.roles[i]
            if not pair.alike(i, j) or hypothesis.lemmas[j] in SYMMETRIC_VERBS:
                continue
            for one, other in combinations(sorted(claimed.keys() & stated.keys() - {"attr"}), 2):
                swaps = [(stated[one], claimed[other]), (stated[other], claimed[one])]
                kept = [(stated[one], claimed[one]), (stated[other], claimed[other])]
                if all(
                    _overlap(pair, *a) > _overlap(pair, *b)
                    for a, b in zip(swaps, kept, strict=True)
                ):
                    yield from (run_around(claim, hypothesis.names) for _, claim in kept)


def _overlap(pair: Correspondence, i: int, j: int) -> int:
    theirs = pair.premise.mention(i)
    same = pair.tables["same_lemma"]
    return sum(bool(same[theirs, k].any()) for k in pair.hypothesis.mention(j))


def _names(pair: Correspondence) -> Iterator[Span]:
    """A name that stands where the premise has another."""
    premise, hypothesis = pair.premise, pair.hypothesis
    strange = {j for j in hypothesis.names if not any(pair.alike(i, j) for i in premise.content)}
    for j in sorted(strange):
        if any(i in pair.linked[j] or _same_place(pair, i, j) for i in pair.spare_names):
            yield run_around(j, strange)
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


def _misplaced_names(pair: Correspondence) -> Iterator[Span]:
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
                yield run_around(j, hypothesis.names)


def _antonyms(pair: Correspondence) -> Iterator[Span]:
    premise, hypothesis = pair.premise, pair.hypothesis
    for i, j in opposites(pair):
        if (i in premise.negated) == (j in hypothesis.negated) and not _converse(pair, i, j):
            yield j, j + 1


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


def _negations(pair: Correspondence) -> Iterator[Span]:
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
            yield (min(word, j), max(word, j) + 1) if abs(word - j) <= _NEAR else (word, word + 1)
        elif j in hypothesis.content and (word := premise.negated.get(i)) is not None:
            if word not in agreed_in_premise:
                yield j, j + 1
            agreed_in_premise.add(word)
