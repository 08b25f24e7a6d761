"""The deep network's loss over a batch of lessons: a term for each head that has labels."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from manli.neural.encoder import Encoder
from manli.neural.relations import RELATIONS
from manli.training.deep.network import DeepNetwork, HeadOutputs
from manli.training.scorer.lessons import Lesson
from manli.training.scorer.loop import link_loss
from manli.training.scorer.tensors import padded, padded_inputs, padded_links

_VERDICT_WEIGHT, _RELATION_WEIGHT, _UNSUPPORTED_WEIGHT, _USED_WEIGHT = 0.25, 0.2, 0.5, 0.1


def run(
    network: DeepNetwork, encoder: Encoder, batch: Sequence[Lesson], links: bool
) -> tuple[HeadOutputs, Tensor]:
    """The network's outputs, and the token-pair tables that it was given."""
    arguments = padded_inputs(encoder, batch)
    return network(*arguments, links=links), arguments[2]


def deep_loss(network: DeepNetwork, batch: Sequence[Lesson], encoder: Encoder) -> Tensor:
    """Either all lessons of a batch have links, or none has."""
    outputs, tables = run(network, encoder, batch, batch[0].links is not None)
    loss = _VERDICT_WEIGHT * _verdict_loss(outputs.verdict, batch)
    marks = [np.zeros(0) if each.unsupported is None else each.unsupported for each in batch]
    loss = loss + _UNSUPPORTED_WEIGHT * _word_loss(
        outputs.unsupported, padded(marks, outputs.unsupported.shape[1:], np.nan)
    )
    if outputs.links is not None:
        labels = padded_links(batch, outputs.links)
        unknown = labels.isnan().all(3).all(1)
        used = labels.nan_to_num().amax((1, 3)).masked_fill(unknown, torch.nan)
        loss = loss + 2 * link_loss(outputs.links, labels)
        loss = loss + _USED_WEIGHT * _word_loss(outputs.used, used)
    if names := [name for lesson in batch for _, _, name in lesson.relations]:
        logits = relation_logits(network, outputs, tables, batch)
        right = torch.tensor(list(map(RELATIONS.index, names)))
        total = functional.cross_entropy(logits, right, reduction="sum", label_smoothing=0.05)
        loss = loss + _RELATION_WEIGHT * total / (len(batch) * len(names)) ** 0.5
    return loss


def relation_logits(
    network: DeepNetwork, outputs: HeadOutputs, tables: Tensor, batch: Sequence[Lesson]
) -> Tensor:
    """(phrase pairs of the whole batch, RELATIONS)."""
    assert outputs.cells is not None
    owners = torch.tensor([k for k, lesson in enumerate(batch) for _ in lesson.relations])
    sides = []
    for side in (0, 1):
        tokens = [np.array(each[side]) for lesson in batch for each in lesson.relations]
        sides.append(padded(tokens, (max(map(len, tokens)),), -1))
    rows, columns = sides
    box = owners[:, None, None], rows[:, :, None], columns[:, None]
    mask = ((box[1] >= 0) & (box[2] >= 0)).float()[..., None]
    source = outputs.words[owners[:, None], rows]
    target = outputs.words[owners[:, None], tables.shape[1] + columns]
    return network.relation_head(
        source.float(), target.float(), outputs.cells[box], tables[box], mask
    ).float()


def _verdict_loss(logits: Tensor, batch: Sequence[Lesson]) -> Tensor:
    given = [np.zeros(3) if lesson.verdict is None else lesson.verdict for lesson in batch]
    labels, chances = padded(given, (3,)), logits.log_softmax(1)
    either = labels[:, 1].isnan() * (1 - labels[:, 0]) * chances[:, 1:].logsumexp(1)
    return -((labels.nan_to_num() * chances).sum(1) + either).mean()


def _word_loss(logits: Tensor, labels: Tensor) -> Tensor:
    known = ~labels.isnan()
    words = functional.binary_cross_entropy_with_logits(
        logits, labels.nan_to_num(), reduction="none"
    )
    return ((words * known).sum(1) / known.sum(1).clamp(min=1)).mean()
