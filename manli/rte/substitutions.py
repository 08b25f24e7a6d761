"""Rules for one word or figure written in the place of another of its kind."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import combinations, groupby

from manli.documents.sentences import word_set
from manli.rte.conflicts import SYMMETRIC, Clash
from manli.rte.correspondence import Correspondence
from manli.rte.figures import Amount, Figure, find_figures
from manli.rte.slots import BOTH_SIDES, is_listed_with, slot_fit
from manli.rte.statement import Statement
from manli.text import Span, Text

# A kind of conflict, and sets of alternatives. Words joined by a slash mean the same.
_ALTERNATIVES = {
    "quantifier": (
        "few some/several/certain many/numerous half most/majority all/every/each/both",
        "someone/somebody everyone/everybody",
        "rarely/seldom sometimes/occasionally often/frequently usually/generally/typically always",
        "barely partly/partially/somewhat largely mostly/mainly fully/completely/entirely/wholly",
    ),
    "order": ("before/prior after/following", "earlier later"),
    "antonym": (
        "above/over below/under", "more less/fewer", "inside/within outside", "for against",
        "to/into from", "maximum minimum", "including excluding/except",
    ),
    "conjunction": ("and or",),
    "modal": ("optional/voluntary recommended/advised/encouraged required/mandatory/compulsory",),
    "unit": (
        "second minute hour/hourly day/daily week/weekly month/monthly year/yearly/annual/annually",
        "business/working calendar", "kg/kilogram lb/pound",
    ),
    "date": (
        "monday tuesday wednesday thursday friday saturday sunday",
        "january/jan february/feb march april may june july august/aug september/sept october/oct "
        "november/nov december/dec",
    ),
}  # fmt: skip
_PLACES = {
    word: (kind, alternatives, rank)
    for kind, sets in _ALTERNATIVES.items()
    for alternatives in sets
    for rank, words in enumerate(alternatives.split())
    for word in words.split("/")
}
# After these, "or" lists examples or choices that are all open, as "and" does.
_OPEN_LISTS = word_set("such like include can may could whether")
_DEMANDS = word_set("must shall require need")
_NEGATIVE_PREFIXES = ("non", "un", "in", "im", "il", "ir", "dis")
_NOMINAL = word_set("NOUN PROPN NUM ADJ")
_LONGEST_MIDDLE = 12
_SCORE = re.compile(r"(\d+)(?:--?|:|to)(\d+)")


def figures_of(text: Text) -> dict[Span, Figure]:
    """By their ranges of tokens."""
    if not len(text):
        return {}
    starts, ends = zip(*text.offsets, strict=True)
    return {
        (bisect_right(ends, figure.span[0]), bisect_left(starts, figure.span[1])): figure
        for figure in find_figures(text.string, starts[0], ends[-1])
    }


def changed_figures(pair: Correspondence) -> Iterator[Clash]:
    claims = figures_of(pair.hypothesis.text)
    facts = figures_of(pair.premise.text) if claims else {}
    for span, claim in claims.items():
        fits = {place: slot_fit(pair, place, span) for place in facts}
        agreeing = [fits[place] for place, fact in facts.items() if claim.follows_from(fact)]
        rivals = [
            place
            for place, fact in facts.items()
            if not claim.follows_from(fact)
            and claim.is_like(fact)
            and (fits[place] >= BOTH_SIDES or not _explained(fact, claims, agreeing))
        ]
        if not rivals:
            yield from _changed_bounds(span, claim, facts, fits)
            continue
        rival = max(rivals, key=fits.__getitem__)
        same = [place for place, fact in facts.items() if claim.follows_from(fact)]
        if is_listed_with(pair.premise, rival, same, facts):
            continue
        # A figure that the premise has may still be about something else there.
        is_vague = claim.vague or facts[rival].vague
        if fits[rival] >= (BOTH_SIDES if agreeing or is_vague else 1) and (
            fits[rival] > max(agreeing, default=0)
        ):
            yield Clash(_kind(claim, facts[rival]), rival, span)


def reversed_scores(pair: Correspondence) -> Iterator[Clash]:
    """ "Won 2-4" for "won 4-2"."""
    stated = _scores(pair.premise)
    for (before, first, second), span in _scores(pair.hypothesis).items():
        if (before, second, first) in stated and (before, first, second) not in stated:
            yield Clash("number", stated[before, second, first], span)


def _scores(statement: Statement) -> dict[tuple[str, str, str], Span]:
    forms, found = statement.forms, {}
    for start in (k for k, form in enumerate(forms) if form[:1].isdigit()):
        for end in (start + 1, start + 3):
            if score := _SCORE.fullmatch("".join(forms[start:end])):
                before = "".join(statement.lemmas[max(start - 1, 0) : start])
                found[before, score[1], score[2]] = start, min(end, len(forms))
    return found


def _explained(fact: Figure, claims: dict[Span, Figure], agreeing: list[float]) -> bool:
    return bool(agreeing) or any(claim.follows_from(fact) for claim in claims.values())


def _changed_bounds(
    span: Span, claim: Figure, facts: dict[Span, Figure], fits: dict[Span, float]
) -> Iterator[Clash]:
    """ "Up to 40" does not say "40"."""
    agreeing = [place for place, fact in facts.items() if claim.follows_from(fact)]
    if agreeing and not claim.bound and all(facts[place].bound == "below" for place in agreeing):
        start, end = max(agreeing, key=fits.__getitem__)
        yield Clash("hedge", (max(start - 2, 0), end), span)


def _kind(claim: Figure, fact: Figure) -> str:
    mine, theirs = claim.meanings[0], fact.meanings[0]
    if isinstance(mine, Amount) and isinstance(theirs, Amount):
        return "unit" if mine.number == theirs.number and mine.unit != theirs.unit else "number"
    return "date" if claim.is_date or fact.is_date else "number"


def changed_alternatives(pair: Correspondence) -> Iterator[Clash]:
    """ "All" for "some", "after" for "before", "weekly" for "daily"."""
    stated = _alternatives(pair.premise)
    for j, (kind, alternatives, rank) in _alternatives(pair.hypothesis).items():
        fits = {
            i: slot_fit(pair, (i, i + 1), (j, j + 1))
            for i in stated
            if stated[i][1] == alternatives
        }
        if not fits:
            continue
        i = max(fits, key=lambda i: (int(fits[i]), stated[i][2] == rank, fits[i]))
        needed = 1 if kind in ("quantifier", "date", "modal") else BOTH_SIDES
        is_weaker = kind == "quantifier" and 0 < rank < stated[i][2]
        if stated[i][2] == rank or fits[i] < needed or is_weaker:
            continue
        same = [(k, k + 1) for k in fits if stated[k][2] == rank]
        if is_listed_with(pair.premise, (i, i + 1), same, [(k, k + 1) for k in fits]):
            continue
        if kind != "conjunction" or _conjunction_matters(pair, i):
            yield Clash(kind, (i, i + 1), (j, j + 1))


def _alternatives(statement: Statement) -> dict[int, tuple[str, str, int]]:
    tags = statement.text.tags
    return {
        k: _PLACES["several" if statement.forms[k - 1 : k + 1] == ["a", "few"] else form]
        for k, form in enumerate(statement.forms)
        if form in _PLACES and tags[k] not in ("MD", "TO", "RBS", "VB")
    }


def _conjunction_matters(pair: Correspondence, i: int) -> bool:
    before = set(pair.premise.lemmas[pair.premise.sentence_around(i)[0] : i])
    if pair.premise.forms[i] == "and":
        return not before.isdisjoint(_DEMANDS)
    return before.isdisjoint(_OPEN_LISTS) and not pair.hypothesis.negators


def changed_prefixes(pair: Correspondence) -> Iterator[Clash]:
    """A word that one of the texts denies with "non-" or "un-"."""
    premise, hypothesis = pair.premise, pair.hypothesis
    for j in hypothesis.content:
        twins = {
            i: (_non(premise, i) != _non(hypothesis, j)) != _is_prefixed(pair, i, j)
            for i in premise.content
            if pair.tables["same_word"][i, j] or _is_prefixed(pair, i, j)
        }
        if twins and all(twins.values()):
            i = next(iter(twins))
            if (i in premise.negated) == (j in hypothesis.negated):
                stated, claimed = (i - _non(premise, i), i + 1), (j - _non(hypothesis, j), j + 1)
                yield Clash("negation", stated, claimed)


def _non(statement: Statement, token: int) -> int:
    """How many tokens a "non-" before this one takes."""
    before = statement.forms[max(token - 2, 0) : token]
    return 2 if before == ["non", "-"] else int(before[-1:] in (["non"], ["non-"]))


def _is_prefixed(pair: Correspondence, i: int, j: int) -> bool:
    short, long = sorted((pair.premise.forms[i], pair.hypothesis.forms[j]), key=len)
    if len(short) < 4 or not long.endswith(short):
        return False
    prefix = long.removesuffix(short).removesuffix("-")
    # "Invaluable" and "display" deny nothing, so these prefixes need WordNet's word.
    return prefix in _NEGATIVE_PREFIXES[:2] or (prefix in _NEGATIVE_PREFIXES and pair.opposed(i, j))


def swapped_phrases(pair: Correspondence) -> Iterator[Clash]:
    """Two phrases that have changed places round the same words, whatever the parses say."""
    stated = dict(_frames(pair.premise))
    for (first, middle, second), claimed in _frames(pair.hypothesis):
        swapped = stated.get((second, middle, first))
        if swapped and (first, middle, second) not in stated:
            for theirs, mine in zip(swapped, claimed, strict=True):
                yield Clash("role", theirs, mine)


def _frames(statement: Statement) -> Iterator[tuple[tuple[str, ...], tuple[Span, Span]]]:
    """Pairs of noun phrases with the words between them, where those give each a different role."""
    classes, forms = statement.text.classes, statement.forms
    runs = [
        list(run)
        for nominal, run in groupby(range(len(forms)), lambda k: classes[k] in _NOMINAL)
        if nominal
    ]
    for one, other in combinations(runs, 2):
        if other[0] - one[-1] > _LONGEST_MIDDLE:
            continue
        between = [k for k in range(one[-1] + 1, other[0]) if classes[k] != "DET"]
        words = {statement.lemmas[k] for k in between}
        relates = any(classes[k] in ("VERB", "ADP", "SCONJ") for k in between)
        if relates and words.isdisjoint(
            {*SYMMETRIC, "and", "or", "with", "near", "next", "as", "."}
        ):
            key = tuple(" ".join(forms[k] for k in part) for part in (one, between, other))
            yield key, ((one[0], one[-1] + 1), (other[0], other[-1] + 1))
