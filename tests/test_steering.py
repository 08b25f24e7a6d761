import numpy as np
import pytest
from hypothesis import given
from small_problems import (
    CONSTRAINT_SETS,
    all_boxes,
    enumerate_alignments,
    links_of,
    random_pair,
    seeds,
)

from manli import Aligner
from manli.core.candidates import Candidates, Pair
from manli.core.program import Rows
from manli.decoders.problem import Problem
from manli.errors import ConflictError, UsageError
from manli.model import Model, Scoring

ANN = ["Ann", "passed", "away", "."], ["Ann", "died", "."]


def aligner_with(merit, constraints, max_phrase=4):
    model = Model(Scoring((), (), constraints, max_phrase, {"merit": 1.0}))

    def feature(candidates):
        return {"merit": [merit(tuple(box)) for box in candidates.spans.tolist()]}

    return Aligner.load(model, features=[feature])


def random_case(seed):
    """An aligner with random scores, a pair, and all its alignments."""
    rng = np.random.default_rng(seed)
    pair, constraints = random_pair(rng, 1), CONSTRAINT_SETS[seed % 4]
    candidates = Candidates(pair, None, 4)
    scores = rng.normal(size=len(candidates)).astype(np.float32).astype(float)
    merits = dict(zip(map(tuple, candidates.spans.tolist()), scores, strict=True))
    everything = enumerate_alignments(Problem(candidates, scores, Rows()), constraints)
    return rng, aligner_with(merits.get, constraints), pair, everything


def random_demands(rng, pair):
    boxes = [all_boxes(pair)[k] for k in rng.choice(len(all_boxes(pair)), rng.integers(3))]
    return [(a, c) if rng.random() < 0.6 else ((a, b), (c, d)) for a, b, c, d in boxes]


def is_link(demand):
    return isinstance(demand[0], int)


@pytest.mark.parametrize("offset", range(3))
@given(seed=seeds)
def test_demands_give_the_best_alignment_that_meets_them(offset, seed):
    rng, aligner, pair, everything = random_case(seed + offset)
    require, forbid = random_demands(rng, pair), random_demands(rng, pair)

    def meets(boxes):
        links = links_of(boxes)
        banned = {x for d in forbid for x in ([d] if is_link(d) else links_of([d[0] + d[1]]))}
        return not links & banned and all(
            d in links if is_link(d) else d[0] + d[1] in boxes for d in require
        )

    allowed = [(score, boxes) for score, boxes in everything if meets(boxes)]
    if allowed:
        found = aligner.align(pair.source, pair.target, require=require, forbid=forbid)
        assert found.optimal and set(found.links) == links_of(allowed[0][1])
    else:
        with pytest.raises(ConflictError, match="require"):
            aligner.align(pair.source, pair.target, require=require, forbid=forbid)


@given(seed=seeds)
def test_the_n_best_are_the_first_of_all_alignments(seed):
    _, aligner, pair, everything = random_case(seed)
    found = aligner.n_best(pair.source, pair.target, 5)
    assert [set(a.links) for a in found] == [links_of(boxes) for _, boxes in everything[:5]]


@given(seed=seeds)
def test_an_absent_links_margin_is_the_cost_of_forcing_it(seed):
    _, aligner, pair, everything = random_case(seed)
    best, boxes = everything[0]
    for link in sorted(links_of(all_boxes(pair)) - links_of(boxes))[:2]:
        rivals = [score for score, others in everything if link in links_of(others)]
        margin = aligner.why_not(pair.source, pair.target, link).margin
        assert margin == (pytest.approx(best - rivals[0], abs=1e-5) if rivals else None)


def test_a_reason_names_the_constraint_or_the_score(classic):
    pair = Pair(*classic.parser.parse_many(["the dog barked", "the cat slept"]))
    aligner = aligner_with(
        lambda b: 1 if b == (0, 1, 0, 1) else -9 * bool(b[1] and b[3]), ("modifier",)
    )
    ruled_out = aligner.why_not(pair.source, pair.target, (0, 0))
    assert ruled_out.reason == "constraint" and "modifier: source token 0 'the'" in str(ruled_out)
    assert aligner.why_not(pair.source, pair.target, (2, 2)).reason == "score"
    with pytest.raises(ConflictError, match="require 0-0.*forbid 1:2-0:3.*modifier"):
        aligner.align(pair.source, pair.target, require=[(0, 0)], forbid=[((1, 2), (0, 3))])


def test_a_required_span_may_be_longer_than_any_candidate(classic):
    words = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    found = classic.align(words, words[::-1], require=[((0, 8), (1, 9))])
    assert ((0, 8), (1, 9)) in [(edit.source, edit.target) for edit in found.edits]


@pytest.mark.parametrize("demand", [(9, 0), (-1, 0), ((1, 1), (0, 1)), "0-1", 3, (0.5, 1)])
def test_a_malformed_demand_is_named(classic, demand):
    with pytest.raises(UsageError, match="require"):
        classic.align(*ANN, require=[demand])


def test_reasons_add_up_to_each_score(precise):
    for edit in precise.align(*ANN, explain=True).edits:
        assert sum(value for _, value in edit.reasons) == pytest.approx(edit.score, abs=1e-4)


def test_spans_project_both_ways(precise):
    found = precise.align("Sadly, Ann passed away.", "Ann died.", require=[((3, 5), (1, 2))])
    assert found.project((3, 4)) == (1, 2)
    assert found.project((4, 8), side="target", chars=True) == (11, 22)
    assert found.project((0, 1)) is None
    assert sorted(found.to_nltk()) == found.links
