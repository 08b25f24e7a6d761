"""The script that rebuilds the shipped models, from end to end at a small size."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from samples import PAIRS, ROOT
from small_problems import assert_whole

from manli import Aligner
from manli.model import ENGLISH, Model

pytestmark = pytest.mark.torch
WORDNET = Path(os.environ.get("MANLI_WORDNET", "/usr/share/wordnet"))


def recipe_of(model):
    scorings = [
        (own.features, own.proposers, own.constraints, own.max_phrase, own.gaps)
        for own in (model.scoring, model.pointer_scoring)
    ]
    files = {name: sorted(part) for name, part in model.parts.items()}
    return scorings, files, model.links, model.pointer_default, model.parts["scorer"]["scorer.json"]


def test_a_trial_builds_models_like_the_shipped_ones(corpora, classic, tmp_path):
    pytest.importorskip("torch")
    if not WORDNET.is_dir():
        pytest.skip("set MANLI_WORDNET to WordNet 3.0's dict folder")
    options = {"data": corpora, "wordnet": WORDNET, "work": "work", "output": "out", "pairs": 32}
    command = [sys.executable, ROOT / "scripts/build_models.py"]
    subprocess.run(
        [*command, *(f"--{k}={v}" for k, v in options.items())], cwd=tmp_path, check=True
    )
    for name in ENGLISH:
        built = Model.load(tmp_path / "out" / name)
        assert recipe_of(built) == recipe_of(Model.load(name))
        assert_whole(Aligner.load(built, pointer=True).align(*classic.parser.parse_many(PAIRS[0])))
