"""SmoothQuant's factors: a few of DeBERTa's inputs are twenty times the rest."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from manli.neural.judge.network import Subwords
from manli.training.judge.batches import batch_of
from manli.training.judge.network import JudgeNetwork, Projection

_STRENGTH = 0.5
"""How much of the inputs' unevenness is moved into the weights."""


@torch.no_grad()
def evening_factors(
    network: JudgeNetwork, samples: Sequence[Subwords], breadth: float
) -> dict[str, np.ndarray]:
    names = {
        module: name
        for name, module in network.layers.named_modules(prefix="layers")
        if isinstance(module, Projection)
    }
    seen: dict[Projection, list[Tensor]] = defaultdict(list)
    hooks = [
        projection.register_forward_pre_hook(lambda module, given: seen[module].append(given[0][0]))
        for projection in names
    ]
    for sample in samples:  # One at a time, so that no padding is counted.
        network(batch_of([sample], network.device), breadth)
    for hook in hooks:
        hook.remove()
    found = {}
    for projection, name in names.items():
        inputs = torch.cat(seen[projection]).float()
        centre = inputs.mean(0)
        # The fourth power heeds the large inputs, without hanging on one of them.
        size = (inputs - centre).pow(4).mean(0) ** 0.25
        weights = projection.weight.float().square().mean(1).sqrt()
        factor = (weights / size.clamp(min=size.median())) ** _STRENGTH
        found[f"{name}.centre"] = centre.cpu().numpy()
        found[f"{name}.evening"] = (factor / factor.median()).cpu().numpy()
    return found
