import os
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


@pytest.fixture(scope="session")
def corpora():
    folder = os.environ.get("MANLI_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set MANLI_DATA to the folder of corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def classic():
    from manli import Aligner

    return Aligner.load("classic")


@pytest.fixture(scope="session")
def precise():
    from manli import Aligner

    return Aligner.load("precise")
