"""Writing so that an existing file or folder is only ever replaced by a complete one."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from manli.errors import UsageError

PathLike = str | os.PathLike[str]


def is_stream(path: PathLike) -> bool:
    """Whether this is a device or a pipe, which can be written to but not replaced."""
    if os.path.abspath(path).startswith(("/dev/std", "/dev/fd/")):
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


@contextmanager
def replace_file(path: PathLike) -> Iterator[Path]:
    """Yield an empty file to write, which takes the place of `path` if the block succeeds."""
    if is_stream(path):
        yield Path(path)
        return
    final = Path(os.path.realpath(path))
    if final.is_dir() or os.fspath(path).endswith(("/", os.sep)):
        raise UsageError(f"cannot write {path}: it is a folder")
    if final.exists() and not os.access(final, os.W_OK):
        raise UsageError(f"cannot write {path}: it is read-only")
    draft = _beside(final)
    with _naming(path):
        draft.touch(exist_ok=False)
    try:
        if final.exists():
            shutil.copymode(final, draft)
        yield draft
        _sync(draft)
        os.replace(draft, final)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replace_folder(path: PathLike) -> Iterator[Path]:
    """Yield an empty folder to fill, which takes the place of `path` if the block succeeds."""
    check_folder(path)
    final = Path(os.path.realpath(path))
    draft, old = _beside(final), _beside(final)
    with _naming(path):
        draft.mkdir(parents=True)
    try:
        yield draft
        for file in filter(Path.is_file, draft.rglob("*")):
            _sync(file)
        try:
            if final.exists():
                final.rename(old)
            draft.rename(final)
        finally:
            if old.exists() and not final.exists():
                old.rename(final)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def check_folder(path: PathLike) -> None:
    """Refuse now what `replace_folder` would refuse, before any long work is done."""
    final = Path(os.path.realpath(path))
    if final.exists() and not final.is_dir():
        raise UsageError(f"cannot write the folder {path}: it is a file")
    parent = next(folder for folder in (*final.parents, final) if folder.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise UsageError(f"cannot write {path}: {parent} is not a folder that you may write in")


def check_not_input(output: PathLike, inputs: Iterable[PathLike | None]) -> None:
    """Refuse an output that is an input under any name, or a folder that holds one.

    The input ``-`` stands for the file, if any, that standard input comes from.
    """
    if not os.path.exists(output) or is_stream(output):
        return
    for name in filter(None, inputs):
        with suppress(OSError):
            found = os.fstat(0) if name == "-" else os.stat(name)
            if os.path.samestat(found, os.stat(output)):
                raise UsageError(f"the output {output} is also an input; choose another name")
            if name != "-" and Path(output).resolve() in Path(name).resolve().parents:
                raise UsageError(f"the output {output} holds the input {name}; choose another name")


def _beside(path: Path) -> Path:
    return path.parent / f".{path.name[:40]}.{secrets.token_hex(4)}.tmp"


def _sync(file: Path) -> None:
    # Some file systems report a full disk only now.
    with open(file, "ab") as stream:
        os.fsync(stream.fileno())


@contextmanager
def _naming(path: PathLike) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise UsageError(f"cannot write {path}: its folder does not exist") from None
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
