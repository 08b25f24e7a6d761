"""How the pointers are trained: the chunk pointer that word models share, and the marker."""

import random
from dataclasses import replace

import torch
from corpora import Corpora, topic_of
from span_pairs import ShortPairs, same_topic

from manli.core.pair import Pair
from manli.core.resources import Part, Resources
from manli.formats.records import Record
from manli.model import Model, Scoring
from manli.neural.encoder import DEBERTA, load_encoder
from manli.neural.pointer.inference import WEIGHTS_FILE, PairReader, pointer_part
from manli.text import Text
from manli.training import Settings
from manli.training.adapting import with_blank_pointer
from manli.training.deep.network import DeepNetwork
from manli.training.fitting import Fold, fit
from manli.training.networks import by_topic, retrained
from manli.training.pointer.loop import PointerLesson, train_pointer
from manli.training.pointer.marker import SpanLesson, span_lessons, train_marker
from manli.training.pointer.marker_network import MarkerNetwork
from manli.training.scorer.loop import Schedule

FOR_PHRASES = Settings(epochs=3, rate=0.02, margin=3, miss_cost=1.5, only="pointer:")
# Sure links seldom form long phrases, and larger steps cost them up to four points of F1.
FOR_SURE_PHRASES = replace(FOR_PHRASES, rate=0.004)
FOR_SPANS = Settings(epochs=5, rate=2, margin=30, vague=True, only="pointer:")
MARKER_EPOCHS = 3

_HELD_OUT_EVERY = 5
# For each spark pair in an epoch.
_SAME_TOPIC, _LOOK_ALIKES, _PARAPHRASES = 0.275, 0.375, 0.35


def chunk_pointers(corpora: Corpora, scorer: Part) -> Part:
    """The pointer that ships, and one for each fold of the pairs that its weights learn from.

    `scorer` is a small link scorer that has not seen the held-out pairs of MSR.
    """
    reader = PairReader(Resources({"scorer": scorer}))
    lessons = [
        PointerLesson.of(Pair(record.source, record.target), record.links("possible"), reader)
        for record in corpora.ists
    ]
    start = pointer_part(train_pointer(lessons, epochs=2)[0])
    model = Model(links="possible", parts={"scorer": scorer, "pointer": start})
    model, folds = retrained("pointer", model, corpora.held_out(corpora.msr), corpora.parser)
    files = {_fold_file(k): fold.parts["pointer"][WEIGHTS_FILE] for k, fold in enumerate(folds)}
    return {**model.parts["pointer"], **files}


def _fold_file(number: int) -> str:
    return f"without-fold-{number}.npz"


def with_chunk_pointer(model: Model, corpora: Corpora, pointers: Part, scorer: Part) -> Model:
    """A word model with weights for `chunk_pointers`. One that has no scorer gets `scorer`."""
    parts = {"scorer": scorer, **model.parts, "pointer": {WEIGHTS_FILE: pointers[WEIGHTS_FILE]}}
    folds = [
        Fold(records, {"pointer": {WEIGHTS_FILE: pointers[_fold_file(number)]}})
        for number, records in enumerate(by_topic(corpora.held_out(corpora.msr)))
    ]
    settings = FOR_SURE_PHRASES if model.links == "sure" else FOR_PHRASES
    return fit(with_blank_pointer(replace(model, parts=parts)), folds, settings, pointer=True)


def _some_unlinked(records: list[Record], rng: random.Random) -> list[tuple[Text, Text]]:
    return same_topic(records, rng)[: round(_SAME_TOPIC * len(records))]


class SpansRecipe:
    """The number of spark pairs sets the amount of all other data, so a few make a quick run."""

    def __init__(self, corpora: Corpora) -> None:
        self._corpora = corpora
        held_out = set(sorted(set(map(topic_of, corpora.spark)), key=int)[::_HELD_OUT_EVERY])
        self.seen = [record for record in corpora.spark if topic_of(record) not in held_out]
        self.held_out = [record for record in corpora.spark if topic_of(record) in held_out]

    def marker(self, deep: DeepNetwork) -> Part:
        """Never sees the held-out topics, which the weights and the calibration learn from."""
        encoder, rng, short = load_encoder(DEBERTA), random.Random(0), ShortPairs(self._corpora)
        records = self.seen
        spark = [
            lesson
            for record in records
            for lesson in span_lessons(Pair(record.source, record.target), record.links(), encoder)
        ]
        total = MARKER_EPOCHS * len(records)
        everyday = short.look_alikes(round(_LOOK_ALIKES * total))
        everyday += short.paraphrases(round(_PARAPHRASES * total))
        rng.shuffle(everyday)
        epochs = []
        for number in range(MARKER_EPOCHS):
            others = _some_unlinked(records, rng)
            epochs.append([*spark, *(SpanLesson(*pair) for pair in others)])
            epochs[-1] += everyday[number::MARKER_EPOCHS]
        torch.manual_seed(0)
        return train_marker(MarkerNetwork(deep), encoder, epochs, Schedule(1e-4, 2e-3))

    def model(self, words: Model, marker: Part) -> Model:
        """`words` is broad without its pointer. The pointer's weights all start at zero."""
        own = words.scoring
        features = tuple(name for name in own.features if name != "joint")
        scoring = Scoring(
            (*features, "pointer"), ("pointer",), own.constraints, 3, own.weights, gaps=True
        )
        parts = {**words.parts, "pointer": marker}
        model = replace(words, pointer_scoring=scoring, pointer_default=True, parts=parts)
        unlinked = _some_unlinked(self.held_out, random.Random(0))
        others = [
            Record(f"unlinked {k}", *pair, sure=frozenset()) for k, pair in enumerate(unlinked)
        ]
        model = fit(model, [Fold(self.held_out + others)], FOR_SPANS, pointer=True)
        contiguous = replace(model.scoring_for(pointer=True), gaps=False)
        return replace(model, pointer_scoring=contiguous)
