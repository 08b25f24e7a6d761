"""The judge that needs no network: each word must have its like in the evidence, in its place."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from manli.core.pair import Pair
from manli.english import FUNCTION_WORDS, PRONOUNS, closed_phrases
from manli.features.lexical import lexical_tables
from manli.judges.calibration import Scores
from manli.judges.parses import parsed_pairs
from manli.judges.shipped import ShippedJudge
from manli.parsing import Parser
from manli.text import ROOT, Text

_RELATED = 0.3
_FARTHEST = 3
"""Arcs between two words of the evidence that stand for a word of the claim and its head."""
_SHORTEST_JUMBLE = 10
_SURE = 4.0
_ASSERTING = ("negation", "modal", "quantifier", "exception", "order")


class RulesJudge(ShippedJudge):
    name = "rules"

    def __init__(self, parser: Parser) -> None:
        self._parser = parser

    def prepare(self) -> None:
        """It needs only the parser, which is fetched when first used."""

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[Scores]:
        return list(map(_scores, parsed_pairs(self._parser, pairs)))


def _scores(pair: Pair) -> Scores:
    faults = np.full(pair.shape[1], -_SURE)
    faults[_unbacked(pair) if pair.shape[0] and pair.shape[1] else slice(None)] = _SURE
    verdicts = np.array([-np.log1p((faults > 0).sum()), 0.0, -_SURE])
    return Scores(verdicts, faults, pair.target.offsets)


def _unbacked(pair: Pair) -> list[int]:
    evidence, claim, tables = pair.source, pair.target, lexical_tables(pair)
    related = np.maximum.reduce([tables[k] for k in ("synonym", "hypernym", "in_multiword")])
    alike = tables["same_lemma"] | tables["same_number"]
    alike |= (tables["derivation"] > _RELATED) & ~tables["same_class"]
    alike |= tables["in_acronym"] + tables["in_compound"] > 0
    alike |= (related > _RELATED) & (tables["antonym"] == 0) & ~tables["both_names"]
    if _is_jumbled(evidence, claim):
        return list(range(len(claim)))
    stated = closed_phrases(evidence.tokens)
    closed = {j: each for each in closed_phrases(claim.tokens) for j in range(*each.span)}
    likes = {
        j: np.flatnonzero(alike[:, j]).tolist()
        for j, token in enumerate(claim.tokens)
        if any(map(str.isalnum, token)) and j not in closed
        if FUNCTION_WORDS.isdisjoint((token.lower(), claim.lemmas[j]))
    }
    return [
        *(j for j in likes if not likes[j] or _is_out_of_place(evidence, claim, j, likes)),
        *(
            j
            for j, each in closed.items()
            if each.kind in _ASSERTING
            and claim.relations[j] != "agent"
            and not any(map(each.may_mean, stated))
        ),
    ]


def _is_jumbled(evidence: Text, claim: Text) -> bool:
    """Whether it has only the evidence's words, but hardly any two in their order."""
    theirs, mine = ([t.lower() for t in text.tokens if t.isalpha()] for text in (evidence, claim))
    kept = set(pairwise(mine)) & set(pairwise(theirs))
    return len(mine) >= _SHORTEST_JUMBLE and set(mine) <= set(theirs) and 3 * len(kept) < len(mine)


def _is_out_of_place(evidence: Text, claim: Text, word: int, likes: dict[int, list[int]]) -> bool:
    head = next((k for k in claim.ancestors(word) if k in likes), ROOT)
    if head == ROOT or not likes[head] or claim.relations[word] == "conj":
        return False
    return not any(_are_close(evidence, i, k) for i in likes[word] for k in likes[head])


def _are_close(text: Text, word: int, head: int) -> bool:
    up, other = ([k, *text.ancestors(k)] for k in (word, head))
    if up[-1] != other[-1]:
        # In another sentence, a pronoun may stand for the word.
        first, last = sorted((word, head))
        return first < last and any(text.lemmas[k] in PRONOUNS for k in text.children[last])
    path = set(up) ^ set(other)
    return sum(text.relations[k] not in ("conj", "appos", "pobj") for k in path) <= _FARTHEST
