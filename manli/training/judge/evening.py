"""SmoothQuant's factors: a few of DeBERTa's inputs are twenty times the rest."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from manli.training.judge.network import JudgeNetwork, Projection, Reading

_STRENGTH = 0.5
"""How much of the inputs' unevenness is moved into the weights."""


def evening_factors(network: JudgeNetwork, samples: Sequence[Reading]) -> dict[str, np.ndarray]:
    names = {
        module: name
        for name, module in network.named_modules()
        if isinstance(module, Projection) and name.startswith("layers.")
    }
    seen: dict[str, np.ndarray] = {}

    def note(projection: Projection, inputs: tuple[Tensor]) -> None:
        centre = inputs[0].mean(0)
        # The fourth power heeds the large inputs, without hanging on one of them.
        size = (inputs[0] - centre).pow(4).mean(0) ** 0.25
        weights = projection.weight.square().mean(1).sqrt()
        factor = (weights / size.clamp(min=size.median())) ** _STRENGTH
        seen[f"{names[projection]}.centre"] = centre.numpy()
        seen[f"{names[projection]}.evening"] = (factor / factor.median()).numpy()

    hooks = [projection.register_forward_pre_hook(note) for projection in names]
    with torch.no_grad():
        network(samples)
    for hook in hooks:
        hook.remove()
    return seen
