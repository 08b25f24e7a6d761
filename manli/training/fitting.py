"""From aligned records to a trained model."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import manli
from manli.core.resources import Part, Resources
from manli.errors import InputError
from manli.features import wordnet
from manli.formats.records import Record
from manli.model import Model, Scoring
from manli.parallel import ordered_map
from manli.parsing import Parser
from manli.pipeline import Pipeline
from manli.pipeline.languages import parser_for
from manli.text import Text
from manli.training.assessing import assess, calibrate, summary, warn_if_far, warn_if_worse
from manli.training.examples import Example, make_example, naming, pair_of
from manli.training.perceptron import perceptron
from manli.training.remembering import learn_corrections, with_corrections
from manli.training.settings import Settings

_log = logging.getLogger("manli")
_LEAST_PAIRS_TO_CALIBRATE = 100


@dataclass(frozen=True)
class Fold:
    """Records with the parts to use for them, such as a scorer that has not seen them."""

    records: Iterable[Record]
    parts: Mapping[str, Part] = field(default_factory=dict)


@dataclass(frozen=True)
class _Featuriser:
    """Travels to each worker, and builds its pipeline there."""

    scoring: Scoring
    resources: Resources
    objects: Mapping[str, Any]
    parser: Parser

    @cached_property
    def pipeline(self) -> Pipeline:
        return Pipeline.build(self.scoring, self.resources, **self.objects)

    def __reduce__(self) -> tuple[Any, ...]:
        resources = replace(self.resources, _built={})
        return type(self), (self.scoring, resources, self.objects, self.parser)

    def examples(self, records: list[Record]) -> list[Example]:
        return [self._example(record) for record in records]

    def _example(self, record: Record) -> Example:
        with naming(record):
            pair = pair_of(record, self.parser)
            return make_example(self.pipeline, pair, record.links(self.resources.links))


def fit(
    model: Model,
    folds: Iterable[Fold],
    settings: Settings | None = None,
    *,
    pointer: bool = False,
    dev: Iterable[Fold] = (),
    parser: Parser | None = None,
    encoder: str | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    objects: Mapping[str, Any] | None = None,
    remember: bool = False,
) -> Model:
    """Train the model's scoring, or its pointer scoring, on from the weights that it has.

    Confidences are calibrated on `dev` if that is large enough, and else on the training pairs.
    `objects` are the plugins that have no name to look up, as `Pipeline.build` takes them.
    With `remember`, the links that the weights still get wrong become corrections.
    """
    settings, parser = settings or Settings(), parser or parser_for(model, encoder=encoder)
    scoring = model.scoring_for(pointer)
    parsed_here = False
    places: list[str] = []

    def examples_of(some: Iterable[Fold]) -> Iterator[Example]:
        nonlocal parsed_here
        for fold in some:
            records = list(fold.records)
            places.extend(record.place or f"pair {record.id}" for record in records)
            parsed_here |= not all(isinstance(record.source, Text) for record in records)
            resources = Resources({**model.parts, **fold.parts}, model.links, encoder)
            maker = _Featuriser(scoring, resources, objects or {}, parser)
            _log.info("computing the features of %s pairs", f"{len(records):,}")
            yield from ordered_map(
                _Featuriser.examples, maker, records, jobs=jobs, scheduler=scheduler
            )

    examples, held_out = list(examples_of(folds)), list(examples_of(dev))
    if not any(example.gold.any() for example in examples):
        raise InputError("the training pairs have no links to learn from")
    replaced = [places[k] for k, example in enumerate(examples) if not example.is_expressible]
    _log.info(
        "%d of %d gold alignments (%.1f%%) cannot be expressed by the candidates and constraints; "
        "training uses the closest valid ones",
        *(len(replaced), len(examples), 100 * len(replaced) / len(examples)),
    )
    if replaced and remember:
        _log.info("the first is at %s; see --max-phrase, --gaps and --constraints", replaced[0])
    if held_out and scoring.weights:
        _log.info("before training: %s", summary(assess(held_out, scoring.weights)))
    weights = scoring.weights
    epochs = perceptron(
        examples, weights, settings.for_pairs(len(examples)), jobs=jobs, scheduler=scheduler
    )
    for number, (weights, mistakes) in enumerate(epochs, 1):
        scores = f", {summary(assess(held_out, weights))}" if held_out else ""
        _log.info("epoch %d of %d: %d updates%s", number, settings.epochs, mistakes, scores)
    weights = {name: rounded for name, value in weights.items() if (rounded := round(value, 5))}
    trained = replace(scoring, weights=weights)
    if len(held_out) >= _LEAST_PAIRS_TO_CALIBRATE:
        trained = replace(trained, calibration=calibrate(held_out, weights))
    elif len(examples) + len(held_out) >= _LEAST_PAIRS_TO_CALIBRATE or not scoring.calibration:
        trained = replace(trained, calibration=calibrate([*examples, *held_out], weights))
    if scoring.weights and not held_out and not settings.vague:
        warn_if_far(examples, scoring.weights, weights)
    judged = held_out or examples
    if remember and (learnt := learn_corrections(examples, weights)).added:
        _log.info("remembered %s corrections", f"{len(learnt.added):,}")
        model, trained, corrections = learnt.added_to(model, trained)
        judged = [with_corrections(example, corrections) for example in judged]
    if scoring.weights:
        warn_if_worse(judged, scoring.weights, trained.weights, "dev" if held_out else "training")
    account = {**asdict(settings), "pairs": len(examples), "gold_replaced": len(replaced)}
    about = {
        **model.about,
        "manli": manli.__version__,
        **({"wordnet": wordnet.VERSION} if model.is_english else {}),
        "parser": parser.version if parsed_here else model.about.get("parser", "given parses"),
        "pointer_training" if pointer else "training": account,
    }
    if pointer:
        return replace(model, pointer_scoring=trained, about=about)
    return replace(model, scoring=trained, about=about)
