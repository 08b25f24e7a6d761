"""First use of the parser, with local stand-ins for conda and for spaCy's download site."""

import functools
import hashlib
import os
import subprocess
import sys
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from manli.errors import ResourceError
from manli.parsing import provision

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-in for conda is a script")

RELEASE = "en_core_web_sm-3.8.0"
FILES = {"config.cfg": "settings", "weights": "learned"}

CONDA = f"""#!{sys.executable}
import os, pathlib, sys, time
with open(__file__ + ".calls", "a") as calls:
    print(*sys.argv[1:], file=calls)
if "--download-only" not in sys.argv:
    sys.exit("Unable to determine python site-packages dir in target_prefix!")
folder = pathlib.Path(os.environ["CONDA_PKGS_DIRS"], "package", "site-packages", "{RELEASE}")
folder.mkdir(parents=True)
(folder / "config.cfg").write_text("settings")
time.sleep(0.5)
if pathlib.Path(__file__ + ".fail").exists():
    sys.exit(3)
damaged = pathlib.Path(__file__ + ".damage").exists()
(folder / "weights").write_text("leaned" if damaged else "learned")
"""


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    """An empty cache, an empty PATH, and an empty folder served as spaCy's download site."""
    served = tmp_path / "site"
    for folder in (served, tmp_path / "bin", tmp_path / "startup"):
        folder.mkdir()
    handler = functools.partial(SimpleHTTPRequestHandler, directory=served)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        # spaCy has no setting for these addresses, so its module is replaced as Python starts.
        (tmp_path / "startup" / "sitecustomize.py").write_text(
            "import sys, types\n"
            "sys.modules['torch'] = None\n"
            "sys.modules['spacy.about'] = types.SimpleNamespace(__version__='3.8.0', "
            f"__download_url__='{url}/files', __compatibility__='{url}/compatibility.json')\n"
        )
        monkeypatch.setenv("PYTHONPATH", str(tmp_path / "startup"), prepend=os.pathsep)
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
        monkeypatch.setenv("MANLI_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("PIP_NO_INDEX", "1")
        monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(provision, "_installed", lambda: None)
        sums = (
            f"{hashlib.sha256(text.encode()).hexdigest()}  {name}\n" for name, text in FILES.items()
        )
        (tmp_path / "sums").write_text("".join(sums))
        monkeypatch.setattr(provision, "_CHECKSUMS", tmp_path / "sums")
        yield served
        server.shutdown()


@pytest.fixture
def conda(tmp_path):
    program = tmp_path / "bin" / "micromamba"
    program.write_text(CONDA)
    program.chmod(0o755)
    return program


def calls(conda):
    return conda.with_suffix(".calls").read_text().splitlines()


def publish(site):
    (site / "files" / RELEASE).mkdir(parents=True)
    with zipfile.ZipFile(site / "files" / RELEASE / f"{RELEASE}-py3-none-any.whl", "w") as wheel:
        for name, text in FILES.items():
            wheel.writestr(f"en_core_web_sm/{RELEASE}/{name}", text)
        about = f"{RELEASE}.dist-info"
        wheel.writestr(
            f"{about}/METADATA", "Metadata-Version: 2.1\nName: en-core-web-sm\nVersion: 3.8.0\n"
        )
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{about}/RECORD", "")


def test_two_processes_at_once_fetch_once_with_one_notice(conda):
    script = (
        "from manli.parsing import provision; provision._installed = lambda: None;"
        f"import pathlib; provision._CHECKSUMS = pathlib.Path({str(provision._CHECKSUMS)!r});"
        "print((provision.fetch_parser() / 'weights').read_text())"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    both = [subprocess.Popen([sys.executable, "-c", script], **pipes) for _ in range(2)]
    outputs, notices = zip(*(process.communicate(timeout=60) for process in both), strict=True)
    assert outputs == ("learned\n",) * 2
    (notice,) = "".join(notices).splitlines()
    assert notice.startswith("fetching the parser en_core_web_sm")
    (call,) = calls(conda)
    assert "-c conda-forge" in call and "spacy-model-en_core_web_sm==3.8.0" in call


def test_a_whole_copy_is_kept_and_a_damaged_one_mends_itself(conda):
    weights = provision.fetch_parser() / "weights"
    provision.fetch_parser()
    assert len(calls(conda)) == 1
    weights.write_text("from")
    provision.fetch_parser()
    assert weights.read_text() == "learned"


@pytest.mark.parametrize("fault", [".fail", ".damage"])
def test_spacys_downloader_takes_over_from_a_conda_that_fails(conda, site, fault):
    conda.with_suffix(fault).touch()
    publish(site)
    home = provision.fetch_parser()
    assert (home / "weights").read_text() == "learned"
    assert [path for path in home.parent.iterdir() if path.is_dir()] == [home]


def test_with_no_route_the_error_gives_the_command(tmp_path, conda):
    conda.with_suffix(".damage").touch()
    with pytest.raises(
        ResourceError, match="other checksums.*python -m spacy download en_core_web_sm"
    ):
        provision.fetch_parser()
    assert not [path for path in (tmp_path / "cache").iterdir() if path.is_dir()]


def test_a_cache_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "cache").write_text("a file")
    with pytest.raises(ResourceError, match="set MANLI_CACHE"):
        provision.fetch_parser()
