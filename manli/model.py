"""A model: weights by feature name, the settings they belong to, and its neural parts."""

import hashlib
import json
import math
import os
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from manli._util import arguments
from manli._util.files import check_folder, replace_folder
from manli.alignment import LinkKind
from manli.core.resources import Part
from manli.errors import ModelError, UsageError

FORMAT_VERSION = 1
MANIFEST = "model.json"
ENGLISH = ("classic", "precise", "broad", "spans", "deep", "deep-broad")
SHIPPED = (*ENGLISH, "multilingual")
GAPPED = "gapped:"
"""Starts the names of the features that only gapped phrases have."""
SHIPPED_FOLDER = Path(__file__).parent / "models"


@dataclass(frozen=True)
class Scoring:
    """One way to find candidates and score them."""

    features: tuple[str, ...] = ("classic",)
    proposers: tuple[str, ...] = ()
    constraints: tuple[str, ...] = ()
    max_phrase: int = 6
    weights: Mapping[str, float] = field(default_factory=dict, repr=False)
    calibration: Mapping[str, float] = field(default_factory=dict, repr=False)
    scorer: str | None = None
    """The plugin that gives each pair its link scores before any proposer or feature runs."""
    gaps: bool = False
    """Whether gapped phrases are candidates, unless the caller says otherwise."""
    language: str = "english"
    """Or "any", which uses no parser, dictionary or rule of one language."""

    def __post_init__(self) -> None:
        if self.scorer is None and "links" in self.features:
            object.__setattr__(self, "scorer", "network")


@dataclass(frozen=True)
class Model:
    scoring: Scoring = field(default_factory=Scoring)
    pointer_scoring: Scoring | None = None
    """Used instead of `scoring` when the pointer is on."""
    pointer_default: bool = False
    links: LinkKind = "sure"
    parts: Mapping[str, Part] = field(default_factory=dict, repr=False)
    about: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """The settings and resource versions that it was trained with."""

    @staticmethod
    def load(name_or_path: "str | os.PathLike[str] | Model") -> "Model":
        """A shipped model's name wins over a folder of that name; write ``./precise`` for that."""
        if isinstance(name_or_path, Model):
            return name_or_path
        arguments.path("model", name_or_path, "a model's name or folder")
        folder = SHIPPED_FOLDER / name_or_path if name_or_path in SHIPPED else Path(name_or_path)
        if folder.name == MANIFEST:
            folder = folder.parent
        if not folder.exists():
            raise ModelError(
                f"unknown model {str(name_or_path)!r}; choose from {', '.join(SHIPPED)}, "
                "or give the folder that manli-train wrote"
            )
        try:
            return _read(folder)
        except OSError as error:
            raise ModelError(
                f"{folder} is not a whole model: cannot read {error.filename} ({error.strerror})"
            ) from error
        except KeyError as error:
            raise ModelError(f"{folder / MANIFEST} is damaged: it lacks {error}") from error
        except (ValueError, TypeError, AttributeError, RecursionError, OverflowError) as error:
            raise ModelError(f"{folder / MANIFEST} is damaged: {error}") from error

    @property
    def is_neural(self) -> bool:
        """Whether aligning runs a network, unless the caller asks for one."""
        return bool(self.scoring.scorer or self.pointer_default)

    @property
    def is_english(self) -> bool:
        return self.scoring.language == "english"

    def scoring_for(self, pointer: bool | None) -> Scoring:
        """The scoring with the pointer, without it, or (None) the one that is the default."""
        if not (self.pointer_default if pointer is None else pointer):
            return self.scoring
        if not self.is_english:
            raise UsageError("the pointer knows only English, so this model has none")
        if self.pointer_scoring is None:
            raise UsageError(
                "this model has no weights for the pointer; use a shipped one, or train them with "
                "`manli-train SPAN_CORPUS --init MODEL --pointer -o NEW_MODEL`"
            )
        return self.pointer_scoring

    def save(
        self, path: str | os.PathLike[str], *, shared: Collection[str] | Mapping[str, str] = ()
    ) -> None:
        """Write a folder, which replaces an earlier model only once it is complete.

        The parts named in `shared` go beside the folder, where other models can use them too.
        A mapping also names each one's folder there.
        """
        arguments.path("path", path)
        beside = shared if isinstance(shared, Mapping) else {name: name for name in shared}
        check_destination(path)
        manifest = {
            "format": FORMAT_VERSION,
            "links": self.links,
            "about": self.about,
            "parts": {
                name: {
                    "folder": f"../{beside[name]}" if name in beside else name,
                    "sha256": {file: _digest(content) for file, content in sorted(part.items())},
                }
                for name, part in sorted(self.parts.items())
            },
            "pointer_default": self.pointer_default,
            "scoring": asdict(self.scoring),
            "pointer_scoring": self.pointer_scoring and asdict(self.pointer_scoring),
        }
        with replace_folder(path) as folder:
            for name, part in self.parts.items():
                home = Path(path).parent / beside[name] if name in beside else folder / name
                home.mkdir(exist_ok=True)
                for file, content in part.items():
                    (home / file).write_bytes(content)
            (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")


def with_gaps(scoring: Scoring, gaps: bool) -> Scoring:
    """Gaps on or off. A scoring that never learnt them takes a shipped model's weights for them."""
    weights = scoring.weights
    if (
        gaps
        and scoring.language == "english"
        and not any(name.startswith(GAPPED) for name in weights)
    ):
        lent = _manifest(SHIPPED_FOLDER / ("precise" if scoring.scorer else "classic"))["scoring"]
        weights = {**weights, **{k: v for k, v in lent["weights"].items() if k.startswith(GAPPED)}}
    return replace(scoring, gaps=gaps, weights=weights)


def check_destination(path: str | os.PathLike[str]) -> None:
    """Saving replaces the whole folder, so it must hold nothing but an earlier model."""
    check_folder(path)
    folder = Path(path)
    own = {MANIFEST, ".DS_Store"}
    try:
        for name, part in _manifest(folder)["parts"].items():
            own |= {name, *(f"{name}/{file}" for file in part["sha256"])}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        own.discard(MANIFEST)
    for entry in folder.rglob("*"):
        if (name := entry.relative_to(folder).as_posix()) not in own:
            raise UsageError(
                f"{folder} holds {name}, which is not part of a whole model and would be lost; "
                "choose a new folder"
            )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _manifest(folder: Path) -> Any:
    return json.loads((folder / MANIFEST).read_bytes())


def _read(folder: Path) -> Model:
    manifest = _manifest(folder)
    if manifest["format"] > FORMAT_VERSION:
        raise ModelError(
            f"{folder} has model format {manifest['format']}, and this manli reads up to "
            f"{FORMAT_VERSION}; upgrade manli"
        )
    parts: dict[str, dict[str, bytes]] = {}
    for name, part in manifest["parts"].items():
        parts[_plain_name(name)] = {}
        for file, digest in part["sha256"].items():
            path = folder / part["folder"] / _plain_name(file)
            parts[name][file] = path.read_bytes()
            if _digest(parts[name][file]) != digest:
                raise ModelError(f"{path} is damaged: its checksum is not the one in {MANIFEST}")
    if manifest["links"] not in ("sure", "possible"):
        raise ValueError("links must be sure or possible")
    pointer = manifest["pointer_scoring"]
    return Model(
        _scoring(manifest["scoring"]),
        _scoring(pointer) if pointer else None,
        bool(manifest["pointer_default"]),
        manifest["links"],
        parts,
        dict(manifest["about"]),
    )


def _plain_name(name: str) -> str:
    """Saving the model again writes to these names, which must not lead out of its folder."""
    if name in ("", "..") or Path(name).name != name:
        raise ValueError(f"{name!r} is not a plain file name")
    return name


def _scoring(fields: dict[str, Any]) -> Scoring:
    plugins = [fields[kind] for kind in ("features", "proposers", "constraints")]
    if not all(type(names) is list and all(type(n) is str for n in names) for names in plugins):
        raise ValueError("features, proposers and constraints must be lists of names")
    if type(fields["max_phrase"]) is not int or fields["max_phrase"] < 1:
        raise ValueError("max_phrase must be a whole number from 1 up")
    for name, value in (fields["weights"] | fields["calibration"]).items():
        if type(value) not in (int, float) or not math.isfinite(value):
            raise ValueError(f"the weight of {name!r} is not a number")
    features, proposers, constraints = map(tuple, plugins)
    return Scoring(
        features,
        proposers,
        constraints,
        fields["max_phrase"],
        fields["weights"],
        fields["calibration"],
        None if fields.get("scorer") is None else str(fields["scorer"]),
        bool(fields.get("gaps")),
        str(fields.get("language", Scoring.language)),
    )
