import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from samples import ALIGNED
from small_problems import enumerate_alignments, links_of, random_pair, seeds

from manli import Aligner
from manli.core.resources import Resources
from manli.decoders.problem import Problem
from manli.errors import InputError, ModelError, UsageError
from manli.evaluation import evaluate
from manli.model import Model, Scoring
from manli.pipeline import Pipeline
from manli.training import Settings, train
from manli.training.examples import make_example
from manli.training.perceptron import perceptron

pytestmark = pytest.mark.usefixtures("quick_parser")
QUICK = Settings(epochs=3)


def f1(model, records, **options):
    found = Aligner.load(model, **options).align_many(records)
    return evaluate((r.links() for r in records), (alignment.links for alignment in found)).f1


def test_updates_and_their_average_by_hand():
    def linked(candidates):
        return {"link": candidates.areas}

    pipeline = Pipeline.build(Scoring(features=()), Resources(), features=[linked])
    example = make_example(pipeline, random_pair(np.random.default_rng(0), 1, 1), [(0, 0)])
    settings = Settings(epochs=3, rate=1, decay=0.5, margin=0, shards=1)
    epochs = list(perceptron([example], {"link": -1.25}, settings))
    # The weight goes to -0.25, then to 0.25, and then the link is made.
    assert [epoch.mistakes for epoch in epochs] == [1, 1, 0]
    assert epochs[-1].weights["link"] == pytest.approx((-0.25 + 0.25 + 0.25) / 3)


@given(seed=seeds)
def test_the_oracle_is_the_valid_alignment_closest_to_the_gold(seed):
    rng, constraints = np.random.default_rng(seed), ("modifier", "lineage")
    pair = random_pair(rng, 1)
    gold = set(map(tuple, np.argwhere(rng.random(pair.shape) < 0.3).tolist()))
    pipeline = Pipeline.build(Scoring((), (), constraints, 2), Resources())
    example = make_example(pipeline, pair, gold)
    problem = Problem(
        example.candidates, np.zeros(len(example.candidates)), example.description.rows
    )
    least = min(
        len(gold ^ links_of(boxes)) for _, boxes in enumerate_alignments(problem, constraints)
    )
    assert (example.table(example.oracle) != example.gold).sum() == least
    assert example.is_expressible == (least == 0)


def test_training_learns_and_a_saved_model_aligns_identically(tmp_path):
    model = train(ALIGNED, settings=QUICK)
    assert f1(model, ALIGNED) > 90
    model.save(tmp_path / "model")
    assert Model.load(tmp_path / "model") == model
    before, after = (list(Aligner.load(m).align_many(ALIGNED)) for m in (model, tmp_path / "model"))
    assert before == after


def test_the_weights_depend_on_the_seed_and_not_on_the_jobs():
    first = train(ALIGNED, settings=QUICK)
    assert train(ALIGNED, settings=QUICK, jobs=2) == first
    assert train(ALIGNED, settings=replace(QUICK, seed=1)).scoring != first.scoring


def test_adapting_learns_a_new_convention_and_carries_the_scorer(tmp_path):
    def without_the_stop(record):
        return replace(record, sure=record.sure - {max(record.sure)})

    records = list(map(without_the_stop, ALIGNED))
    train(records * 8, init="precise").save(tmp_path / "model")
    assert (tmp_path / "model" / "scorer" / "network.onnx").exists()
    assert f1(tmp_path / "model", records) > f1("precise", records) + 4


def test_a_model_with_a_python_feature_asks_for_it_again():
    def area(candidates):
        return {"area": candidates.areas}

    model = train(ALIGNED, features=[area], settings=QUICK)
    assert model.scoring.weights["area"]
    assert f1(model, ALIGNED, features=[area]) > 90
    with pytest.raises(ModelError, match="feature area; pass it again"):
        Aligner.load(model)


def test_pairs_without_links_are_named():
    with pytest.raises(InputError, match="line 3: this pair has no gold links"):
        train([ALIGNED[0], replace(ALIGNED[1], sure=None)])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda manifest: json.dumps(manifest | {"format": 99}), "upgrade manli"),
        (lambda manifest: json.dumps(manifest)[:-20], "is damaged"),
        (lambda manifest: json.dumps(manifest | {"scoring": {}}), "lacks 'features'"),
        (lambda manifest: json.dumps(manifest).replace("1.5", "NaN"), "not a number"),
        (lambda manifest: json.dumps(manifest).replace('"data": "', '"data": "0'), "checksum"),
    ],
)
def test_a_damaged_or_newer_model_gets_a_clear_message(tmp_path, damage, message):
    Model(Scoring(weights={"DEL": 1.5}), parts={"part": {"data": b"x"}}).save(tmp_path / "m")
    manifest = tmp_path / "m" / "model.json"
    manifest.write_text(damage(json.loads(manifest.read_text())))
    with pytest.raises(ModelError, match=message):
        Model.load(tmp_path / "m")


def test_saving_never_replaces_other_files_or_leaves_half_a_model(tmp_path):
    old = Model(Scoring(weights={"DEL": 1.0}))
    old.save(tmp_path / "m")
    with pytest.raises(TypeError):
        replace(old, about={"not JSON": object()}).save(tmp_path / "m")
    assert Model.load(tmp_path / "m") == old and len(list(tmp_path.iterdir())) == 1
    (tmp_path / "m" / "notes.txt").write_text("mine")
    with pytest.raises(UsageError, match="notes.txt"):
        old.save(tmp_path / "m")
