"""Writing so that an existing file or folder is only ever replaced by a complete one."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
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
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    with _keeping(draft, path):
        _sync(draft)
        os.replace(draft, final)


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
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        raise
    with _keeping(draft, path, old):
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


def compression_of(path: PathLike) -> str | None:
    """The compression that the name's last extension stands for, as xopen calls it."""
    suffix = Path(path).suffix.lower()[1:]
    return suffix if suffix in ("gz", "bz2", "xz", "zst") else None


def uncompressed_name(path: PathLike) -> Path:
    return Path(path).with_suffix("") if compression_of(path) else Path(path)


def free_name(path: PathLike, word: str) -> Path:
    """An unused name beside `path` that opens as it does: ``a.WORD.csv.gz`` for ``a.csv.gz``."""
    plain = uncompressed_name(path)
    extensions = Path(path).name.removeprefix(plain.stem)
    names = (
        plain.with_name(f"{plain.stem}.{word}{n if n > 1 else ''}{extensions}") for n in count(1)
    )
    return next(name for name in names if not os.path.lexists(name))


@contextmanager
def _keeping(draft: Path, path: PathLike, old: Path | None = None) -> Iterator[None]:
    """If the finished draft cannot take the place of `path`, keep it and say where."""
    try:
        yield
    except BaseException as error:
        if not draft.exists():
            raise
        with suppress(OSError):
            draft = draft.rename(free_name(path, "finished"))
        note = f"the finished work is kept in {draft}"
        if old and old.exists():
            note += f", and what was there before in {old}"
        if isinstance(error, OSError):
            raise UsageError(f"cannot write {path}: {error.strerror or error}; {note}") from error
        error.add_note(note)
        raise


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
