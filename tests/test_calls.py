"""What the Aligner makes of the arguments that people give it."""

from collections import namedtuple

import pandas as pd
import pytest

from manli import Aligner, Limits
from manli.errors import InputError, UsageError

TEXTS = "Ann left.", "Ann went away."
pytestmark = pytest.mark.usefixtures("quick_parser")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("model", None), ("constraints", 3), ("pointer", "no"), ("gaps", "no"), ("relations", "y"),
        ("decoder", None), ("solver", 5), ("parser", 5), ("encoder", 5), ("gpu", "cuda"),
        ("min_confidence", "0.5"), ("time_limit", "1"), ("limits", {}), ("seed", 1.5),
        ("features", [1]), ("proposers", None), ("weights", [1]), ("weights", {"INS": "1"}),
    ],
)  # fmt: skip
def test_load_names_a_wrong_argument(name, value):
    with pytest.raises(UsageError, match=name):
        Aligner.load(**{"model": "classic", name: value})


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("n must", lambda a: a.n_best(*TEXTS, "3")),
        ("require", lambda a: a.align(*TEXTS, require=None)),
        ("explain", lambda a: a.align(*TEXTS, explain="no")),
        ("link", lambda a: a.why_not(*TEXTS, "0-1")),
        ("alignment", lambda a: a.near_misses(TEXTS)),
        ("path", lambda a: a.write_lp(*TEXTS, None)),
        ("pairs", lambda a: a.align_many(None)),
        ("pairs", lambda a: a.align_many({"source": "Ann left.", "target": "Ann went."})),
        ("scheduler", lambda a: a.align_many([TEXTS], scheduler=8786)),
        ("span", lambda a: a.align(*TEXTS).project(0)),
        ("max_tokens", lambda a: Limits(max_tokens="9")),
    ],
)
def test_a_call_names_a_wrong_argument(classic, name, call):
    with pytest.raises(UsageError, match=name):
        call(classic)


def test_a_misspelt_weight_is_refused():
    with pytest.raises(UsageError, match="did you mean 'word: synonym'"):
        Aligner.load("classic", weights={"word: synonim": 1})
    # A feature that training left at zero is still a feature.
    Aligner.load("classic", weights={"SUB INTJ with SYM": 1, "gapped: idiom, gap size": 1})


def test_a_misspelt_weight_of_a_plugin_gets_a_warning(caplog):
    def area(candidates):
        return {"my area": candidates.areas}

    Aligner.load("classic", features=[area], weights={"my area": 1}).align(*TEXTS)
    assert not caplog.text
    Aligner.load("classic", features=[area], weights={"my aera": 1}).align(*TEXTS)
    assert "did you mean 'my area'" in caplog.text


def test_a_list_of_sentences_is_not_taken_for_tokens(classic):
    with pytest.raises(InputError, match="source is a list.*sentences"):
        classic.align(["Ann left.", "Bob stayed at home."], "Ann left.")
    for tokens in (["New York", "grew"], ["Acme Inc."], ["et al."]):
        assert classic.align(tokens, tokens).source.tokens == tuple(tokens)


def test_columns_are_found_in_frames_dicts_and_named_rows(classic):
    row = {"id": 7, "hypothesis": TEXTS[1], "premise": TEXTS[0], "label": "yes"}
    frame, named = pd.DataFrame([row]), namedtuple("Named", row)(**row)
    tables = frame, frame.to_dict("list"), frame.itertuples(), pd.DataFrame([TEXTS]), [row], [named]
    for table in tables:
        assert list(classic.align_many(table)) == [classic.align(*TEXTS)]
    with pytest.raises(InputError, match="which of"):
        list(classic.align_many([{"a": "x", "b": "y", "c": "z"}]))


def test_fifty_alignments_take_few_programs(classic, monkeypatch):
    from manli.solvers.ortools_solver import OrToolsSolver

    sizes, relax = [], OrToolsSolver.relax
    monkeypatch.setattr(OrToolsSolver, "relax", lambda *given: sizes.append(1) or relax(*given))
    source = "Acme purchased the startup for $40 million in 2019, the company said on Monday."
    found = classic.n_best(source, "The startup was bought by Acme in 2019.", 50)
    scores = [alignment.score for alignment in found]
    assert len({tuple(alignment.links) for alignment in found}) == 50
    assert all(one >= other - 1e-6 for one, other in zip(scores, scores[1:], strict=False))
    assert len(sizes) < 600


def test_file_names_given_as_a_pair_get_a_warning(run, tmp_path):
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text("Ann left.")
    assert "not the files" in run("decode --model classic --pair a.txt b.txt").err
    assert not run("decode --model classic --pair a.txt c.txt").err


def test_relations_label_each_aligned_phrase(classic, monkeypatch):
    def labeller(pair, phrases):
        return [f"{len(source)} to {len(target)}" for source, target in phrases]

    monkeypatch.setattr(classic, "_relations", labeller)
    found = classic.align(*TEXTS, require=[((1, 2), (1, 3))], forbid=[(2, 3)])
    assert [edit.relation for edit in found.edits] == ["1 to 1", "1 to 2", None, None]
