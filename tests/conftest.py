import os
from collections import namedtuple
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("MANLI_HIDE_TORCH", "1")

settings.register_profile(
    "quick",
    max_examples=50,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")

Outcome = namedtuple("Outcome", "status out err")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share their fixtures, so they stay in one worker. So do all with a browser."""
    for item in items:
        group = "pages" if item.path.parent.name == "pages" else item.path.stem
        if group != "test_corpora":
            item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("MANLI_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set MANLI_DATA to the folder of corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def load():
    from manli import Aligner

    return cache(Aligner.load)


@pytest.fixture(scope="session")
def classic(load):
    return load("classic")


@pytest.fixture(scope="session")
def precise(load):
    return load("precise")


@pytest.fixture(scope="session")
def load_analyser_once():
    from manli.parsing.loading import load_analyser

    return cache(load_analyser)


@pytest.fixture
def quick_parser(monkeypatch, load_analyser_once):
    """Loading spaCy's pipeline anew for each Parser would take most of a test's time."""
    monkeypatch.setattr("manli.parsing.parser.load_analyser", load_analyser_once)


@pytest.fixture
def run(capsys, monkeypatch, tmp_path, quick_parser):
    """Run a command in this process and in an empty folder."""
    from manli.cli import main

    monkeypatch.chdir(tmp_path)

    def run(command, *more):
        return Outcome(main([*command.split(), *map(str, more)]), *capsys.readouterr())

    return run
