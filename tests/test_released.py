"""What version 0.1.0 offered still works. Later versions may add names, flags and keys.

That version wrote everything in `released/`: a list of its surface, two models trained on
`gold.tsv`, and their results. Never write them again.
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
SURFACE = json.loads((FOLDER / "surface.json").read_text("utf-8"))
RESULTS = [json.loads(line) for line in (FOLDER / "result.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture
def run_beside_the_files(run):
    shutil.copytree(FOLDER, ".", dirs_exist_ok=True)
    return run


def keys_in(value, prefix=""):
    if isinstance(value, dict):
        return {
            key
            for name, inner in value.items()
            for key in {prefix + name} | keys_in(inner, f"{prefix}{name}.")
        }
    items = value if isinstance(value, list) else []
    return {key for item in items for key in keys_in(item, prefix)}


@pytest.mark.parametrize("name", SURFACE["names"])
def test_each_name_takes_the_calls_that_it_took(name):
    """A listed parameter starts with * if it is keyword-only, and ends with = if it is optional."""
    found = resolve_name(name)
    if SURFACE["names"][name] is None:
        return
    old = SURFACE["names"][name].split()
    signature = inspect.signature(found)
    signature.bind(**{each.strip("*="): None for each in old})
    signature.bind(**{each.strip("*"): None for each in old if not each.endswith("=")})
    positional = [each.strip("=") for each in old if not each.startswith("*")]
    assert list(signature.bind_partial(*positional).arguments) == positional


@pytest.mark.parametrize("entry", SURFACE["entry points"])
def test_each_entry_point_loads(entry):
    group, name = entry.split()
    assert callable(entry_points(group=group)[name].load())


@pytest.mark.parametrize("command", SURFACE["flags"])
def test_each_command_keeps_its_flags_and_their_choices(command, run):
    words = set(re.findall(r"[\w-]+", run(command, "--help").out))
    for flag, choices in SURFACE["flags"][command].items():
        assert {flag, *choices} <= words


@pytest.mark.parametrize("command", SURFACE["keys"])
def test_each_output_keeps_its_keys(command, run_beside_the_files):
    out = run_beside_the_files(command).out
    found = json.loads(f"[{','.join(out.splitlines())}]" if "format jsonl" in command else out)
    assert set(SURFACE["keys"][command]) <= keys_in(found)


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
    ("model", "results"), [("model", "result.jsonl"), ("scorer-model", "scorer-result.jsonl")]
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
