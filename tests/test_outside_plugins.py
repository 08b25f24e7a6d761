"""Each kind of plugin is one file and one registration, in a package that is not ours."""

import json

import pytest

from manli import Aligner
from manli.model import Model, Scoring

MODULE = """
import numpy as np
from manli.constraints import Row
from manli.solvers import Solution
from scipy.optimize import milp

class Ends:
    def __call__(self, pair):
        return [(0, 2, 0, 2)]
    def gapped(self, pair):
        return [([(0, 1), (2, 3)], [(0, 2)])]

def area(candidates):
    return {"area": candidates.areas ** 2}

def first_unlinked(candidates):
    yield Row("the first word stays out", [0], -1, -1)

class Counting:
    calls = 0
    def solve(self, program, seconds):
        Counting.calls += 1
        rows = program.matrix, program.lower, program.upper
        return Solution("optimal", milp(-program.objective, integrality=1, constraints=rows).x)

class Mirror:
    batches = []
    def link_logits(self, pairs):
        self.batches.append(len(pairs))
        return [np.array([10 * np.eye(*pair.shape)[::-1] - 5] * 2) for pair in pairs]
"""
REGISTERED = {
    "proposers": "Ends",
    "features": "area",
    "constraints": "first_unlinked",
    "solvers": "Counting",
    "scorers": "Mirror",
}


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch, quick_parser):
    (tmp_path / "outside.py").write_text(MODULE)
    (about := tmp_path / "outside-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: outside\nVersion: 1\n")
    entries = (f"[manli.{kind}]\nmine = outside:{name}\n" for kind, name in REGISTERED.items())
    (about / "entry_points.txt").write_text("".join(entries))
    monkeypatch.syspath_prepend(tmp_path)


def test_a_saved_model_and_a_command_use_them_by_name(run):
    Model(Scoring(("mine",), ("mine",), (), 1, {"area": 1.0})).save("model")

    def edits(options=""):
        out = run(f"decode --model model --format jsonl {options} --pair", "a b c", "x y").out
        return [edit for edit in json.loads(out)["edits"] if edit["type"] == "SUB"]

    assert [(edit["source"], edit["target"]) for edit in edits()] == [([0, 2], [0, 2])]
    assert [edit["source"] for edit in edits("--constraints mine")] == [[1, 2], [2, 3]]
    assert edits("--solver mine") == edits()
    assert __import__("outside").Counting.calls == 1


def test_a_proposer_offers_gapped_phrases_only_when_gaps_are_on():
    model = Model(Scoring(("mine",), ("mine",), (), 1, {"area": 1.0}))
    for gaps in (True, False):
        found = Aligner.load(model, gaps=gaps).align("a b c", "x y", forbid=[((1, 2), (0, 2))])
        assert any(e.is_gapped for e in found.edits) == gaps


def test_a_scorer_gets_a_batch():
    scoring = Scoring(("links",), max_phrase=1, weights={"scorer:sure_logit": 1.0}, scorer="mine")
    found = list(Aligner.load(Model(scoring)).align_many([("a b", "x y")] * 7 + [("", "x")]))
    assert found[6].links == [(0, 1), (1, 0)] and found[7].links == []
    assert max(__import__("outside").Mirror.batches) > 1
