"""Files that are built once, and hashes that are remembered."""

import hashlib
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from manli._util import cache
from manli._util.cache import built_file, has_sha256
from manli.errors import ResourceError

DIGEST = hashlib.sha256(b"whole").hexdigest()


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("MANLI_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def reads(monkeypatch):
    """The files that are hashed."""
    seen, real = [], cache._sha256
    monkeypatch.setattr(cache, "_sha256", lambda path: seen.append(path) or real(path))
    return seen


@pytest.fixture
def file(tmp_path):
    (tmp_path / "network").write_bytes(b"whole")
    return tmp_path / "network"


def test_a_file_is_hashed_again_only_when_it_is_touched_or_after_a_day(monkeypatch, file, reads):
    monkeypatch.setattr(cache, "_SETTLED_SECONDS", -1)
    assert has_sha256(file, DIGEST) and has_sha256(file, DIGEST) and len(reads) == 1
    assert not has_sha256(file, DIGEST[::-1]) and len(reads) == 2
    (note,) = (cache.cache_folder() / "checked").iterdir()
    os.utime(note, (time.time() - 25 * 3600,) * 2)
    assert has_sha256(file, DIGEST) and len(reads) == 3

    before = file.stat()
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        file.write_bytes(b"wholE")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not has_sha256(file, DIGEST)


def test_a_file_that_was_just_written_is_not_trusted_by_its_times(monkeypatch, file, reads):
    monkeypatch.setattr(cache, "_SETTLED_SECONDS", 3600)
    assert has_sha256(file, DIGEST) and has_sha256(file, DIGEST) and len(reads) == 2


def test_many_callers_build_once_and_another_recipe_builds_anew():
    drafts = []

    def fetch(recipe):
        return built_file("a.onnx", recipe, lambda to: (drafts.append(to), to.write_text(recipe)))

    with ThreadPoolExecutor(4) as pool:
        (built,) = set(pool.map(fetch, ["one"] * 4))
    assert built.read_text() == "one" and [draft.suffix for draft in drafts] == [".onnx"]
    assert fetch("two").read_text() == "two" and built.read_text() == "one"


@pytest.mark.parametrize("damaged", ["*.onnx", "*.sha256"])
@pytest.mark.parametrize("content", [b"", b"wholE", b"\xff"])
def test_a_damaged_file_is_built_again(damaged, content, caplog):
    built = built_file("a.onnx", 1, lambda to: to.write_bytes(b"whole"))
    next(built.parent.glob(damaged)).write_bytes(content)
    assert built_file("a.onnx", 1, lambda to: to.write_bytes(b"again")).read_bytes() == b"again"
    assert "is damaged" in caplog.text


def test_a_failed_build_leaves_nothing_to_be_taken_for_the_file():
    def fail(to):
        to.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    with pytest.raises(ResourceError, match="No space left.*MANLI_CACHE"):
        built_file("a.onnx", 1, fail)
    assert {path.suffix for path in (cache.cache_folder() / "built").iterdir()} <= {".lock"}
