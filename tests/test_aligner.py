import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from samples import PAIRS, ROOT
from small_problems import assert_whole

from manli import Aligner
from manli.constraints import Row
from manli.errors import ConflictError, InputError, ResourceError, UsageError
from manli.model import SHIPPED
from manli.parallel.local import LocalPool


def phrases(alignment):
    source, target = alignment.source, alignment.target
    return [
        (e.type, source.phrase(e.source), target.phrase(e.target))
        for e in alignment.edits
        if e.links
    ]


@pytest.mark.parametrize("model", ["classic", "precise", "broad"])
def test_a_phrase_aligns_with_a_word(load, model):
    assert phrases(load(model).align("Ann passed away.", "Ann died.")) == [
        ("EQ", "Ann", "Ann"),
        ("SUB", "passed away", "died"),
        ("EQ", ".", "."),
    ]


@pytest.mark.parametrize("model", SHIPPED)
def test_a_result_does_not_depend_on_its_neighbours_threads_or_pickling(load, model):
    aligner = load(model)
    alone = [aligner.align(*pair) for pair in PAIRS]
    assert list(pickle.loads(pickle.dumps(aligner)).align_many(PAIRS[::-1])) == alone[::-1]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda pair: aligner.align(*pair), PAIRS * 2)) == alone * 2


def test_a_loaded_aligner_shares_the_work_and_gets_the_same_results(classic, monkeypatch):
    alone, sent = [classic.align(*pair) for pair in PAIRS], []
    submit = LocalPool.submit
    monkeypatch.setattr(LocalPool, "submit", lambda *call: sent.append(call[0]) or submit(*call))
    pairs = itertools.takewhile(lambda _: len(sent) < 4, itertools.cycle(PAIRS))
    found = list(classic.align_many(pairs, jobs=2))
    assert found == list(itertools.islice(itertools.cycle(alone), len(found)))
    assert {pool.size for pool in sent} == {1}


def test_align_many_is_lazy_and_names_a_bad_pair(classic):
    endless = classic.align_many(itertools.cycle(PAIRS))
    assert [a.source.string for a in itertools.islice(endless, 3)] == [p[0] for p in PAIRS[:3]]
    with pytest.raises(InputError, match="pair 1: each pair must be two texts"):
        list(classic.align_many([PAIRS[0], "ab"]))


@pytest.mark.parametrize("token_pairs", [1, 60, 10_000])
def test_a_pair_that_fails_at_any_stage_leaves_the_others_in_place(
    quick_parser, monkeypatch, token_pairs
):
    def no_way_for_oops(candidates):
        if "oops" in candidates.pair.source.tokens:
            yield Row("impossible", [0], 1, -1)

    monkeypatch.setattr("manli.aligner._TOKEN_PAIRS_AT_ONCE", token_pairs)
    aligner = Aligner.load("classic", constraints=[no_way_for_oops])
    items = [PAIRS[0], ("oops", "a"), "ab", InputError("given"), ("", "a"), *PAIRS[1:3]] * 2
    found = list(aligner.try_align_many(items))
    assert found[7:8] + found[11:] == [aligner.align(*items[k]) for k in (0, 4, 5, 6)]
    assert [type(error) for error in found[8:11]] == [ConflictError, InputError, InputError]


def test_the_back_ends_agree_on_real_pairs(classic):
    with_pulp, annealing = (
        Aligner.load("classic", **o) for o in ({"solver": "pulp"}, {"decoder": "anneal"})
    )
    for pair in PAIRS[:4]:
        exact = classic.align(*pair)
        sides = exact.source, exact.target
        assert with_pulp.align(*sides).score == pytest.approx(exact.score)
        assert annealing.align(*sides).score <= exact.score + 1e-6


def test_the_lp_file_names_its_columns_and_rows(classic, tmp_path):
    classic.write_lp(*PAIRS[0], tmp_path / "pair.lp")
    text = (tmp_path / "pair.lp").read_text()
    assert "Maximize" in text and "link_0_1_0_1" in text and "Binaries" in text
    assert "source_0:" in text and "target_2:" in text


def test_confidences_and_link_scores(precise):
    alignment = precise.align(*PAIRS[2])
    assert alignment.link_scores.shape == (len(alignment.source), len(alignment.target))
    assert 0 <= alignment.link_scores.min() < 0.01 < 0.9 < alignment.link_scores.max() <= 1
    beliefs = sorted(edit.confidence for edit in alignment.edits if edit.links)
    least = (beliefs[0] + beliefs[1]) / 2
    fewer = Aligner.load(min_confidence=least).align(alignment.source, alignment.target)
    assert_whole(fewer)
    assert set() < set(fewer.links) < set(alignment.links) and not fewer.optimal
    assert all(edit.confidence >= least for edit in fewer.edits if edit.links)


def test_a_users_proposer_feature_and_constraint_take_part(classic):
    def whole(pair):
        return [(0, len(pair.source), 0, len(pair.target))]

    def is_whole(candidates):
        return {"whole": candidates.areas == np.prod(candidates.pair.shape)}

    def words_only(candidates):
        yield Row("words only", np.flatnonzero(candidates.areas > 1))

    sides = classic.parser.parse_many(PAIRS[2])
    options = {"proposers": [whole], "features": [is_whole], "weights": {"whole": 1000}}
    assert len(Aligner.load("classic", **options).align(*sides).edits) == 1
    constrained = Aligner.load("classic", **options, constraints=[words_only]).align(*sides)
    assert max(len(edit.links) for edit in constrained.edits) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"decoder": "beam"}, "ilp, anneal"),
        ({"solver": "gurobi"}, "ortools, pulp"),
        ({"solver": "pulp:none"}, "choose from CBC"),
        ({"constraints": "modifiers"}, "modifier, lineage"),
        ({"min_confidence": 2}, "from 0 to 1"),
    ],
)
def test_a_wrong_option_lists_what_is_valid(options, message):
    with pytest.raises(UsageError, match=message):
        Aligner.load("classic", **options)


def test_a_model_without_weights_for_the_pointer_says_how_to_train_them(run):
    model = ROOT / "tests" / "released" / "model"
    with pytest.raises(UsageError, match="manli-train .* --pointer"):
        Aligner.load(model, pointer=True)
    status, out, err = run("decode", "--model", str(model), "--pointer", "--pair", "a b", "c")
    assert (status, out, err.count("\n")) == (2, "", 1) and "manli-train" in err


def test_the_encoder_may_come_from_a_folder(precise, tmp_path):
    from manli.neural.encoder import MINILM
    from manli.neural.encoder.fetching import fetch_encoder

    expected = precise.align(*PAIRS[1])
    with pytest.raises(ResourceError, match="not a usable encoder"):
        Aligner.load(encoder=tmp_path).align(expected.source, expected.target)
    for name in MINILM.sha256:
        (tmp_path / name).symlink_to(fetch_encoder() / name)
    assert Aligner.load(encoder=tmp_path).align(expected.source, expected.target) == expected
