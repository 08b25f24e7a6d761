"""Keeping repeated text in order.

A model judges a link by its words, their near context and their relative positions. Where text
recurs it cannot tell the copies apart, and where one text goes on it pulls the other's last words
to the end. This stage settles such matches, which it calls anchors. It then shifts the scores so
that each anchor gains and each match that competes with one loses. Demands and constraints can
still overrule an anchor, and an alignment that had all the anchors anyway keeps its scores.

One date or number in two spellings is an anchor too, since it leaves a model nothing to judge.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, product

import numpy as np

from manli.alignment import Edit, Link
from manli.core.geometry import PhrasePair
from manli.core.pair import Pair
from manli.core.weights import Weights
from manli.decoders.problem import Problem
from manli.features.anchors import last_word_links, run_links, whole_text_links
from manli.features.corrections import CorrectedLinks
from manli.features.sentence_pairs import sentence_pairs, sentence_spans
from manli.features.words import pair_words
from manli.pipeline.stages import Description, weigh
from manli.text import Span, tokens_in

_ORDER_REASON = "order: repeated text stays in order"
_SPELLING_REASON = "spelling: the same date or number in another form"

_EQUAL_TEXT_CONFIDENCE = 0.97
_LEAST_GAIN = 1.0
_LEAST_OVERLAP = 0.25

AlignSentences = Callable[[Pair], Sequence[Edit]]


@dataclass(frozen=True)
class Ordering:
    confidences: Mapping[int, float] = field(default_factory=dict)
    """The least confidence of each anchor, by candidate."""
    shifts: np.ndarray | None = None
    """What was added to each candidate's score."""
    respelled: Collection[int] = ()

    def reasons(self, candidate: int) -> dict[str, float]:
        if self.shifts is None or not self.shifts[candidate]:
            return {}
        name = _SPELLING_REASON if candidate in self.respelled else _ORDER_REASON
        return {name: float(self.shifts[candidate])}


class _Anchors:
    """Matches that share no token. The first to claim a token has it."""

    def __init__(self) -> None:
        self.confidences: dict[PhrasePair, float] = {}
        self.settled: list[tuple[Span, Span]] = []
        """Pairs of sentences between which only anchors may link."""
        self._taken: set[tuple[int, int]] = set()

    def add(self, match: PhrasePair, confidence: float) -> None:
        tokens = {(side, token) for side, parts in enumerate(match) for token in tokens_in(parts)}
        if self._taken.isdisjoint(tokens):
            self._taken |= tokens
            self.confidences[match] = confidence

    def add_link(self, link: Link, confidence: float) -> None:
        self.add((((link[0], link[0] + 1),), ((link[1], link[1] + 1),)), confidence)


def weigh_in_order(
    description: Description, weights: Weights, align: AlignSentences
) -> tuple[Problem, Ordering]:
    """A user's corrections count after the shifts, and so can overrule an anchor."""
    corrections = [block for block in description.blocks if isinstance(block, CorrectedLinks)]
    others = [block for block in description.blocks if not isinstance(block, CorrectedLinks)]
    problem = weigh(replace(description, blocks=others), weights)
    problem, ordering = keep_in_order(problem, description.respelled, align)
    if corrections:
        added = weights.scores(corrections, len(problem.candidates))
        problem = replace(problem, scores=problem.scores + added)
    return problem, ordering


def keep_in_order(
    problem: Problem, respelled: Sequence[PhrasePair], align: AlignSentences
) -> tuple[Problem, Ordering]:
    candidates, pair, found = problem.candidates, problem.candidates.pair, _Anchors()
    if not all(pair.shape):
        return problem, Ordering()
    for link in (whole := whole_text_links(pair)):
        found.add_link(link, _EQUAL_TEXT_CONFIDENCE)
    respelled = () if whole else respelled
    if not whole:
        _anchor_recurring_sentences(pair, align, found)
        for match in respelled:
            found.add(match, _EQUAL_TEXT_CONFIDENCE)
        for link in run_links(pair):
            found.add_link(link, _EQUAL_TEXT_CONFIDENCE)
        for link in last_word_links(pair):
            found.add_link(link, 0.0)
    if not found.confidences:
        return problem, Ordering()

    numbers = candidates.find_parts(list(found.confidences))
    anchors = np.sort(numbers[numbers >= 0])
    rivals = candidates.overlapping(anchors)
    if found.settled:
        barred = np.zeros(pair.shape)
        for source, target in found.settled:
            barred[slice(*source), slice(*target)] = 1
        for source_parts, target_parts in found.confidences:
            barred[np.ix_(tokens_in(source_parts), tokens_in(target_parts))] = 0
        rivals |= candidates.link_sums(barred) > 0
    elif not whole:
        rivals[candidates.overlong] = False  # A long paraphrase may hold any of these words.
    rivals[: candidates.indels] = rivals[anchors] = False
    # Enough to outweigh the joint terms too.
    margin = _LEAST_GAIN + np.abs(problem.terms.scores).sum()
    gains = problem.gains
    shifts = np.where(rivals, -margin - gains[rivals].max(initial=0), 0)
    shifts[anchors] = np.where(gains[anchors] > 0, 0, _LEAST_GAIN - gains[anchors])
    confidences = dict(zip(numbers.tolist(), found.confidences.values(), strict=True))
    ordering = Ordering(confidences, shifts, candidates.find_parts(respelled).tolist())
    return replace(problem, scores=problem.scores + shifts), ordering


def _anchor_recurring_sentences(pair: Pair, align: AlignSentences, found: _Anchors) -> None:
    """Each copy of a sentence gets the edits that it would get alone with its partner."""
    sides = pair.once(sentence_spans)
    if all(len(spans) == 1 for spans in sides):
        return
    source_copies, target_copies = (
        _copies(words.forms, spans)
        for words, spans in zip(pair.once(pair_words), sides, strict=True)
    )
    if all(len(spans) == 1 for spans in chain(source_copies.values(), target_copies.values())):
        return
    edits: dict[tuple[Span, Span], Sequence[Edit]] = {}
    for source, target, overlap in pair.once(sentence_pairs):
        sources, targets = source_copies[source], target_copies[target]
        if len(sources) == len(targets) == 1 or overlap < _LEAST_OVERLAP:
            continue
        if (first := (sources[0], targets[0])) not in edits:
            edits[first] = align(Pair(pair.source.excerpt(source), pair.target.excerpt(target)))
            found.settled += product(sources, targets) if edits[first] else ()
        for edit in edits[first]:
            if edit.source and edit.target:
                match = _moved(edit.source_parts, source[0]), _moved(edit.target_parts, target[0])
                found.add(match, edit.confidence or 0.0)


def _copies(forms: Sequence[str], sentences: Sequence[Span]) -> dict[Span, list[Span]]:
    """For each sentence, all those with the same words."""
    by_words: defaultdict[tuple[str, ...], list[Span]] = defaultdict(list)
    for span in sentences:
        by_words[tuple(forms[slice(*span)])].append(span)
    return {span: spans for spans in by_words.values() for span in spans}


def _moved(parts: Sequence[Span], by: int) -> tuple[Span, ...]:
    return tuple((start + by, end + by) for start, end in parts)
