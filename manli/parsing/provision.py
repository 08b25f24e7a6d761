"""Finding the default spaCy pipeline, and fetching it once if it is nowhere."""

import importlib.util
import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from manli._util.cache import cache_folder, has_sha256
from manli.errors import ResourceError

PIPELINE = "en_core_web_sm"
_SERIES = "3.8"
RELEASE = "3.8.0"
_CONDA_PACKAGE = f"spacy-model-{PIPELINE}"
_CHECKSUMS = Path(__file__).with_name(f"{PIPELINE}-{RELEASE}.sha256")
"""What `sha256sum` prints for each of the release's files that spaCy reads."""
_FETCH_SECONDS = 900

_log = logging.getLogger("manli")


def fetch_parser() -> Path:
    """The folder of the default pipeline: the installed package, or else a copy in the cache."""
    if installed := _installed():
        return installed
    home = cache_folder() / f"{PIPELINE}-{_SERIES}"
    if is_default_pipeline(home):
        return home

    from filelock import FileLock

    try:
        home.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{home}.lock"):
            # Another process may have fetched it while we waited.
            if not is_default_pipeline(home):
                _fetch(home)
    except OSError as error:
        raise ResourceError(
            f"cannot write the parser to {home.parent} ({error.strerror or error}); "
            "set MANLI_CACHE to another folder"
        ) from error
    return home


def _installed() -> Path | None:
    spec = importlib.util.find_spec(PIPELINE)
    return _find_pipeline(Path(spec.origin).parent) if spec and spec.origin else None


def _find_pipeline(folder: Path) -> Path | None:
    found = sorted(folder.rglob(f"{PIPELINE}-{RELEASE}/config.cfg"))
    return found[-1].parent if found else None


def is_default_pipeline(folder: Path) -> bool:
    """Whether this is a whole, unchanged copy of the release that the models were trained with."""
    expected = (line.split() for line in _CHECKSUMS.read_text(encoding="ascii").splitlines())
    return all(has_sha256(folder / name, digest) for digest, name in expected)


def _commands(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Each way to put the pipeline somewhere under a folder, best first."""
    for tool in ("micromamba", "mamba", "conda"):
        if program := shutil.which(tool):
            # It lands in the cache of packages. conda installs it only beside a Python.
            options = ["--download-only", "--no-deps", "--yes", "--quiet"]
            source = ["--override-channels", "-c", "conda-forge", f"{_CONDA_PACKAGE}=={RELEASE}"]
            yield tool, [program, "create", *options, "-p", str(folder / "unused"), *source]
    download = [sys.executable, "-m", "spacy", "download", f"{PIPELINE}-{RELEASE}", "--direct"]
    yield "spaCy's downloader", [*download, "--no-deps", "--target", str(folder)]


def _run(command: list[str], folder: Path) -> str | None:
    """Run a command quietly. If it fails, say how."""
    # An empty cache of packages, so that damage in the user's own is not copied again.
    environment = os.environ | {"CONDA_PKGS_DIRS": str(folder / "packages")}
    try:
        done = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_FETCH_SECONDS,
            env=environment,
        )
    except subprocess.TimeoutExpired:
        return "timed out"
    except OSError as error:
        return f"did not start: {error.strerror}"
    _log.debug("%s: %s", command, done.stderr.decode(errors="replace"))
    return f"exited with status {done.returncode}" if done.returncode else None


def _fetch(home: Path) -> None:
    """Call with the lock held. The pipeline appears at ``home`` whole or not at all."""
    reason = "again, as its copy is damaged" if home.exists() else "once"
    _log.warning("fetching the parser %s (12 MB) into %s %s", PIPELINE, home.parent, reason)
    for leftover in home.parent.glob(f"{home.name}.partial-*"):
        shutil.rmtree(leftover, ignore_errors=True)
    # Named by process, since the downloader of a killed run may still be writing to its own.
    staging = home.with_name(f"{home.name}.partial-{os.getpid()}").absolute()
    failures = []
    for tool, command in _commands(staging):
        try:
            staging.mkdir(exist_ok=True)
            failure = _run(command, staging)
            pipeline = None if failure else _find_pipeline(staging)
            if pipeline and is_default_pipeline(pipeline):
                if home.exists():
                    home.rename(staging / "damaged")
                pipeline.rename(home)
                return
            delivered = "files with other checksums" if pipeline else "nothing"
            failures.append(f"{tool} {failure or f'delivered {delivered}'}")
        finally:
            shutil.rmtree(staging, ignore_errors=True)
    raise ResourceError(
        f"cannot fetch the parser ({'; '.join(failures)}); run `python -m spacy download "
        f"{PIPELINE}` or `conda install -c conda-forge {_CONDA_PACKAGE}`, "
        "or name a copy with --parser"
    )
