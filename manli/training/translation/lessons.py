"""Pairs with their links, in batches, and the loss over a batch."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from manli.neural.translation.pair_arrays import PairArrays
from manli.training.scorer.loop import link_loss
from manli.training.translation.likeness import DEPTHS, SHARPNESS, Reading, likeness
from manli.training.translation.network import TranslationNetwork

_BATCH_SUBWORDS = 700
_CHOICE_WEIGHT = 0.2


class TranslationLesson(NamedTuple):
    arrays: PairArrays
    links: np.ndarray
    """(source words, target words) from 0 to 1, and NaN where not labelled."""
    convention: int


def batches(
    lessons: Sequence[TranslationLesson], rng: random.Random
) -> list[list[TranslationLesson]]:
    """Shuffled batches of similar lengths, so that little time goes on padding."""
    waiting = sorted(lessons, key=lambda lesson: len(lesson.arrays.subwords) + 2 * rng.random())
    found = []
    while waiting:
        size = max(1, _BATCH_SUBWORDS // len(waiting[-1].arrays.subwords))
        found.append(waiting[-size:])
        del waiting[-size:]
    return rng.sample(found, len(found))


def padded(arrays: Sequence[np.ndarray], fill: float = 0.0) -> Tensor:
    shape = np.max([array.shape for array in arrays], axis=0)
    batch = np.full((len(arrays), *shape), fill, np.float32)
    for own, array in zip(batch, arrays, strict=True):
        own[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(batch)


def run_batch(
    network: TranslationNetwork, batch: Sequence[PairArrays], embeddings: np.ndarray
) -> tuple[Tensor, Tensor, Tensor]:
    """The logits, the deepest cosines, and the mask that is 0 in the padding."""
    places = pad_sequence([torch.from_numpy(each.places) for each in batch], batch_first=True)
    states = network.encoder(padded([embeddings[each.subwords] for each in batch]), places)
    depths = states.unbind(1)
    source = Reading(depths, padded([_widened(each.source_pooling, 0, places) for each in batch]))
    target = Reading(
        depths,
        padded([_widened(e.target_pooling, e.source_pooling.shape[1], places) for e in batch]),
    )
    mask = padded([np.ones_like(each.tables[:1]) for each in batch])
    alike, tables = likeness(source, target), padded([each.tables for each in batch])
    logits = network.grid(alike, tables, (source.words(), target.words()), mask)
    return logits, alike[:, DEPTHS - 1], mask[:, 0]


def _widened(pooling: np.ndarray, start: int, places: Tensor) -> np.ndarray:
    return np.pad(pooling, ((0, 0), (start, places.shape[1] - start - pooling.shape[1])))


def translation_loss(
    network: TranslationNetwork, batch: Sequence[TranslationLesson], embeddings: np.ndarray
) -> Tensor:
    """Beside the links' loss, each linked word should choose its partners by cosine alone."""
    logits, cosines, mask = run_batch(network, [lesson.arrays for lesson in batch], embeddings)
    links = padded([lesson.links for lesson in batch], np.nan)
    own = logits[torch.arange(len(batch)), [lesson.convention for lesson in batch]]
    sharp, known = SHARPNESS * cosines + (mask - 1) * 1e4, links.nan_to_num()
    # Squared, so that a teacher's many faint links do not add up.
    sure = known**2
    choices = sum(
        sure / sure.sum(axis, keepdim=True).clamp(min=1) * -sharp.log_softmax(axis)
        for axis in (1, 2)
    )
    choice_loss = (torch.as_tensor(choices).sum((1, 2)) / (known.sum((1, 2)) + 10)).mean()
    return link_loss(own[:, None], links[:, None]) + _CHOICE_WEIGHT * choice_loss
