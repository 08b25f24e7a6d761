"""What a user asks of training: a new model, or one of ours adapted to their pairs."""

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from typing import Any

from manli._util import arguments
from manli.aligner import Aligner
from manli.alignment import LinkKind
from manli.errors import InputError, ResourceError, UsageError
from manli.formats.records import Record
from manli.limits import Limits
from manli.model import Model, Scoring, with_gaps
from manli.parallel.cores import count_jobs
from manli.pipeline import plugins
from manli.pipeline.languages import parser_for
from manli.training.assessing import report_finished
from manli.training.fitting import Fold, fit
from manli.training.settings import Settings

NETWORKS = ("scorer", "pointer")

_log = logging.getLogger("manli")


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
    gaps: bool | None = None,
    pointer: bool | None = None,
    remember: bool = True,
    retrain: str | None = None,
    settings: Settings | None = None,
    parser: str | os.PathLike[str] | None = None,
    encoder: str | os.PathLike[str] | None = None,
    languages: str | Sequence[str] | None = None,
    limits: Limits | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> Model:
    """Train a model with the `classic` features, or adapt the model `init`.

    `constraints` replace the model's own; `features` and `proposers` add to its own. `pointer`
    says which of the model's two sets of weights to train, and makes that the default. `retrain`
    names a network to train first, "scorer" or "pointer", which needs torch. When adapting, the
    model is made to `remember` the links that its weights still get wrong. `languages` name
    the tokenizers that cut the strings of a multilingual model.
    """
    _check_arguments(
        links=links, max_phrase=max_phrase, gaps=gaps, pointer=pointer, remember=remember,
        retrain=retrain, settings=settings, parser=parser, encoder=encoder, limits=limits,
        jobs=jobs, scheduler=scheduler,
    )  # fmt: skip
    if init is None:
        model = Model(Scoring(constraints=("modifier", "lineage")))
    elif isinstance(init, Model):
        model = init
    else:
        model = Model.load(arguments.path("init", init, "a model, or its name or folder"))
    records = _with_links("records", records, "training")
    dev = None if dev is None else _with_links("dev", dev, "development")
    pointer = retrain == "pointer" or (model.pointer_default if pointer is None else pointer)
    settings = settings or Settings.for_model(model, pointer)
    model = replace(model, links=links or model.links, pointer_default=pointer)
    if pointer and model.pointer_scoring is None and model.is_english:
        if retrain == "scorer":
            raise UsageError("train the scorer first, and the pointer in a second run")
        model, retrain = with_blank_pointer(model), "pointer"
    given = {"features": features, "proposers": proposers, "constraints": constraints}
    objects = {
        kind: plugins.as_list(some, kind) for kind, some in given.items() if some is not None
    }
    own = model.scoring_for(pointer)
    scoring = replace(_with_plugins(own, objects), max_phrase=int(max_phrase or own.max_phrase))
    scoring = with_gaps(scoring, own.gaps if gaps is None else bool(gaps))
    if retrain or (scoring.features, scoring.proposers) != (own.features, own.proposers):
        # New evidence starts with no weight, and small steps would leave it with none.
        settings = replace(settings, pairs_for_full_rate=0)
    model = replace(model, pointer_scoring=scoring) if pointer else replace(model, scoring=scoring)
    folder = os.fspath(encoder) if encoder else None
    reading: dict[str, Any] = {"languages": languages, "encoder": folder, "limits": limits}
    reading["parser"] = None if parser is None else os.fspath(parser)
    reader = parser_for(model, **reading)
    folds = [Fold(records)]
    if retrain is not None:
        _check_retraining(retrain, model)
        from manli.training.networks import retrained

        model, folds = retrained(retrain, model, records, reader, folder, settings.seed)
    model = fit(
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
        remember=remember and init is not None and not settings.vague,
    )
    if dev and _log.isEnabledFor(logging.INFO):
        options: dict[str, Any] = {**reading, **objects}
        aligner = Aligner.load(model, **options)
        report_finished(aligner, dev, jobs=jobs, scheduler=scheduler)
    return model


_CHECKS: dict[str, Callable[[str, Any], object]] = {
    "links": partial(arguments.one_of, choices=("sure", "possible")),
    "max_phrase": partial(arguments.whole_number, least=1),
    "gaps": arguments.flag,
    "pointer": arguments.flag,
    "remember": arguments.flag,
    "retrain": partial(arguments.one_of, choices=NETWORKS),
    "settings": partial(arguments.instance, kind=Settings),
    "parser": partial(arguments.path, takes="a spaCy pipeline or folder"),
    "encoder": partial(arguments.path, takes="a folder"),
    "limits": partial(arguments.instance, kind=Limits),
    "jobs": lambda _, jobs: count_jobs(jobs),
    "scheduler": partial(arguments.instance, kind=str, takes="an address, tcp://HOST:PORT"),
}


def _check_arguments(**given: Any) -> None:
    for name, value in given.items():
        if value is not None:
            _CHECKS[name](name, value)


def _with_links(argument: str, records: Iterable[Record], purpose: str) -> list[Record]:
    """Without the rows whose links are still blank. They do not say that nothing aligns."""
    takes = "pairs with links, as from manli.formats.read_records"
    given = list(arguments.iterable(argument, records, takes))
    for record in given:
        arguments.instance(f"each of {argument}", record, Record, "a manli.formats.Record")
    kept = [record for record in given if record.sure is not None or not record.links_blank]
    if given and not kept:
        raise InputError(f"the links of all {len(given):,} {purpose} pairs are blank")
    if blank := len(given) - len(kept):
        _log.warning(
            "skipped %s of %s %s pairs, whose links are blank; write `none` where nothing aligns",
            *(f"{blank:,}", f"{len(given):,}", purpose),
        )
    return kept


def with_blank_pointer(model: Model) -> Model:
    """The pointer reads the link scorer, so a model that has none takes the default one."""
    own = model.scoring
    scoring = replace(
        own, features=(*own.features, "pointer"), proposers=(*own.proposers, "pointer")
    )
    parts = model.parts
    if "scorer" not in parts:
        parts = {**parts, "scorer": Model.load("precise").parts["scorer"]}
    return replace(model, pointer_scoring=scoring, parts=parts)


def _with_plugins(scoring: Scoring, objects: dict[str, list[Any]]) -> Scoring:
    names: dict[str, Any] = {}
    for kind, given in objects.items():
        kept = () if kind == "constraints" else getattr(scoring, kind)
        names[kind] = tuple(dict.fromkeys((*kept, *plugins.names_of(given))))
    return replace(scoring, **names)


def _check_retraining(network: str, model: Model) -> None:
    if network == "scorer" and not model.scoring.scorer:
        raise UsageError("this model has no scorer to retrain; give --init precise or --init broad")
    if not (find_spec("torch") and find_spec("onnx")):
        raise ResourceError(f"training the {network} needs torch; install manli's `train` extra")
