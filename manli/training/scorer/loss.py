"""The small network's loss over a batch of lessons."""

from collections.abc import Sequence

import torch
from torch import Tensor

from manli.neural.encoder import Encoder
from manli.training.scorer.lessons import Lesson
from manli.training.scorer.loop import link_loss
from manli.training.scorer.network import SmallNetwork
from manli.training.scorer.tensors import padded_inputs, padded_links


def small_loss(
    network: SmallNetwork, batch: Sequence[Lesson], encoder: Encoder, hidden_share: float = 0.0
) -> Tensor:
    """Hiding a share of the subwords keeps a long run from learning its sentences by heart."""
    arguments = padded_inputs(encoder, batch)
    arguments[0][torch.rand(arguments[0].shape[:2]) < hidden_share] = 0
    logits = network(*arguments)
    return link_loss(logits, padded_links(batch, logits))
