"""Dropping the small network's least useful neurons, which makes it faster."""

from collections.abc import Sequence

import torch
from torch import Tensor

from manli.neural.encoder import Encoder
from manli.training.scorer.layers import Dense
from manli.training.scorer.lessons import Lesson
from manli.training.scorer.loss import small_loss
from manli.training.scorer.network import SmallNetwork


def prune(network: SmallNetwork, encoder: Encoder, samples: Sequence[Lesson], neurons: int) -> None:
    """Keep, in each layer, those whose change from their mean moves the loss most."""
    seen: dict[Dense, list[Tensor]] = {layer.narrow: [] for layer in network.layers}

    def note(dense: Dense, inputs: tuple[Tensor]) -> None:
        inputs[0].retain_grad()
        seen[dense].append(inputs[0])

    hooks = [dense.register_forward_pre_hook(note) for dense in seen]
    for lesson in samples:
        small_loss(network, [lesson], encoder).backward()
    for hook in hooks:
        hook.remove()
    network.zero_grad()
    for layer in network.layers:
        values = torch.cat([each.detach()[0] for each in seen[layer.narrow]])
        slopes = torch.cat([each.grad[0] for each in seen[layer.narrow]])
        means = values.mean(0)
        order = ((values - means) * slopes).abs().sum(0).argsort(descending=True)
        dropped = order[neurons:]
        layer.narrow.bias.data += means[dropped] @ layer.narrow.weight.data[dropped]
        layer.keep_neurons(order[:neurons].sort().values)
