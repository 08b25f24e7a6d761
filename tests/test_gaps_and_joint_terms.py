"""Programs with gapped phrases and joint terms, against enumeration."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from samples import ALIGNED
from small_problems import CONSTRAINT_SETS, CONSTRAINTS, obeys, random_pair, seeds

from manli import Aligner
from manli.core.candidates import Candidates
from manli.core.columns import Columns
from manli.core.geometry import is_gapped
from manli.core.joint import NO_TERMS, JointColumns, JointTerms
from manli.core.program import Rows
from manli.core.resources import Resources
from manli.core.weights import Weights
from manli.decoders.anneal import Annealer
from manli.decoders.exact import ExactDecoder
from manli.decoders.problem import Problem
from manli.decoders.ranking import ranked
from manli.errors import ConflictError
from manli.features.classic import classic_features
from manli.features.gapped import gapped_features
from manli.formats import Record
from manli.model import Model, Scoring
from manli.pipeline import Pipeline
from manli.solvers.ortools_solver import OrToolsSolver
from manli.solvers.pulp_solver import PulpSolver
from manli.text import Tokens, parts_of, tokens_in
from manli.training import Settings, train
from manli.training.examples import make_example
from manli.training.perceptron import perceptron

DECODERS = {
    "default": ExactDecoder(OrToolsSolver()),
    "unpruned": ExactDecoder(OrToolsSolver(), prune=False),
    "pulp": ExactDecoder(PulpSolver(), presolve=False),
}
SPLIT = "Omar handed the forms out.", "Omar distributed the forms."
SPLIT_EDIT = ((1, 2), (4, 5)), ((1, 2),)


def random_candidates(rng):
    pair = random_pair(rng, 3, 4)
    phrases = [
        [parts_of(tokens) for size in (1, 2, 3) for tokens in combinations(range(n), size)]
        for n in pair.shape
    ]
    drawn = [tuple(side[rng.integers(len(side))] for side in phrases) for _ in range(25)]
    return Candidates(pair, None, 2, gapped=filter(is_gapped, drawn))


def random_problem(seed):
    """With no joint terms for every third seed."""
    rng = np.random.default_rng(seed)
    candidates, constraints = random_candidates(rng), CONSTRAINT_SETS[seed % 4]
    sizes, cells = candidates.source_sizes + candidates.target_sizes, np.prod(candidates.pair.shape)
    scores = rng.normal(-0.5, 1, len(candidates)) + 0.3 * sizes * (sizes > 2)
    rows = Rows(row for name in constraints for row in CONSTRAINTS[name](candidates))
    count = 6 * (seed % 3)
    terms = JointTerms(rng.integers(cells, size=(count, 2)), rng.normal(0.5, 2, count), cells)
    return Problem(candidates, scores, rows, terms), constraints


def token_sets(candidates):
    return [tuple(set(tokens_in(parts)) for parts in match) for match in all_parts(candidates)]


def all_parts(candidates):
    return candidates.parts_of(np.arange(len(candidates)))


def all_scores(problem, constraints):
    """The score of every valid alignment, by its candidates."""
    pair, (n, m) = problem.candidates.pair, problem.candidates.pair.shape
    edits, found = token_sets(problem.candidates), {}

    def extend(start, rows, columns, matches):
        if obeys(pair.source, rows, constraints) and obeys(pair.target, columns, constraints):
            links = {i * m + j for k in matches for i in edits[k][0] for j in edits[k][1]}
            chosen = [
                *(k for k in range(n + m) if k not in rows and k - n not in columns),
                *matches,
            ]
            terms = zip(problem.terms.links.tolist(), problem.terms.scores, strict=True)
            joint = sum(score for ends, score in terms if links.issuperset(ends))
            found[tuple(chosen)] = problem.scores[chosen].sum() + joint
        for k in range(start, len(edits)):
            if rows.isdisjoint(edits[k][0]) and columns.isdisjoint(edits[k][1]):
                extend(k + 1, rows | edits[k][0], columns | edits[k][1], [*matches, k])

    extend(n + m, set(), set(), [])
    return found


@given(seed=seeds)
def test_a_gapped_candidate_holds_its_parts_alone(seed):
    rng = np.random.default_rng(seed)
    candidates = random_candidates(rng)
    (n, m), edits = candidates.pair.shape, token_sets(candidates)
    table, values = rng.normal(size=(n, m)), rng.normal(size=n + m)
    by_link = [sum(table[i, j] for i in rows for j in columns) for rows, columns in edits]
    tokens = [[*rows, *(n + j for j in columns)] for rows, columns in edits]
    matches = np.arange(n + m, len(candidates))
    assert candidates.link_sums(table) == pytest.approx(by_link)
    assert candidates.token_sums(values) == pytest.approx([values[some].sum() for some in tokens])
    assert candidates.sizes_of(matches).tolist() == list(map(len, tokens[n + m :]))
    assert candidates.token_masks(matches) == [sum(1 << k for k in t) for t in tokens[n + m :]]
    assert candidates.find_parts(all_parts(candidates)[n + m :]).tolist() == matches.tolist()
    assert candidates.overlong.tolist() == [k for k in matches if max(map(len, edits[k])) > 2]


@settings(max_examples=10)
@given(seed=seeds)
def test_a_gapped_score_is_the_weights_times_the_features(seed):
    rng = np.random.default_rng(seed)
    candidates = random_candidates(rng)
    blocks = [*classic_features(candidates), *gapped_features(candidates)]
    weights = Weights({name: rng.normal() for block in blocks for name in block.names})
    scores = weights.scores(blocks, len(candidates))
    for one in candidates.gapped[:, None]:
        parts = weights.contributions((block.names, block.total(one)) for block in blocks)
        assert sum(parts.values()) == pytest.approx(scores[one[0]], abs=1e-4)


@pytest.mark.parametrize("name", DECODERS)
@settings(max_examples=40)
@given(seed=seeds)
def test_every_back_end_finds_the_optimum(name, seed):
    problem, constraints = random_problem(seed)
    found, everything = DECODERS[name](problem), all_scores(problem, constraints)
    assert found.optimal and found.score == pytest.approx(max(everything.values()), abs=1e-5)
    assert found.score == pytest.approx(everything[tuple(found.chosen)])
    assert found.score == pytest.approx(problem.edit_scores(found.chosen).sum())


@settings(max_examples=15)
@given(seed=seeds)
def test_alignments_are_ranked_as_enumeration_ranks_them(seed):
    problem, constraints = random_problem(seed)
    expected = sorted(all_scores(problem, constraints).values(), reverse=True)[:12]
    found = zip(expected, ranked(problem, DECODERS["default"]), strict=False)
    assert [decoding.score for _, decoding in found] == pytest.approx(expected, abs=1e-5)


def test_annealing_sees_the_joint_terms():
    reached = blind = 0
    for seed in range(2, 60, 3):
        problem, constraints = random_problem(seed)
        everything = all_scores(problem, constraints)
        found, unaware = Annealer()(problem), Annealer()(replace(problem, terms=NO_TERMS))
        assert found.score == pytest.approx(everything[tuple(found.chosen)])
        reached += everything[tuple(found.chosen)] == max(everything.values())
        blind += everything[tuple(unaware.chosen)] == max(everything.values())
    assert reached >= blind + 4


def test_a_joint_weight_is_updated_by_hand():
    def diagonal(candidates):
        yield JointColumns(Columns(("both",), np.ones((1, 1))), np.array([[0, 3]]))

    def linked(candidates):
        return {"link": candidates.areas}

    pipeline = Pipeline.build(Scoring((), max_phrase=1), Resources(), features=[diagonal, linked])
    example = make_example(pipeline, random_pair(np.random.default_rng(0), 2, 2), [(0, 0), (1, 1)])
    plain = Settings(epochs=4, rate=1, decay=1, margin=0, shards=1, only="both")
    # The two links cost 2.5, so the term needs three steps of 1 to pay for them.
    epochs = list(perceptron([example], {"link": -1.25}, plain))
    assert [epoch.mistakes for epoch in epochs] == [1, 1, 1, 0]
    assert epochs[-1].weights == pytest.approx({"link": -1.25, "both": (1 + 2 + 3 + 3) / 4})


def test_joint_terms_are_learnt_explained_and_written(quick_parser, tmp_path):
    aligner = Aligner.load(train(ALIGNED, features=["joint"], settings=Settings(epochs=2)))
    texts = "The firm bought a bakery.", "A company bought the bakery."
    found = aligner.align(*texts, explain=True)
    assert any(name.startswith("joint:") for edit in found.edits for name, _ in edit.reasons)
    assert sum(edit.score for edit in found.edits) == pytest.approx(found.score)
    for edit in found.edits:
        assert sum(value for _, value in edit.reasons) == pytest.approx(edit.score, abs=1e-4)
    aligner.write_lp(*texts, tmp_path / "pair.lp")
    assert "joint_0_links" in (tmp_path / "pair.lp").read_text()


def test_gaps_are_learnt_and_stay_off_unless_asked_for(quick_parser):
    texts = Tokens.split("Lee put the talk off ."), Tokens.split("Lee postponed the talk .")
    gold = Record("1", *texts, frozenset({(0, 0), (1, 1), (4, 1), (2, 2), (3, 3), (5, 4)}))
    classic = Model.load("classic")
    weights = {k: v for k, v in classic.scoring.weights.items() if not k.startswith("gapped:")}
    start = replace(classic.scoring, weights=weights | {"gapped: phrase": -5.0}, gaps=True)
    start = replace(classic, scoring=start)
    assert set(Aligner.load(start).align(*texts).links) != gold.sure
    model = train([gold], init=start, settings=Settings(epochs=20, rate=0.5, only="gapped:"))
    assert set(Aligner.load(model).align(*texts).links) == gold.sure
    assert not any(edit.is_gapped for edit in Aligner.load(model, gaps=False).align(*texts).edits)


def test_a_gapped_edit_can_be_required_and_keeps_each_token_once(load):
    aligner = load("classic", gaps=True, min_confidence=0.01)
    for require in ([SPLIT_EDIT], [(1, 1), (4, 1)]):
        found = aligner.align(*SPLIT, require=require, forbid=[(2, 1)])
        (edit,) = (edit for edit in found.edits if edit.is_gapped)
        assert (edit.source_parts, edit.target_parts) == SPLIT_EDIT
        assert (edit.source, edit.source_chars, edit.links) == ((1, 5), (5, 25), [(1, 1), (4, 1)])
        assert sorted(k for e in found.edits for k in tokens_in(e.source_parts)) == list(range(6))
    with pytest.raises(ConflictError, match="unbroken"):
        load("classic").align(*SPLIT, require=[(1, 1), (4, 1)], forbid=[(2, 1)])
