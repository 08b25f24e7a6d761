"""Training the marker, and turning it into the files of a model's pointer and back."""

import copy
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from manli.alignment import Link
from manli.core.pair import Pair
from manli.core.resources import Part
from manli.neural.encoder import DEBERTA, Encoder
from manli.neural.pointer.marker import OUTPUTS
from manli.neural.scorer.network import NETWORK_FILE, SETTINGS_FILE, part_settings
from manli.training.deep.export import QUANTISED, smooth
from manli.training.deep.network import DeepNetwork
from manli.training.examples import gold_table
from manli.training.pointer.marker_network import MarkerNetwork
from manli.training.scorer import onnx_files
from manli.training.scorer.export import input_shapes, settings_file
from manli.training.scorer.lessons import Lesson, batches
from manli.training.scorer.loop import Schedule, train_network
from manli.training.scorer.tensors import padded, padded_inputs

_RELATED_WEIGHT = 0.4
_SWAPPED_SHARE = 0.3
_TUNING_EPOCHS = 2


@dataclass(frozen=True)
class SpanLesson(Lesson):
    marks: tuple[np.ndarray, np.ndarray] | None = None
    """For each text, 1 where a word is in the shared span and NaN where that is not known.

    None when the texts have no span in common.
    """

    def swapped(self) -> "SpanLesson":
        window, marks = self.window and self.window[::-1], self.marks and self.marks[::-1]
        return SpanLesson(self.target, self.source, window=window, marks=marks)


def span_lessons(pair: Pair, links: Iterable[Link], encoder: Encoder) -> list[SpanLesson]:
    """One for each window of a pair."""
    source, target, found = pair.source, pair.target, []
    for lesson in Lesson(source, target, gold_table(pair, links)[None]).in_windows(encoder):
        assert lesson.links is not None
        marks = lesson.links[0].any(1) * 1.0, lesson.links[0].any(0) * 1.0
        shared = marks if lesson.links.any() else None
        found.append(SpanLesson(source, target, window=lesson.window, marks=shared))
    return found


def marker_loss(network: MarkerNetwork, batch: Sequence[SpanLesson], encoder: Encoder) -> Tensor:
    related, *sides = network(*padded_inputs(encoder, batch))
    entropy = functional.binary_cross_entropy_with_logits
    shared = torch.tensor([float(each.marks is not None) for each in batch])
    loss = _RELATED_WEIGHT * entropy(related, 0.01 + 0.98 * shared)
    for side, logits in enumerate(sides):
        given = [each.marks[side] if each.marks else np.zeros(0) for each in batch]
        labels = padded(given, logits.shape[1:], np.nan)
        known = ~labels.isnan()
        words = entropy(logits, labels.nan_to_num(), reduction="none") * known
        loss = loss + (words.sum(1) / (known.sum(1) + 8)).mean()
    return loss


def train_marker(
    network: MarkerNetwork,
    encoder: Encoder,
    epochs: Sequence[Sequence[SpanLesson]],
    schedule: Schedule,
) -> Part:
    rng = random.Random(schedule.seed)
    plan = [
        batches([x.swapped() if rng.random() < _SWAPPED_SHARE else x for x in epoch], encoder, rng)
        for epoch in epochs
    ]
    *_, (average, _) = train_network(network, plan, partial(marker_loss, encoder=encoder), schedule)
    return export_marker(average, encoder, epochs[0])


def tuned_marker(part: Part, encoder: Encoder, lessons: Sequence[SpanLesson], seed: int) -> Part:
    """Small steps, so that it still declines the look-alikes that a user's corpus lacks."""
    schedule = Schedule(encoder_rate=3e-5, head_rate=5e-4, seed=seed)
    return train_marker(
        restore_marker(part, encoder), encoder, [lessons] * _TUNING_EPOCHS, schedule
    )


def export_marker(network: MarkerNetwork, encoder: Encoder, samples: Sequence[Lesson]) -> Part:
    """Some of the `samples` guide the rounding to 8 bits."""
    network = copy.deepcopy(network).eval()
    smooth(network.network, encoder, samples)
    model = onnx_files.quantise(
        onnx_files.trace(network, input_shapes(encoder), OUTPUTS), QUANTISED
    )
    return {
        NETWORK_FILE: model.SerializeToString(),
        SETTINGS_FILE: settings_file(DEBERTA, len(network.network.layers)),
    }


def restore_marker(part: Part, encoder: Encoder) -> MarkerNetwork:
    """The network that `export_marker` saved, up to the rounding of its weights."""
    network = MarkerNetwork(DeepNetwork(encoder, part_settings(part)["layers"]))
    # The file lacks the deep network's heads that the marker does not use.
    fresh = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    onnx_files.load_weights(network, fresh | onnx_files.saved_weights(part[NETWORK_FILE]))
    return network
