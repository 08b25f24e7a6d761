"""The spans model: the marker, and the spans that come of its marks."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from samples import PAIRS
from small_problems import assert_whole, seeds

from manli import Aligner
from manli.neural.pointer.marker import Marks, passages
from manli.neural.pointer.shared_spans import RECALL_WEIGHT, best_span_pair

PARAPHRASES = [
    PAIRS[4],
    (
        "The plant will shut in May because demand has collapsed.",
        "Weak sales mean the factory closes in May.",
    ),
    (
        "Nobody told the guests that the wedding had been moved.",
        "The guests were never informed of the wedding's new venue.",
    ),
    (
        "The judge threw out the case for lack of evidence.",
        "The lawsuit was dismissed because there was too little proof.",
    ),
    (
        "Most voters think that taxes are too high.",
        "A majority of the electorate believes it is overtaxed.",
    ),
]
LOOK_ALIKES = [
    (
        "The plant will shut in May because demand has collapsed.",
        "The plant was built on the site of a Roman fort.",
    ),
    (
        "The guests arrived at the church in two buses.",
        "The guests were asked not to bring presents.",
    ),
    (
        "The judge threw out the case for lack of evidence.",
        "The judge collects stamps and sings in a choir.",
    ),
    (
        "Most voters think that taxes are too high.",
        "Most voters live within a mile of a polling station.",
    ),
    (
        "My brother repairs old clocks in his spare time.",
        "My brother broke his ankle on a skiing holiday.",
    ),
]
INTERRUPTED = (
    "The governor, who was born in Texas and once worked as a dentist, has vetoed the water bill.",
    "The water bill was rejected by the governor.",
)


def long_edits(alignment):
    return [edit for edit in alignment.edits if len({i for i, _ in edit.links}) > 3]


@pytest.mark.parametrize("pair", PARAPHRASES)
def test_a_paraphrase_is_one_edit(load, pair):
    (edit,) = (edit for edit in load("spans").align(*pair).edits if edit.links)
    assert len(edit.links) > 20 and edit.confidence > 0.5 and not edit.is_gapped


@pytest.mark.parametrize("pair", [*LOOK_ALIKES, (PAIRS[4][0], PAIRS[1][0])])
def test_other_pairs_get_only_short_and_doubtful_edits(load, pair):
    alignment = load("spans").align(*pair)
    assert not long_edits(alignment)
    assert all(edit.confidence < 0.5 for edit in alignment.edits if edit.links)


def test_with_gaps_a_span_leaves_out_an_aside(load):
    alignment = Aligner.load("spans", gaps=True).align(*INTERRUPTED)
    assert_whole(alignment)
    linked = {alignment.source.tokens[i] for i, _ in alignment.links}
    assert {"governor", "vetoed"} <= linked and not {"Texas", "dentist"} & linked
    assert not any(edit.is_gapped for edit in load("spans").align(*INTERRUPTED).edits)


def test_long_texts_are_matched_sentence_by_sentence(load):
    filler = " The weather stayed mild and dry for the whole of that long week in the north."
    source = f"{PARAPHRASES[3][0]}{filler * 8} {PARAPHRASES[4][0]}"
    other_filler = " Ann keeps three goats and a pony behind her old barn."
    target = f"{PARAPHRASES[4][1]}{other_filler * 11} {PARAPHRASES[3][1]}"
    first, second = long_edits(load("spans").align(source, target))
    assert "judge" in source[slice(*first.source_chars)]
    assert "lawsuit" in target[slice(*first.target_chars)]
    assert "voters" in source[slice(*second.source_chars)]
    assert "electorate" in target[slice(*second.target_chars)]


def test_without_the_pointer_it_links_words():
    assert not long_edits(Aligner.load("spans", pointer=False).align(*PAIRS[1]))


def test_passages_are_sentences_that_fit_the_network(classic):
    text = classic.parser.parse("Ann left early. Bob stayed at the long party.")
    assert passages(text, [1] * 11) == [(0, 11)]
    assert passages(text, [12] * 11) == [(0, 4), (4, 11)]
    assert passages(text, [30] * 11) == [(0, 4), (4, 8), (8, 11)]


def merit(marks, source, target):
    chances = np.outer(marks.source, marks.target)
    right = chances[slice(*source), slice(*target)]
    return right.mean() + RECALL_WEIGHT * right.sum() / chances.sum()


@given(seed=seeds)
def test_the_contiguous_span_pair_is_the_best_of_all_boxes(seed):
    rng = np.random.default_rng(seed)
    n, m = rng.integers(1, 7, 2).tolist()
    marks = Marks(((0, n), (0, m)), 1.0, rng.random(n), rng.random(m))
    (source,), (target,) = best_span_pair(marks, gaps=False)
    ranges = ([(a, b) for a in range(size) for b in range(a + 1, size + 1)] for size in (n, m))
    best = max(merit(marks, *box) for box in product(*ranges))
    assert merit(marks, source, target) == pytest.approx(best)


def test_a_gap_opens_for_a_clause_and_not_for_one_doubtful_word():
    source = np.array([0.95] * 3 + [0.02] * 5 + [0.95] * 2 + [0.4] + [0.95] * 2)
    marks = Marks(((10, 23), (2, 6)), 1.0, source, np.full(4, 0.9))
    assert best_span_pair(marks, gaps=True) == (((10, 13), (18, 23)), ((2, 6),))
