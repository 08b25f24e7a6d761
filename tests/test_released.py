"""What each release offered still works. Later ones may add names, flags and keys.

Commit 93239f2 wrote the files at the top of `released/`, and each later release a folder in it: a
list of its surface, models trained on `gold.tsv`, and results. Never write them again.
"""

import inspect
import json
import re
import shutil
from importlib.metadata import entry_points
from pkgutil import resolve_name

import pytest
from samples import ROOT

from manli.formats import read_records

FOLDER = ROOT / "tests" / "released"
SECOND = FOLDER / "9f5c50d"
SURFACES = {
    each: json.loads((each / "surface.json").read_text("utf-8")) for each in (FOLDER, SECOND)
}
RESULTS = [json.loads(line) for line in (FOLDER / "result.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture
def run_beside_the_files(run):
    shutil.copytree(FOLDER, ".", dirs_exist_ok=True)
    return run


def each_of(part):
    """Each entry of this part of a surface, with the folder of its release."""
    cases = [(folder, name) for folder, surface in SURFACES.items() for name in surface[part]]
    return pytest.mark.parametrize(("release", "name"), cases, ids=lambda x: getattr(x, "name", x))


def keys_in(value, prefix=""):
    if isinstance(value, dict):
        return {
            key
            for name, inner in value.items()
            for key in {prefix + name} | keys_in(inner, f"{prefix}{name}.")
        }
    items = value if isinstance(value, list) else []
    return {key for item in items for key in keys_in(item, prefix)}


@each_of("names")
def test_each_name_takes_the_calls_that_it_took(release, name):
    """A listed parameter starts with * if it is keyword-only, and ends with = if it is optional."""
    found = resolve_name(name)
    if SURFACES[release]["names"][name] is None:
        return
    old = SURFACES[release]["names"][name].split()
    signature = inspect.signature(found)
    signature.bind(**{each.strip("*="): None for each in old})
    signature.bind(**{each.strip("*"): None for each in old if not each.endswith("=")})
    positional = [each.strip("=") for each in old if not each.startswith("*")]
    assert list(signature.bind_partial(*positional).arguments) == positional


@each_of("entry points")
def test_each_entry_point_loads(release, name):
    group, name = name.split()
    assert callable(entry_points(group=group)[name].load())


@each_of("flags")
def test_each_command_keeps_its_flags_and_their_choices(release, name, run):
    words = set(re.findall(r"[\w-]+", run(name, "--help").out))
    for flag, choices in SURFACES[release]["flags"][name].items():
        assert {flag, *choices} <= words


@each_of("keys")
def test_each_output_keeps_its_keys(release, name, run):
    shutil.copytree(release, ".", dirs_exist_ok=True)
    out = run(name).out
    found = json.loads(f"[{','.join(out.splitlines())}]" if "format jsonl" in name else out)
    assert set(SURFACES[release]["keys"][name]) <= keys_in(found)


@pytest.mark.parametrize("kind", ["jsonl", "json", "tsv", "csv", "pharaoh", "naacl", "msr"])
def test_old_results_open_whole(kind):
    path = FOLDER / f"result.{kind}"
    links_only = kind in ("pharaoh", "naacl")
    records = read_records(FOLDER / "gold.tsv", gold=path) if links_only else read_records(path)
    for record, result in zip(records, RESULTS, strict=True):
        assert sorted(map(list, record.sure)) == result["links"]
        assert list(record.source.tokens) == result["source_tokens"]
        assert list(record.target.tokens) == result["target_tokens"]


@pytest.mark.parametrize(
    ("model", "results"),
    [
        ("model", "result.jsonl"),
        ("scorer-model", "scorer-result.jsonl"),
        ("9f5c50d/model --gaps", "9f5c50d/result.jsonl"),
    ],
)
def test_an_old_model_gives_its_old_results(run_beside_the_files, model, results):
    """The second has a scorer of its own: a tiny network that reads every input of that version."""
    out = run_beside_the_files(f"decode gold.tsv --model {model} --format jsonl").out
    olds = map(json.loads, (FOLDER / results).read_text("utf-8").splitlines())
    for line, old in zip(out.splitlines(), olds, strict=True):
        new = json.loads(line)
        assert new["links"] == old["links"]
        for new_edit, old_edit in zip(new["edits"], old["edits"], strict=True):
            for key, value in old_edit.items():
                assert new_edit[key] == pytest.approx(value, abs=1e-3)


def test_old_verdicts_are_scored_as_they_were(run):
    old = json.loads((SECOND / "scores.json").read_text("utf-8"))
    assert old.items() <= json.loads(run("eval --json", SECOND / "checked.jsonl").out).items()


def test_an_old_diff_has_the_blocks_and_ranges_that_a_new_one_has(run):
    old = json.loads((SECOND / "diff.json").read_text("utf-8"))
    versions = SECOND / "terms-old.md", SECOND / "terms-new.md"
    new = json.loads(run("diff --model classic --format json", *versions).out)
    assert (new["source_text"], new["target_text"]) == (old["source_text"], old["target_text"])
    for mine, theirs in zip(new["blocks"], old["blocks"], strict=True):
        assert all(mine[key] == theirs[key] for key in ("moved", "source", "target", "changes"))
