"""Loading a spaCy pipeline, without the parts that alignment has no use for."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from manli.errors import ResourceError
from manli.parsing.engine import Engine
from manli.parsing.provision import PIPELINE, fetch_parser

_UNUSED = ["ner", "senter"]
_SHORTCUT_VERSION = "3.8.0"


def load_engine(name_or_path: str | None) -> Engine:
    with _collector_paused():
        if name_or_path not in (None, PIPELINE):
            return Engine(load_pipeline(name_or_path))
        with _torch_hidden():
            nlp = load_pipeline(name_or_path)
        if nlp.meta["version"] != _SHORTCUT_VERSION:
            return Engine(nlp)

        from manli.parsing.shortcut import ShortcutEngine

        return ShortcutEngine(nlp)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Loading makes many objects and little garbage, so collecting meanwhile only slows it."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@contextmanager
def _torch_hidden() -> Iterator[None]:
    """spaCy imports torch if it can, at a cost of seconds, though the default pipeline needs none.

    Only on request, since it leaves this process unable to load a transformer pipeline.
    """
    hide = os.environ.get("MANLI_HIDE_TORCH") == "1" and "torch" not in sys.modules
    if hide:
        sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        if hide:
            del sys.modules["torch"]


def load_pipeline(name_or_path: str | None) -> Any:
    place = fetch_parser() if name_or_path in (None, PIPELINE) else _inner_folder(str(name_or_path))

    import spacy

    try:
        nlp = spacy.load(place, exclude=_UNUSED)
    except Exception as error:  # A damaged folder raises whatever its first bad file does.
        known = Path(place).exists() or spacy.util.is_package(str(place))
        cause = " ".join(str(error).split())[:200] if known else "no such package or folder"
        raise ResourceError(f"cannot load the parser {str(place)!r}: {cause}") from error
    assigned = {field for name in nlp.pipe_names for field in nlp.get_pipe_meta(name).assigns}
    if not {"token.tag", "token.dep"} <= assigned:
        raise ResourceError(f"the spaCy pipeline {str(place)!r} lacks a tagger or a parser")
    return nlp


def _inner_folder(name_or_path: str) -> str | Path:
    """An unpacked package holds its pipeline one level down."""
    folder = Path(name_or_path)
    if folder.is_dir() and not (folder / "config.cfg").exists():
        inner = list(folder.glob("*/config.cfg"))
        if len(inner) == 1:
            return inner[0].parent
    return name_or_path
