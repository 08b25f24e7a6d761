"""Dropping the small network's least useful neurons and attention heads, which makes it faster."""

from collections.abc import Sequence

import torch
from torch import Tensor

from manli.neural.encoder import Encoder
from manli.training.scorer.layers import Dense
from manli.training.scorer.lessons import Lesson
from manli.training.scorer.loss import small_loss
from manli.training.scorer.network import SmallNetwork

_RIDGE = 0.01


def prune(
    network: SmallNetwork, encoder: Encoder, samples: Sequence[Lesson], neurons: int, heads: int
) -> None:
    """Keep, in each layer, those whose change from their mean moves the loss most."""
    seen = _inputs_and_slopes(network, encoder, samples)
    for layer in network.layers:
        layer.keep_neurons(_keep_groups(layer.narrow, *seen[layer.narrow], neurons, size=1))
        size = len(layer.merge.weight) // len(layer.steering)
        layer.keep_heads(_keep_groups(layer.merge, *seen[layer.merge], heads, size))


def _inputs_and_slopes(
    network: SmallNetwork, encoder: Encoder, samples: Sequence[Lesson]
) -> dict[Dense, tuple[Tensor, Tensor]]:
    """What the neurons and the heads give for each subword, and the loss's gradient there."""
    seen: dict[Dense, list[Tensor]] = {
        dense: [] for layer in network.layers for dense in (layer.narrow, layer.merge)
    }

    def note(dense: Dense, inputs: tuple[Tensor]) -> None:
        inputs[0].retain_grad()
        seen[dense].append(inputs[0])

    hooks = [dense.register_forward_pre_hook(note) for dense in seen]
    for lesson in samples:
        small_loss(network, [lesson], encoder).backward()
    for hook in hooks:
        hook.remove()
    network.zero_grad()
    return {
        dense: (torch.cat([x.detach()[0] for x in found]), torch.cat([x.grad[0] for x in found]))
        for dense, found in seen.items()
    }


def _keep_groups(dense: Dense, values: Tensor, slopes: Tensor, count: int, size: int) -> Tensor:
    """Choose `count` runs of `size` inputs, and let them stand in for the rest by regression."""
    means = values.mean(0)
    centred, places = values - means, torch.arange(len(means)).reshape(-1, size)
    order = (centred * slopes)[:, places].sum(2).abs().sum(0).argsort(descending=True)
    kept, dropped = places[order[:count]].flatten(), places[order[count:]].flatten()
    products = centred[:, kept].T @ centred
    ridge = _RIDGE * products[:, kept].diagonal().mean() * torch.eye(len(kept))
    stand_ins = torch.linalg.solve(products[:, kept] + ridge, products[:, dropped])
    lost = dense.weight.data[dropped]
    dense.weight.data[kept] += stand_ins @ lost
    dense.bias.data += (means[dropped] - means[kept] @ stand_ins) @ lost
    return order[:count].sort().values
