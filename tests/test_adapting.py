"""Training as users do it: on a sheet that is partly done, and on a few corrections."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from samples import ALIGNED, ALIGNED_FILE, PAIRS
from small_problems import random_pair, seeds

from manli import Aligner
from manli.core.candidates import Candidates
from manli.errors import UsageError
from manli.evaluation import evaluate
from manli.features.corrections import Correction, Corrections, Wording
from manli.formats import Record, read_records
from manli.model import Model
from manli.text import Tokens
from manli.training import Settings, train

pytestmark = pytest.mark.usefixtures("quick_parser")


def record(source, target, links):
    sure = frozenset(tuple(map(int, link.split("-"))) for link in links.split())
    return Record("1", Tokens.split(source), Tokens.split(target), sure)


# Jargon that no model knows, links taken away, and choices that depend on the context.
CORRECTED = [
    record("Ann had a heart attack .", "Ann had an MI .", "0-0 1-1 2-2 3-3 4-3 5-4"),
    record(
        "Take it twice daily with food .",
        "With food , take it bid .",
        "0-3 1-4 2-5 3-5 4-0 5-1 6-6",
    ),
    record("Bob bought the car .", "Bob sold the car .", "0-0 2-2 3-3 4-4"),
    record("The bank raised rates .", "The bank flooded .", "4-3"),
    record("Sales rose in May .", "Sales fell in May .", "0-0 2-2 3-3"),
    record("The dog saw the cat .", "The cat was seen .", "0-0 2-3 4-1 5-4"),
    record(
        "Bluebird ships on Friday .", "On Friday the payroll system ships .", "0-3 0-4 1-5 2-0 3-1"
    ),
    record("It rained all day .", "It rained all day .", "1-1 2-2 3-3"),
    record(
        "We met at noon .", "We met at noon . Then we ate a long lunch .", "0-0 1-1 2-2 3-3 4-11"
    ),
    record("Red is faster than blue .", "Red beats green .", "0-2 4-0 5-3"),
]


def links(aligner, pair):
    return set(aligner.align(pair.source.string, pair.target.string).links)


@pytest.mark.parametrize("name", ["classic", "precise"])
def test_ten_corrections_are_learnt_and_other_texts_are_left_alone(load, name, tmp_path):
    before = load(name)
    assert sum(links(before, pair) == pair.sure for pair in CORRECTED) <= 1
    train(CORRECTED, init=name, constraints="none").save(tmp_path / "model")
    after = Aligner.load(tmp_path / "model")
    assert [links(after, pair) for pair in CORRECTED] == [pair.sure for pair in CORRECTED]
    free = load(name, constraints="none")
    assert [after.align(*pair).links for pair in PAIRS] == [
        free.align(*pair).links for pair in PAIRS
    ]


def test_a_corrected_phrase_carries_over_and_survives_more_adapting(classic):
    pair = "Two heart attacks killed Bob.", "Bob died of his second MI."
    assert (1, 5) not in classic.align(*pair).links
    model = train(CORRECTED[2:5], init=train(CORRECTED[:1], init="classic"))
    edits = Aligner.load(model).align(*pair, explain=True).edits
    (edit,) = (edit for edit in edits if edit.target == (5, 6))
    assert edit.source == (1, 3)
    assert "correction: [heart] [attack] with [mi]" in dict(edit.reasons)
    assert model.scoring.calibration == classic.model.scoring.calibration


def test_a_correction_can_be_taken_back():
    taken_back = replace(CORRECTED[0], sure=CORRECTED[0].sure - {(3, 3), (4, 3)})
    model = train([taken_back], init=train(CORRECTED[:1], init="classic"), constraints="none")
    assert links(Aligner.load(model), taken_back) == taken_back.sure


def test_nothing_is_remembered_unless_it_is_wanted(run):
    Path("in.tsv").write_text("source\ttarget\tlinks\nheart attack\tMI\t0-0 1-0\n")
    assert run("train in.tsv --init classic --no-remember --gaps -o model").status == 0
    model = Model.load("model")
    assert model.parts == Model.load("classic").parts and model.scoring.gaps


@given(seed=seeds)
def test_a_correction_scores_each_link_wherever_its_words_occur(seed):
    rng = np.random.default_rng(seed)
    pair = random_pair(rng, 2, 7)
    source, target = pair.source.tokens, pair.target.tokens
    correction = Correction(Wording(source[:2], (1,)), Wording(target[-1:], (0,)))
    expected = np.zeros(pair.shape)
    for i, j in np.ndindex(pair.shape):
        expected[i, j] = i > 0 and source[i - 1 : i + 1] == source[:2] and target[j] == target[-1]
    candidates = Candidates(pair, None, 3)
    (block,), scores = Corrections([correction])(candidates), np.zeros(len(candidates))
    block.add_scores(np.array([2.0]), scores)
    assert np.allclose(scores, 2 * candidates.link_sums(expected))
    for one in rng.integers(len(candidates), size=5):
        assert 2 * block.total(np.array([one])) == pytest.approx([scores[one]])


def sheet(name, cells):
    rows = (f"{r.source.string}\t{r.target.string}\t{cell}\n" for r, cell in cells)
    Path(name).write_text("source\ttarget\tlinks\n" + "".join(rows))


def written(pair):
    return " ".join(f"{i}-{j}" for i, j in sorted(pair.sure))


def test_blank_links_are_skipped_and_counted(run):
    done = [(pair, written(pair)) for pair in ALIGNED[:4]]
    sheet("done.tsv", done)
    sheet("partly.tsv", done + [(pair, "") for pair in ALIGNED[4:9]])
    assert "skipped" not in run("train done.tsv --init classic -o done").err
    assert "skipped 5 of 9 training pairs" in run("train partly.tsv --init classic -o partly").err
    assert Model.load("partly") == Model.load("done")
    sheet("blank.tsv", [(pair, "") for pair in ALIGNED])
    assert run("train blank.tsv --init classic -o blank").status == 2


def test_no_links_can_be_said_on_purpose(run):
    sheet("in.tsv", [(ALIGNED[0], written(ALIGNED[0])), (ALIGNED[1], "none")])
    assert run("train in.tsv --init classic -o model").status == 0
    found = run("decode in.tsv --model model --format jsonl").out.splitlines()
    assert [bool(json.loads(line)["links"]) for line in found] == [True, False]


def test_a_worse_model_comes_with_a_warning(run):
    sheet("bad.tsv", [(ALIGNED[0], written(ALIGNED[0])), *((pair, "none") for pair in ALIGNED[1:])])
    command = "train bad.tsv -q --init classic --rate 0.5 -o model"
    assert "is worse than the one that it began from" in run(command, "--dev", ALIGNED_FILE).err
    assert "may be worse" in run(command).err
    assert run("train -q --init classic -o model", ALIGNED_FILE, "--dev", ALIGNED_FILE).err == ""


@pytest.mark.parametrize(
    "wrong",
    [
        {"records": "corpus.json"}, {"records": None}, {"records": [("a", "b")]}, {"dev": 3},
        {"init": 3}, {"links": "all"}, {"max_phrase": "3"}, {"max_phrase": 0}, {"pointer": "no"},
        {"retrain": True}, {"settings": {"epochs": 3}}, {"parser": 3}, {"encoder": 3},
        {"limits": 100}, {"jobs": "2"}, {"scheduler": 8786}, {"features": [3]},
        {"constraints": 3}, {"gaps": "no"}, {"remember": "no"},
    ],
    ids=str,
)  # fmt: skip
def test_a_wrong_argument_of_train_is_named(wrong):
    with pytest.raises(UsageError, match=next(iter(wrong))):
        train(**{"records": ALIGNED} | wrong)


@pytest.mark.parametrize(
    "wrong",
    [
        {"epochs": "3"}, {"epochs": 2.5}, {"rate": "1"}, {"rate": 0}, {"decay": 2}, {"seed": None},
        {"margin": float("nan")}, {"miss_cost": float("inf")}, {"vague": "no"}, {"only": None},
    ],
    ids=str,
)  # fmt: skip
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(UsageError, match=next(iter(wrong))):
        Settings(**wrong)


def test_the_last_dev_score_is_that_of_the_saved_model(run):
    sheet("odd.tsv", [(ALIGNED[0], "0-1 1-0"), (ALIGNED[1], written(ALIGNED[1]))])
    err = run("train odd.tsv --dev odd.tsv --init classic --epochs 1 -o model").err
    *_, epoch, finished = re.findall(r"dev F1 ([\d.]+)", err)
    found = Aligner.load("model").align_many(dev := list(read_records("odd.tsv")))
    scores = evaluate([record.sure for record in dev], [each.links for each in found])
    assert finished == f"{scores.f1:.1f}" != epoch
