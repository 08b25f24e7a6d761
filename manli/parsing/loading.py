"""Loading a spaCy pipeline, without the parts that alignment has no use for."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from manli.errors import ResourceError
from manli.parsing.analyser import Analyser, SpacyAnalyser
from manli.parsing.provision import PIPELINE, RELEASE, fetch_parser, is_default_pipeline

_UNUSED = ["ner", "senter"]


def load_analyser(name_or_path: str | None) -> Analyser:
    from manli.parsing.shortcut import fastest_analyser

    by_default = name_or_path in (None, PIPELINE)
    place = fetch_parser() if by_default else _inner_folder(str(name_or_path))
    is_released = is_default_pipeline(Path(place))

    def load() -> Any:
        with _torch_hidden():
            return load_pipeline(place)

    with _collector_paused():
        # A pipeline that the user has changed may have rules that the shortcut does not know.
        if not (by_default or is_released):
            return SpacyAnalyser(load_pipeline(place))
        return fastest_analyser(load, f"{PIPELINE}-{RELEASE}" if is_released else None)


def import_spacy() -> ModuleType:
    """spaCy, for work that needs no torch."""
    with _collector_paused(), _torch_hidden():
        import spacy

    return spacy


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


def load_pipeline(place: str | Path | None) -> Any:
    """A pipeline as spaCy runs it. None is the default one."""
    place = place or fetch_parser()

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
