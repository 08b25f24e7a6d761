"""Finding the default spaCy pipeline, and fetching it once if it is nowhere."""

import hashlib
import importlib.util
import json
import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from manli.errors import ResourceError

PIPELINE = "en_core_web_sm"
_SERIES = "3.8"
_CONDA_PACKAGE = f"spacy-model-{PIPELINE}"
_CHECKSUMS = "checksums.json"
_FETCH_SECONDS = 900

_log = logging.getLogger("manli")


def cache_folder() -> Path:
    """``$MANLI_CACHE``, or else ``manli`` in the user's cache folder."""
    if chosen := os.environ.get("MANLI_CACHE"):
        return Path(chosen).expanduser()
    base = os.environ.get("LOCALAPPDATA" if os.name == "nt" else "XDG_CACHE_HOME")
    return (Path(base) if base else Path.home() / ".cache") / "manli"


def fetch_parser() -> Path:
    """The folder of the default pipeline: the installed package, or else a copy in the cache."""
    if installed := _installed():
        return installed
    home = cache_folder() / f"{PIPELINE}-{_SERIES}"
    if _is_whole(home):
        return home

    from filelock import FileLock

    try:
        home.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{home}.lock"):
            # Another process may have fetched it while we waited.
            if not _is_whole(home):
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
    found = sorted(folder.rglob(f"{PIPELINE}-{_SERIES}.*/config.cfg"))
    return found[-1].parent if found else None


def _checksums(folder: Path) -> dict[str, str]:
    return {
        path.relative_to(folder).as_posix(): hashlib.sha1(
            path.read_bytes(), usedforsecurity=False
        ).hexdigest()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.name != _CHECKSUMS
    }


def _is_whole(home: Path) -> bool:
    try:
        return json.loads((home / _CHECKSUMS).read_bytes()).items() <= _checksums(home).items()
    except (OSError, ValueError, AttributeError):
        return False


def _commands(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Each way to put the pipeline somewhere under a folder, best first."""
    for tool in ("micromamba", "mamba", "conda"):
        if program := shutil.which(tool):
            options = ["--yes", "--quiet", "--no-deps", "--override-channels", "-c", "conda-forge"]
            yield (
                tool,
                [program, "create", *options, "-p", str(folder), f"{_CONDA_PACKAGE}={_SERIES}"],
            )
    download = [sys.executable, "-m", "spacy", "download", PIPELINE]
    yield "spaCy's downloader", [*download, "--no-deps", "--target", str(folder)]


def _run(command: list[str]) -> str | None:
    """Run a command quietly. If it fails, say how."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_FETCH_SECONDS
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
    for tool, command in _commands(staging / "download"):
        try:
            staging.mkdir(exist_ok=True)
            failure = _run(command)
            if not failure and (pipeline := _find_pipeline(staging)):
                # A copy, because conda links files to its own cache, which damage would reach.
                whole = shutil.copytree(pipeline, staging / "whole")
                (whole / _CHECKSUMS).write_text(json.dumps(_checksums(whole)))
                if home.exists():
                    home.rename(staging / "damaged")
                whole.rename(home)
                return
            failures.append(f"{tool} {failure or 'did not deliver it'}")
        finally:
            shutil.rmtree(staging, ignore_errors=True)
    raise ResourceError(
        f"cannot fetch the parser ({'; '.join(failures)}); run `python -m spacy download "
        f"{PIPELINE}` or `conda install -c conda-forge {_CONDA_PACKAGE}`, "
        "or name a copy with --parser"
    )
