"""The user's cache: files that are built once, and checked without being read on every run."""

import hashlib
import logging
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from manli._util.files import PathLike
from manli.errors import ResourceError

_SETTLED_SECONDS = 2
"""A file's times may be this coarse, so a younger file could change and keep them."""
_TRUSTED_SECONDS = 24 * 3600
"""A failing disk changes bytes and not times, so a file is read again after this long."""

_log = logging.getLogger("manli")


def cache_folder() -> Path:
    """``$MANLI_CACHE``, or else ``manli`` in the user's cache folder."""
    if chosen := os.environ.get("MANLI_CACHE"):
        return Path(chosen).expanduser()
    base = os.environ.get("LOCALAPPDATA" if os.name == "nt" else "XDG_CACHE_HOME")
    return (Path(base) if base else Path.home() / ".cache") / "manli"


def has_sha256(path: PathLike, digest: str) -> bool:
    """Whether the file is there with this hash. One that passed is trusted while untouched."""
    try:
        status = os.stat(path)
        state = str((digest, status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns))
        note = cache_folder() / "checked" / _short_hash(os.path.realpath(path))
        with suppress(OSError):
            is_recent = 0 <= time.time() - note.stat().st_mtime < _TRUSTED_SECONDS
            if is_recent and note.read_bytes() == state.encode():
                return True
        is_settled = time.time() - max(status.st_mtime, status.st_ctime) > _SETTLED_SECONDS
        if _sha256(path) != digest:
            return False
    except OSError:
        return False
    if is_settled:
        with suppress(OSError):  # A cache that is read-only costs only time.
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_bytes(state.encode())
    return True


def built_file(name: str, recipe: object, build: Callable[[Path], object]) -> Path:
    """A file in the cache, which `build` writes if it is missing or damaged.

    The `repr` of `recipe` must cover all that the content depends on, such as hashes and versions.
    `build` gets a path with the suffix of `name`, in an empty folder that it may use for other
    files too. One process builds, while the others wait.
    """
    stem, suffix = os.path.splitext(name)
    file = cache_folder() / "built" / f"{stem}-{_short_hash(repr(recipe))}{suffix}"
    if _is_whole(file):
        return file

    from filelock import FileLock

    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{file}.lock"):
            if not _is_whole(file):
                _build(file, build)
    except OSError as error:
        raise ResourceError(
            f"cannot write {name} to {file.parent} ({error.strerror or error}); "
            "set MANLI_CACHE to another folder"
        ) from error
    return file


def _is_whole(file: Path) -> bool:
    try:
        return has_sha256(file, _hash_file(file).read_text("ascii", "replace"))
    except OSError:
        return False


def _build(file: Path, build: Callable[[Path], object]) -> None:
    if file.exists():
        _log.warning("%s is damaged; building it again", file)
    staging = file.with_name(f"{file.name}.partial")
    shutil.rmtree(staging, ignore_errors=True)  # What a killed run left.
    staging.mkdir()
    try:
        draft = staging / file.name
        build(draft)
        _hash_file(file).write_text(_sha256(draft), "ascii")
        os.replace(draft, file)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _hash_file(file: Path) -> Path:
    return file.with_name(f"{file.name}.sha256")


def _sha256(path: PathLike) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _short_hash(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
