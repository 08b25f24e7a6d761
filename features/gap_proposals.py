"""Gapped phrase pairs worth considering, from the parse, from WordNet and from the link scorer."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from manli.core.geometry import PhrasePair
from manli.core.pair import Pair
from manli.features.linked_groups import LONGEST_GAP, linked_groups
from manli.features.tables import TABLE_NAMES, token_tables
from manli.features.wordnet import Entry, wordnet
from manli.features.words import Words, pair_words
from manli.text import Span

PROPOSAL_KINDS = ("particle", "idiom", "complement", "linked")
"""As in "turn ... down", "take ... into account", "make ... worse", and the scorer's links."""

_LONGEST_TAIL = 4
_PARTNERS = 2
_OBJECTS = frozenset({"dobj", "dative", "nsubj"})
_COMPLEMENTS = frozenset({"prep", "advmod", "oprd", "acomp", "ccomp", "xcomp", "amod", "prt"})


class SplitVerb(NamedTuple):
    """A verb, and words further on that may complete it."""

    verb: int
    tail: Span
    kind: str
    entry: Entry | None

    @property
    def parts(self) -> tuple[Span, ...]:
        return (self.verb, self.verb + 1), self.tail


def gapped_phrase_pairs(pair: Pair) -> dict[PhrasePair, str]:
    """Each with the first of PROPOSAL_KINDS that proposes it."""
    found = dict(_verb_pairs(pair))
    if pair.link_logits is not None:
        for match in linked_groups(pair.link_probabilities[1]):
            found.setdefault(match, "linked")
    return found


def link_evidence(pair: Pair) -> np.ndarray:
    """How likely each link is: by the scorer if there is one, else by words and their context."""
    if pair.link_logits is not None:
        return pair.link_probabilities[1]
    return pair.once(token_tables)[TABLE_NAMES.index("belief")]


def _verb_pairs(pair: Pair) -> Iterator[tuple[PhrasePair, str]]:
    words, tables = pair.once(pair_words), pair.once(token_tables)
    equal, shared = (tables[TABLE_NAMES.index(name)] for name in ("same_lemma", "children"))
    splits = [list(_split_verbs(side)) for side in words]
    for side in (0, 1):
        here, there = words[side], words[1 - side]
        if not splits[side]:
            continue
        same, support = (t.T if side else t for t in (equal, link_evidence(pair) + shared / 2))
        verbs = np.flatnonzero([name in ("VERB", "AUX") for name in there.text.classes]).tolist()
        for split in splits[side]:
            tail = slice(*split.tail)
            if split.kind == "complement" and same[tail][here.content[tail]].any():
                continue  # The other text has those words too.
            for partner in _partners(split, there, verbs, support):
                # With the same verb, such phrases align word by word.
                if not same[split.verb, partner]:
                    for other in _phrases_from(partner, there, splits[1 - side]):
                        yield (other, split.parts) if side else (split.parts, other), split.kind


def _partners(split: SplitVerb, other: Words, verbs: list[int], support: np.ndarray) -> list[int]:
    merits = support[[split.verb, *range(*split.tail)]].max(axis=0)[verbs]
    if split.entry:
        merits += [likeness(split.entry, wordnet().entry(other.lemmas[verb])) for verb in verbs]
    return [verbs[k] for k in np.argsort(-merits, kind="stable")[:_PARTNERS] if merits[k] > 0.05]


def likeness(one: Entry | None, other: Entry | None) -> float:
    if not one or not other:
        return 0.0
    found = one.relations(other)
    return max(found.synonym, found.derivation, found.hypernym, found.hyponym, found.kin)


def _phrases_from(verb: int, words: Words, splits: list[SplitVerb]) -> Iterator[tuple[Span, ...]]:
    """The verb alone, with the particles or the idiom that follow it, and with its own tails."""
    yield ((verb, verb + 1),)
    ends = {end for end, _ in wordnet().completions(words.lemmas[verb], words.forms, verb + 1)}
    if words.text.relations[verb + 1 : verb + 2] == ("prt",):
        ends.add(verb + 2)
    yield from (((verb, end),) for end in sorted(ends))
    yield from (
        split.parts for split in splits if split.verb == verb and split.kind != "complement"
    )


def _split_verbs(words: Words) -> Iterator[SplitVerb]:
    text = words.text
    for verb, word_class in enumerate(text.classes):
        if word_class != "VERB":
            continue
        governors = {verb, *(k for k in text.children[verb] if k > verb)}
        for start in range(verb + 2, min(verb + 2 + LONGEST_GAP, len(words))):
            if words.forms[start - 1] in (".", ";", "!", "?"):
                break
            entries = dict(wordnet().completions(words.lemmas[verb], words.forms, start))
            relation, head = text.relations[start], text.heads[start]
            depends = head in governors and relation in _COMPLEMENTS and head < start
            # A word that governs a phrase of its own is a preposition, as "up" is in "up the hill".
            is_bare = text.subtrees[start][1] == start + 1
            if is_bare and (start + 1 in entries or (depends and relation == "prt")):
                is_particle = text.classes[start] in ("ADP", "ADV", "PART") or relation == "prt"
                kind = "particle" if is_particle else "idiom"
                yield SplitVerb(verb, (start, start + 1), kind, entries.get(start + 1))
            elif depends and _has_object_before(words, verb, start):
                end = text.subtrees[start][1]
                if end - start <= _LONGEST_TAIL and end not in entries:
                    yield SplitVerb(verb, (start, end), "complement", None)
            for end, entry in entries.items():
                if end > start + 1:
                    yield SplitVerb(verb, (start, end), "idiom", entry)


def _has_object_before(words: Words, verb: int, token: int) -> bool:
    """A parser may take the object for the complement's subject, as in "make things worse"."""
    text = words.text
    return any(
        text.relations[k] in _OBJECTS and text.heads[k] in (verb, token)
        for k in range(verb + 1, token)
    )
