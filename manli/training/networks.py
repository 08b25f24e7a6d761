"""Retraining a model's scorer or pointer so that the perceptron can learn how far to trust it.

A network is too sure of the pairs that it was trained on. So each fold of the pairs is scored by
a network trained on the others, and the model gets one trained on all.
"""

import logging
import random
import statistics
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from manli.core.candidates import Pair
from manli.core.resources import Part, Resources
from manli.errors import InputError
from manli.formats.records import Record
from manli.model import Model
from manli.neural.pointer.inference import PairReader, pointer_part, pointer_weights
from manli.neural.pointer.marker import is_marker
from manli.neural.scorer.network import part_encoder
from manli.parsing import Parser
from manli.text import Text
from manli.training.examples import gold_table, naming, pair_of
from manli.training.fitting import Fold
from manli.training.pointer.loop import PointerLesson, train_pointer
from manli.training.pointer.marker import span_lessons, tuned_marker
from manli.training.scorer.lessons import Lesson, link_labels
from manli.training.scorer.tuning import fine_tuned
from manli.training.translation.tuning import tuned_for_translations

Topic = Callable[[Record], Hashable]

_FOLDS = 3
_MISMATCHED_SHARE = 0.25
_MOST_POINTER_EPOCHS = 7
_log = logging.getLogger("manli")


def _source_text(record: Record) -> Hashable:
    return getattr(record.source, "string", record.source)


def retrained(
    network: str,
    model: Model,
    records: Sequence[Record],
    parser: Parser,
    encoder: str | None = None,
    seed: int = 0,
    topic: Topic = _source_text,
) -> tuple[Model, list[Fold]]:
    """The model with its new network, and the folds to train its weights on."""
    groups = by_topic([_parsed(record, parser) for record in records], topic, seed)
    if network == "pointer":
        with_negatives = [group + mismatched(group, topic, seed) for group in groups]
        pointers = _markers if is_marker(model.parts.get("pointer", {})) else _chunk_pointers
        *held_out, final = pointers(model, with_negatives, encoder, seed)
    else:
        scorers = _scorers if model.is_english else _translation_scorers
        *held_out, final = scorers(model, groups, encoder, seed)
    folds = [Fold(group, {network: part}) for group, part in zip(groups, held_out, strict=True)]
    return replace(model, parts={**model.parts, network: final}), folds


def by_topic(
    records: Sequence[Record], topic: Topic = _source_text, seed: int = 0
) -> list[list[Record]]:
    """Folds that share no topic."""
    topics = list(dict.fromkeys(map(topic, records)))
    if len(topics) < 2 * _FOLDS:
        raise InputError(f"training a network needs at least {2 * _FOLDS} different source texts")
    random.Random(seed).shuffle(topics)
    places = {name: number % _FOLDS for number, name in enumerate(topics)}
    return [[each for each in records if places[topic(each)] == k] for k in range(_FOLDS)]


def mismatched(records: Sequence[Record], topic: Topic, seed: int = 0) -> list[Record]:
    """Sources with the targets of other topics, since a span corpus has a link in every pair."""
    rng, found = random.Random(seed), []
    for record in rng.sample(records, round(_MISMATCHED_SHARE * len(records))):
        while topic(other := rng.choice(records)) == topic(record):
            continue
        found.append(replace(record, target=other.target, sure=frozenset(), possible=frozenset()))
    return found


def _parsed(record: Record, parser: Parser) -> Record:
    with naming(record):
        pair = pair_of(record, parser)
        gold_table(pair, record.links("possible"))
    return replace(record, source=pair.source, target=pair.target)


def _pairs(parsed: Sequence[Record]) -> list[tuple[Pair, Record]]:
    found = ((Pair(cast(Text, r.source), cast(Text, r.target)), r) for r in parsed)
    return [(pair, record) for pair, record in found if all(pair.shape)]


def _others(groups: Sequence[list], left_out: int) -> list:
    return [item for number, group in enumerate(groups) if number != left_out for item in group]


def _chunk_pointers(
    model: Model, groups: list[list[Record]], encoder: str | None, seed: int
) -> list[Part]:
    reader, own = PairReader(Resources(model.parts, encoder=encoder)), model.parts.get("pointer")
    lessons = [
        [PointerLesson.of(pair, r.links(model.links), reader) for pair, r in _pairs(group)]
        for group in groups
    ]
    start = pointer_weights(own) if own else None
    parts: list[Part] = []
    lengths: list[int] = []
    for fold, held_out in enumerate([*lessons, []]):
        _log.info("training pointer %d of %d", fold + 1, len(lessons) + 1)
        epochs = _MOST_POINTER_EPOCHS if held_out else statistics.median_high(lengths)
        weights, length = train_pointer(
            _others(lessons, fold), held_out, epochs=epochs, start=start, seed=seed
        )
        parts.append(pointer_part(weights))
        lengths.append(length)
    return parts


def _markers(model: Model, groups: list[list[Record]], folder: str | None, seed: int) -> list[Part]:
    own = model.parts["pointer"]
    encoder = part_encoder(own, folder)
    lessons = [
        [
            lesson
            for pair, record in _pairs(group)
            for lesson in span_lessons(pair, record.links(model.links), encoder)
        ]
        for group in groups
    ]
    parts = []
    for fold in range(len(groups) + 1):
        _log.info("training pointer %d of %d", fold + 1, len(groups) + 1)
        parts.append(tuned_marker(own, encoder, _others(lessons, fold), seed))
    return parts


def _scorers(model: Model, groups: list[list[Record]], folder: str | None, seed: int) -> list[Part]:
    own = model.parts["scorer"]
    encoder = part_encoder(own, folder)

    def labels(pair: Pair, record: Record) -> np.ndarray:
        links = [record.links(model.links)]
        return link_labels(pair.shape, *((links, []) if model.links == "sure" else ([], links)))

    lessons = [
        [Lesson(pair.source, pair.target, labels(pair, record)) for pair, record in _pairs(group)]
        for group in groups
    ]
    parts = []
    for fold in range(len(groups) + 1):
        parts.append(fine_tuned(own, encoder, _others(lessons, fold), seed))
        _log.info("trained scorer %d of %d", fold + 1, len(groups) + 1)
    return parts


def _translation_scorers(
    model: Model, groups: list[list[Record]], folder: str | None, seed: int
) -> list[Part]:
    own, parts = model.parts["scorer"], []
    linked = [
        [(pair, gold_table(pair, record.links(model.links))) for pair, record in _pairs(group)]
        for group in groups
    ]
    for fold in range(len(groups) + 1):
        parts.append(tuned_for_translations(own, folder, _others(linked, fold), model.links, seed))
        _log.info("trained scorer %d of %d", fold + 1, len(groups) + 1)
    return parts
