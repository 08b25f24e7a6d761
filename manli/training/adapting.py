"""What a user asks of training: a new model, or one of ours adapted to their pairs."""

import os
from collections.abc import Iterable
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from manli.alignment import LinkKind
from manli.errors import ResourceError, UsageError, unknown_name
from manli.formats.records import Record
from manli.limits import Limits
from manli.model import Model, Scoring
from manli.parsing import Parser
from manli.pipeline import plugins
from manli.training.fitting import Fold, fit
from manli.training.settings import Settings

NETWORKS = ("scorer", "pointer")


def train(
    records: Iterable[Record],
    *,
    init: str | os.PathLike[str] | Model | None = None,
    dev: Iterable[Record] | None = None,
    links: LinkKind | None = None,
    constraints: str | Iterable[Any] | None = None,
    features: Iterable[Any] = (),
    proposers: Iterable[Any] = (),
    max_phrase: int | None = None,
    pointer: bool | None = None,
    retrain: str | None = None,
    settings: Settings | None = None,
    parser: str | os.PathLike[str] | None = None,
    encoder: str | os.PathLike[str] | None = None,
    limits: Limits | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> Model:
    """Train a model with the `classic` features, or adapt the model `init`.

    `constraints` replace the model's own; `features` and `proposers` add to its own. `pointer`
    says which of the model's two sets of weights to train, and makes that the default. `retrain`
    names a network to train first, "scorer" or "pointer", which needs torch.
    """
    model = (
        Model(Scoring(constraints=("modifier", "lineage"))) if init is None else Model.load(init)
    )
    pointer = retrain == "pointer" or (model.pointer_default if pointer is None else pointer)
    settings = settings or Settings.for_model(model, pointer)
    model = replace(model, links=links or model.links, pointer_default=pointer)
    if pointer and model.pointer_scoring is None:
        if retrain == "scorer":
            raise UsageError("train the scorer first, and the pointer in a second run")
        model, retrain = with_blank_pointer(model), "pointer"
    given = {"features": features, "proposers": proposers, "constraints": constraints}
    objects = {kind: plugins.as_list(some) for kind, some in given.items() if some is not None}
    scoring = _with_plugins(model.scoring_for(pointer), objects)
    scoring = replace(scoring, max_phrase=max_phrase or scoring.max_phrase)
    model = replace(model, pointer_scoring=scoring) if pointer else replace(model, scoring=scoring)
    reader, folder = Parser(parser, limits), os.fspath(encoder) if encoder else None
    folds = [Fold(records)]
    if retrain is not None:
        _check_retraining(retrain, model)
        from manli.training.networks import retrained

        model, folds = retrained(retrain, model, list(records), reader, folder, settings.seed)
    return fit(
        model,
        folds,
        settings,
        pointer=pointer,
        dev=[] if dev is None else [Fold(dev)],
        parser=reader,
        encoder=folder,
        jobs=jobs,
        scheduler=scheduler,
        objects=objects,
    )


def with_blank_pointer(model: Model) -> Model:
    """The pointer reads the link scorer, so a model that has none takes the default one."""
    own = model.scoring
    scoring = replace(
        own, features=(*own.features, "pointer"), proposers=(*own.proposers, "pointer")
    )
    parts = (
        model.parts if "scorer" in model.parts else {**Model.load("precise").parts, **model.parts}
    )
    return replace(model, pointer_scoring=scoring, parts=parts)


def _with_plugins(scoring: Scoring, objects: dict[str, list[Any]]) -> Scoring:
    names: dict[str, Any] = {}
    for kind, given in objects.items():
        kept = () if kind == "constraints" else getattr(scoring, kind)
        names[kind] = tuple(dict.fromkeys((*kept, *plugins.names_of(given))))
    return replace(scoring, **names)


def _check_retraining(network: str, model: Model) -> None:
    if network not in NETWORKS:
        raise unknown_name("network", network, NETWORKS)
    if "scorer" not in model.parts:
        raise UsageError("this model has no scorer to retrain; give --init precise or --init broad")
    if not (find_spec("torch") and find_spec("onnx")):
        raise ResourceError(f"training the {network} needs torch; install manli's `train` extra")
